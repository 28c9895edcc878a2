#pragma once

#include <string>

#include <tenon/shader/shader.hpp>

namespace tenon {

/// Compiles one stage of Vulkan, desktop or ES GLSL and reflects it. `name` is the file's path: includes are looked for
/// beside it, and it gives the stage unless the options do.
[[nodiscard]] Shader read_glsl(std::string text, std::string name, const GlslOptions& options = {});

}  // namespace tenon
