#pragma once

#include <tenon/base/diagnostic.hpp>
#include <tenon/shader/shader_layout.hpp>

namespace tenon {

/// Refuses variables that share a location.
void require_distinct_locations(std::span<const Variable> variables);

/// Fragment inputs in use that the vertex stage does not write, or writes as another type.
[[nodiscard]] Diagnostics check_stage_interface(const EntryPoint& vertex, const EntryPoint& fragment);

}  // namespace tenon
