#pragma once

#include <tenon/shader/shader.hpp>

// Text and shaders as C++ values.

namespace tenon::emit {

/// In ASCII alone, so that no compiler's choice of encoding matters. Also safe at the end of a comment.
[[nodiscard]] std::string string_literal(std::string_view text);

/// The definitions of `source` and `shader()`.
[[nodiscard]] std::string embedded_shader(const Shader& shader);

/// What those need at file scope. A program links tenon only if it calls `shader()`.
inline constexpr std::string_view embedding_support = R"(
namespace tenon {
class Shader;
namespace detail {
const Shader& unbake(const std::uint32_t* words, std::size_t count);
const Shader& unbake_with_overrides(const std::uint32_t* words, std::size_t count);
}  // namespace detail
}  // namespace tenon
)";

}  // namespace tenon::emit
