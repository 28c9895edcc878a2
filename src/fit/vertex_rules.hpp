#pragma once

#include "fit/vertex_match.hpp"

namespace tenon {

/// What the target wants the stride to be a multiple of.
[[nodiscard]] std::uint32_t stride_multiple(const MatchedBuffer& matched, Target target);

/// The format itself where every implementation of the target has it, or else the nearest that holds its values.
[[nodiscard]] VertexFormat portable_format(VertexFormat format, Target target);

/// One buffer's stride, offsets and formats against the target.
[[nodiscard]] Diagnostics check_vertex_buffer(const MatchedBuffer& matched, const VertexInputOptions& options);

/// Inputs that lie past the target's locations.
[[nodiscard]] Diagnostics check_input_locations(const EntryPoint& entry, const Limits& limits);

}  // namespace tenon
