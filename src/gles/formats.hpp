#pragma once

#include <tenon/shader/texture_format.hpp>

#include "gles/gl.hpp"

namespace tenon::gles {

struct PixelFormat {
  TextureFormat ours;
  GLenum internal;
  GLenum channels = 0;  ///< Neither for a compressed format.
  GLenum type = 0;
};

/// Null for one that OpenGL ES does not have.
[[nodiscard]] const PixelFormat* find_pixel_format(TextureFormat format) noexcept;

}  // namespace tenon::gles
