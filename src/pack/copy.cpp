#include "pack/copy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace tenon::detail {
namespace {

template <std::size_t Size>
void copy_each(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
               std::size_t count) noexcept {
  for (; count > 4; count -= 4, to += 4 * to_stride, from += 4 * from_stride) {
    for (std::size_t i = 0; i < 4; ++i) std::memcpy(to + (i * to_stride), from + (i * from_stride), Size);
  }
  for (std::size_t i = 0; i < count; ++i) std::memcpy(to + (i * to_stride), from + (i * from_stride), Size);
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
  } else if (const std::size_t wider = std::bit_ceil(size);
             to_stride == size && wider != size && wider <= std::min(from_stride, copiers.size())) {
    // One wide move beats two. What it takes too much, the next element overwrites.
    copiers[wider - 1](to, to_stride, from, from_stride, count - 1);
    copy_bytes(to + ((count - 1) * size), from + ((count - 1) * from_stride), size);
  } else if (size <= copiers.size()) {
    copiers[size - 1](to, to_stride, from, from_stride, count);
  } else {
    for (std::size_t i = 0; i < count; ++i) copy_bytes(to + (i * to_stride), from + (i * from_stride), size);
  }
}

}  // namespace tenon::detail
