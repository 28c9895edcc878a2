#pragma once

#ifdef __EMSCRIPTEN__
#include "gles/browser/gl.hpp"
#else
#include <epoxy/gl.h>
#endif

// OpenGL's calls, and what the current context is.

namespace tenon::gles {

#ifdef __EMSCRIPTEN__
inline constexpr bool is_webgl = true;
#else
inline constexpr bool is_webgl = false;
#endif

[[nodiscard]] bool is_desktop_gl();
/// Such as 31 for 3.1. WebGL 2 is OpenGL ES 3.0.
[[nodiscard]] int gl_version();
[[nodiscard]] bool has_extension(const char* name);

}  // namespace tenon::gles
