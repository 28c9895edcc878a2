#pragma once

#include "gles/context.hpp"

namespace tenon::gles {

/// The one on which a context can show pictures in the window.
[[nodiscard]] EGLDisplay display_of(const Window& window);

}  // namespace tenon::gles
