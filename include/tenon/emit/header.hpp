#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <tenon/shader/shader.hpp>

namespace tenon {

/// Where a generated header's vectors and matrices come from.
enum class MathLibrary : std::uint8_t { standard, glm };

[[nodiscard]] constexpr std::string_view to_string(MathLibrary math) noexcept {
  return math == MathLibrary::glm ? "glm" : "std";
}

struct HeaderOptions {
  std::string name_space = "shaders";  ///< May be nested: `game::shaders`.
  MathLibrary math = MathLibrary::standard;
  bool embed = false;  ///< Adds each shader's code, and a function that gives the whole `Shader`.
};

/// A C++17 header with a struct for each block, laid out as the GPU reads it, and a namespace of constants for each
/// shader. It does not include tenon. The same shaders give the same text, wherever their files are.
[[nodiscard]] std::string emit_cpp(std::span<const Shader> shaders, const HeaderOptions& options = {});

}  // namespace tenon
