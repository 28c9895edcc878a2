#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <tenon/shader/shader.hpp>

namespace tenon {

/// Reflects a module of either byte order. Offsets and strides are the module's own. Function bodies are not validated.
[[nodiscard]] Shader read_spirv(std::span<const std::byte> bytes, std::string name = "shader.spv");

}  // namespace tenon
