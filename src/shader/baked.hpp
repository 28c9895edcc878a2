#pragma once

#include <tenon/shader/shader.hpp>

// A shader that was read when the program was built. It holds what `adapted` gave for each API, with and without push
// constants, and for each set of the extensions that it asks about, so it can be adapted with no compiler.

namespace tenon {

/// A whole number of 32-bit words.
[[nodiscard]] std::string bake(const Shader& shader);

namespace detail {

/// Generated headers declare this themselves, and need no definition of `Shader` for a reference. The shader is never
/// freed, so that a global may hold a copy.
[[nodiscard]] const Shader& unbake(const std::uint32_t* words, std::size_t count);

}  // namespace detail
}  // namespace tenon
