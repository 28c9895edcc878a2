#pragma once

#include <cstddef>
#include <cstring>

namespace tenon::detail {

template <std::size_t Chunk>
void copy_both_ends(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  std::memcpy(to, from, Chunk);
  std::memcpy(to + size - Chunk, from + size - Chunk, Chunk);
}

/// `memcpy` for sizes that are mostly small and not known until run time: two moves that may overlap, and no call.
inline void copy_bytes(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  if (size < 4 || size > 64) {
    if (size > 0) std::memcpy(to, from, size);
  } else if (size < 8) {
    copy_both_ends<4>(to, from, size);
  } else if (size <= 16) {
    copy_both_ends<8>(to, from, size);
  } else if (size <= 32) {
    copy_both_ends<16>(to, from, size);
  } else {
    copy_both_ends<32>(to, from, size);
  }
}

/// Copies `count` elements of `size` bytes from one stride to another. A source stride of 0 repeats one element.
void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
                  std::size_t size, std::size_t count) noexcept;

}  // namespace tenon::detail
