#include <tenon/pack/indices.hpp>

#include <tenon/pack/structs.hpp>

#include "base/report.hpp"
#include "pack/kernels.hpp"

namespace tenon {
namespace {

void require_width(IndexView indices) {
  if (indices.width != 1 && indices.width != 2 && indices.width != 4)
    fail(Id::invalid_argument, "an index has 1, 2 or 4 bytes, not {}", indices.width);
}

/// Restart values become uint32's own.
void append_strip(std::vector<std::uint32_t>& indices, IndexView strip) {
  indices.resize(indices.size() + strip.count);
  write_indices(std::as_writable_bytes(std::span{indices}.last(strip.count)), IndexFormat::uint32, strip,
                {.topology = Topology::line_strip});
}

/// The position of an index that is known to be there.
std::size_t position_of(IndexView indices, std::uint64_t value) {
  for (std::size_t i = 0;; ++i) {
    std::uint64_t index = 0;
    std::memcpy(&index, static_cast<const std::byte*>(indices.data) + (i * indices.width), indices.width);
    if (index == value) return i;
  }
}

Diagnostics check_range(IndexView indices, IndexRange range, const IndexOptions& options) {
  if (range.end <= options.vertex_count) return {};
  const std::uint64_t worst = range.end - 1;
  const bool looks_like_restart = worst == 0xFFFF || worst == 0xFFFF'FFFF;
  return {with_note(
      error(Id::index_out_of_range, "the index {} at position {} is past the {} vertices", worst,
            position_of(indices, worst), options.vertex_count),
      looks_like_restart ? "only a strip restarts, and only at the largest value of the indices' own type" : "")};
}

}  // namespace

IndexRange index_range(IndexView indices, Topology topology) {
  require_width(indices);
  return detail::convert_indices(nullptr, IndexFormat::uint32, indices, is_strip(topology));
}

Diagnostics check_indices(IndexView indices, const IndexOptions& options) {
  return check_range(indices, index_range(indices, options.topology), options);
}

IndexRange write_indices(std::span<std::byte> out, IndexFormat format, IndexView indices, const IndexOptions& options) {
  require_width(indices);
  const std::size_t size = index_bytes(indices.count, format);
  if (out.size() < size) detail::fail_short_span(size, out.size());
  const IndexRange range = detail::convert_indices(out.data(), format, indices, is_strip(options.topology));
  throw_if_errors(check_range(indices, range, options));
  if (format == IndexFormat::uint16 && range.end > (is_strip(options.topology) ? 0xFFFF : 0x10000)) {
    fail(Id::value_out_of_range, "the index {} at position {} does not fit uint16", range.end - 1,
         position_of(indices, range.end - 1));
  }
  for (std::size_t i = indices.count * byte_size(format); i < size; ++i) out[i] = std::byte{};
  return range;
}

std::vector<std::uint32_t> join_strips(std::span<const IndexView> strips) {
  std::vector<std::uint32_t> joined;
  for (const IndexView& strip : strips) {
    if (strip.count == 0) continue;
    if (!joined.empty()) joined.push_back(restart_index<std::uint32_t>);
    append_strip(joined, strip);
  }
  return joined;
}

std::vector<std::uint32_t> strip_to_list(IndexView strip, Topology topology) {
  if (!is_strip(topology)) fail(Id::invalid_argument, "strip_to_list needs a line strip or a triangle strip");
  std::vector<std::uint32_t> in;
  append_strip(in, strip);
  const std::size_t corners = topology == Topology::line_strip ? 2 : 3;
  std::vector<std::uint32_t> list(in.size() * corners);
  std::size_t size = 0;
  for (std::size_t i = 0, run = 0; i < in.size(); ++i) {
    run = in[i] == restart_index<std::uint32_t> ? 0 : run + 1;
    if (run < corners) continue;
    for (std::size_t k = 0; k < corners; ++k) list[size++] = in[i + 1 - corners + k];
    if (corners == 3 && run % 2 == 0) std::swap(list[size - 1], list[size - 2]);
  }
  list.resize(size);
  return list;
}

}  // namespace tenon
