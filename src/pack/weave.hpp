#pragma once

#include <span>

#include <tenon/pack/vertices.hpp>

#include "pack/kernels.hpp"

namespace tenon::detail {

/// A run of vertices.
struct VertexRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Writes most records of a layout whose attributes are whole words, by permuting vectors. Returns those that it wrote:
/// none if the layout, the count or the instruction set does not suit. The data must have passed `count_vertices`.
[[nodiscard]] VertexRun weave_records(std::byte* out, const RecordLayout& layout,
                                      std::span<const NamedVertices> attributes, std::size_t count,
                                      const VertexKernels& kernels);

}  // namespace tenon::detail
