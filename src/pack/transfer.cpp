#include <algorithm>

#include "pack/matcher.hpp"
#include "pack/steps.hpp"

// Works out the table that `scatter.hpp` follows.

namespace tenon::detail {
namespace {

using HostKind = HostType::Kind;

/// What is stored in each byte of a value's room, as bits.
using Filled = std::vector<std::uint8_t>;
constexpr std::uint8_t number = 1;
constexpr std::uint8_t one_of_three = 2;
constexpr std::uint8_t fourth = 4;

std::size_t count_parts(const HostType& host) {
  std::size_t count = 1 + (host.element != nullptr ? count_parts(*host.element) : 0);
  for (const HostMember& member : host.members) count += count_parts(*member.type);
  return count;
}

class Surveyor {
 public:
  Surveyor(bool to_words, bool is_regular) {
    transfer.to_words = to_words;
    transfer.is_regular = is_regular;
  }

  /// Adds the destinations of a value at `at`. Returns false if it has none.
  bool add(const HostType& host, const Type& type, Filled& filled, std::size_t at) {
    if (const Member* only = lone_member_for(host, type)) return only->offset == 0 && add(host, only->type, filled, at);
    transfer.destinations.emplace_back();
    if (host.kind == HostKind::numeric) return add_number(host.shape, type.shape(), filled, at);
    if (host.kind == HostKind::array)
      return type.is_array() && type.count() == host.count && add_array(host, type, filled, at);
    return std::ranges::all_of(host.members, [&](const HostMember& given) {
      const std::size_t index = transfer.destinations.size();
      const Member* member = type.find_member(given.name);
      if (member == nullptr && transfer.is_regular) return false;
      if (member == nullptr) transfer.destinations.resize(index + count_parts(*given.type));
      if (member != nullptr && !add(*given.type, member->type, filled, at + member->offset)) return false;
      transfer.destinations[index].offset =
          member != nullptr ? static_cast<std::uint32_t>(member->offset) : Destination::nowhere;
      return true;
    });
  }

  Transfer transfer;

 private:
  bool add_number(const Shape& given, const Shape& wanted, Filled& filled, std::size_t at) {
    const Scalar kind = stored_kind(given.component, transfer.to_words);
    const std::uint32_t size = byte_size(kind);
    const bool is_bool = given.component == Scalar::boolean;
    if (given.rows != wanted.rows || byte_size(wanted.component) != size ||
        (wanted.component == Scalar::boolean && !is_bool))
      return false;
    const Shape shape = given.order() == MatrixOrder::row_major ? wanted.transposed() : wanted;
    const bool is_dense = shape.rows == 1 || shape.row_step == size;
    if (!is_dense && shape.columns == 1) return false;
    Destination& to = transfer.destinations.back();
    to = {.step = shape.column_step,
          .inner = static_cast<std::uint16_t>(is_dense ? 0 : shape.row_step),
          .changes_sign = !is_bool && kind != wanted.component};
    transfer.can_read &= !to.changes_sign && (is_bool || is_float(kind) || kind == given.component);

    const std::size_t count = transfer.is_regular && shape.rows == 3 ? 4 : shape.rows;
    const bool has_room =
        (shape.columns == 1 || to.step == 4 * size) && at + (shape.columns * count * size) <= filled.size();
    if (transfer.is_regular && (!is_dense || (shape.rows > 2 && !has_room))) return false;
    mark_filled(std::span{filled}.subspan(at), shape, count, size);
    return true;
  }

  /// `count` is that of the components which are stored of each column.
  static void mark_filled(std::span<std::uint8_t> filled, const Shape& shape, std::size_t count, std::size_t size) {
    for (std::size_t line = 0; line < shape.columns; ++line) {
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint8_t use = shape.rows != 3 ? number : (i < 3 ? one_of_three : fourth);
        for (std::uint8_t& byte : filled.subspan((line * shape.column_step) + (i * shape.row_step), size)) byte |= use;
      }
    }
  }

  bool add_array(const HostType& host, const Type& type, Filled& filled, std::size_t at) {
    transfer.destinations.back().step = static_cast<std::uint32_t>(type.stride());
    Filled element(type.size() - ((type.count() - 1) * type.stride()));
    if (!add(*host.element, type.element(), element, 0)) return false;
    for (std::size_t i = 0; i < type.count() * element.size(); ++i)
      filled[at + (i / element.size() * type.stride()) + (i % element.size())] |= element[i % element.size()];
    return true;
  }
};

}  // namespace

std::shared_ptr<const Transfer> find_transfer(const HostType& host, const Type& type, std::uint64_t size) {
  if (host.movers == nullptr || size > scratch_size || type.is_runtime_sized()) return nullptr;
  for (const auto& [to_words, is_regular] : {std::pair{false, true}, {true, true}, {false, false}, {true, false}}) {
    Surveyor surveyor{to_words, is_regular};
    Filled filled(size);
    // Vectors of three are stored first and in no known order, so the fourth of one must not land on another.
    if (!surveyor.add(host, type, filled, 0) || std::ranges::contains(filled, one_of_three | fourth)) continue;
    Transfer& found = surveyor.transfer;
    for (std::size_t at = 0; at < size; ++at) {
      if (filled[at] != 0) continue;
      if (size < 16) return nullptr;
      found.gaps.push_back(static_cast<std::uint32_t>(std::min<std::size_t>(at / 16 * 16, size - 16)));
      at = found.gaps.back() + 15;
    }
    found.size = size;
    found.movers = &host.movers[to_words ? 1 : 0].at(is_regular ? 1 : 0);
    return std::make_shared<Transfer>(std::move(found));
  }
  return nullptr;
}

}  // namespace tenon::detail
