#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <tenon/base/diagnostic.hpp>
#include <tenon/base/strided.hpp>

namespace tenon {

enum class IndexFormat : std::uint8_t { uint16, uint32 };
enum class Topology : std::uint8_t { point_list, line_list, line_strip, triangle_list, triangle_strip };

[[nodiscard]] constexpr std::size_t byte_size(IndexFormat format) noexcept {
  return format == IndexFormat::uint16 ? 2 : 4;
}
[[nodiscard]] constexpr bool is_strip(Topology topology) noexcept {
  return topology == Topology::line_strip || topology == Topology::triangle_strip;
}

/// On a strip, the largest value of an index type starts a new strip. On a list it is an index like any other.
template <class Index>
inline constexpr Index restart_index = std::numeric_limits<Index>::max();

/// Borrowed indices of 8, 16 or 32 bits.
struct IndexView {
  IndexView(const void* first, std::size_t size, std::size_t bytes_each) noexcept
      : data(first), count(size), width(bytes_each) {}

  template <Contiguous Range>
    requires(std::is_unsigned_v<ElementOf<const Range>> && sizeof(ElementOf<const Range>) <= 4)
  IndexView(const Range& indices) noexcept : IndexView(indices.data(), indices.size(), sizeof(*indices.data())) {}

  const void* data;
  std::size_t count;
  std::size_t width;
};

/// The vertices that some indices use: from `first` up to, but not including, `end`. Both are 0 if they use none.
struct IndexRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

struct IndexOptions {
  Topology topology = Topology::triangle_list;
  std::uint64_t vertex_count = std::uint64_t{1} << 32U;  ///< An index at or past this is an error.
};

/// Leaves out the restart values of a strip.
[[nodiscard]] IndexRange index_range(IndexView indices, Topology topology);
/// Reports the largest index, if it is past the vertices.
[[nodiscard]] Diagnostics check_indices(IndexView indices, const IndexOptions& options);

/// uint16 unless an index reaches 65535, which WebGL 2 would take for a restart on any topology.
[[nodiscard]] constexpr IndexFormat smallest_index_format(IndexRange range) noexcept {
  return range.end <= 0xFFFF ? IndexFormat::uint16 : IndexFormat::uint32;
}

/// With padding to the four bytes that a buffer write needs.
[[nodiscard]] constexpr std::size_t index_bytes(std::size_t count, IndexFormat format) noexcept {
  return ((count * byte_size(format)) + 3) / 4 * 4;
}

/// Checks, narrows or widens, and pads, in one pass; restart values stay restart values. Fills `index_bytes` bytes and
/// never reads them. If an index is refused, what the span holds is unspecified.
IndexRange write_indices(std::span<std::byte> out, IndexFormat format, IndexView indices,
                         const IndexOptions& options = {});

/// One strip, with a restart between each two.
[[nodiscard]] std::vector<std::uint32_t> join_strips(std::span<const IndexView> strips);

/// The same lines or triangles, with the same winding and first vertex, as a list.
[[nodiscard]] std::vector<std::uint32_t> strip_to_list(IndexView strip, Topology topology);

}  // namespace tenon
