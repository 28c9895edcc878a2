#pragma once

#include "spirv/types.hpp"

namespace tenon::spirv {

/// The bindings that a variable stands for. That is none if it is no resource, and several if it is an OpenGL uniform
/// whose struct holds samplers.
[[nodiscard]] std::vector<Binding> bindings_of(const Global& variable, const Declarations& module, TypeReader& types);

}  // namespace tenon::spirv
