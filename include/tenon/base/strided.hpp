#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace tenon {

/// Elements side by side in memory: a vector, a span, a `std::array`.
template <class R>
concept Contiguous = requires(R& range) {
  requires std::is_pointer_v<decltype(range.data())>;
  range.size();
};

/// The element type, const if the elements are.
template <Contiguous R>
using ElementOf = std::remove_pointer_t<decltype(std::declval<R&>().data())>;

/// `count` values, `stride` bytes apart. Does not own them.
template <class T>
struct Strided {
  T* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = sizeof(T);
};

/// One member of every record: `strided(vertices, &Vertex::normal)`.
template <Contiguous R, class Member, class Record>
[[nodiscard]] auto strided(R& records, Member Record::* member) {
  using View = Strided<std::remove_reference_t<decltype(records.data()->*member)>>;
  return View{records.size() == 0 ? nullptr : &(records.data()->*member), records.size(), sizeof(*records.data())};
}

}  // namespace tenon
