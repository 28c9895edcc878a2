#include "pack/copy.hpp"

#include <array>
#include <utility>

namespace tenon::detail {
namespace {

template <std::size_t Size>
void copy_each(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
               std::size_t count) noexcept {
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (std::size_t k = i; k < i + 4; ++k) std::memcpy(to + (k * to_stride), from + (k * from_stride), Size);
  }
  for (; i < count; ++i) std::memcpy(to + (i * to_stride), from + (i * from_stride), Size);
}

constexpr auto copiers = []<std::size_t... Size>(std::index_sequence<Size...>) {
  return std::array{&copy_each<Size + 1>...};
}(std::make_index_sequence<32>{});

}  // namespace

void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
                  std::size_t size, std::size_t count) noexcept {
  if (size == 0 || count == 0) return;
  if (to_stride == size && from_stride == size) {
    std::memcpy(to, from, size * count);
  } else if (size <= copiers.size()) {
    copiers[size - 1](to, to_stride, from, from_stride, count);
  } else {
    for (std::size_t i = 0; i < count; ++i) copy_bytes(to + (i * to_stride), from + (i * from_stride), size);
  }
}

}  // namespace tenon::detail
