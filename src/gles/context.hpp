#pragma once

#include <tenon/gles/device.hpp>

#include "gpu/backend.hpp"
#ifdef __EMSCRIPTEN__
#include "gles/browser/context.hpp"
#else
#include "gles/native/context.hpp"
#endif

namespace tenon::gles {

/// The name of an OpenGL object.
struct Object : detail::Native {
  /// With no `deleter` the name is borrowed.
  Object(std::shared_ptr<Context> owner, GLuint given, Context::Delete deleter) noexcept
      : context(std::move(owner)), name(given), deleter_(deleter) {}
  ~Object() override;

  std::shared_ptr<Context> context;
  GLuint name;
  std::optional<std::size_t> only_lane;  ///< Of a framebuffer or a vertex array.

 private:
  Context::Delete deleter_;
};

struct Features {
  bool desktop = false;
  bool compute = false;  ///< With storage buffers, images and indirect draws.
  bool base_vertex = false;
  bool copy_image = false;
  bool texture_views = false;
  bool cube_arrays = false;
  bool anisotropy = false;
  bool independent_colors = false;
  bool blends_float32 = false;
  bool tells_of_reset = false;
  bool has_buffer_storage = false;
  /// llvmpipe 22.3 waits for the drawing to a texture only while that is still the target, so it must be told to.
  bool forgets_old_targets = false;
  std::uint32_t draw_buffers = 1;
};

[[nodiscard]] inline Object& object_of(detail::Native& native) noexcept { return static_cast<Object&>(native); }

[[nodiscard]] inline GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// Binds an object for as long as it lives, and then puts back what was bound.
class Bound {
 public:
  Bound(GLenum query, GLuint name, void (*bind)(GLuint)) : previous_(static_cast<GLuint>(integer(query))), bind_(bind) {
    bind(name);
  }
  Bound(const Bound&) = delete;
  Bound& operator=(const Bound&) = delete;
  ~Bound() { bind_(previous_); }

 private:
  GLuint previous_;
  void (*bind_)(GLuint);
};

/// OpenGL passes an offset into a buffer as a pointer.
[[nodiscard]] inline void* as_pointer(std::uint64_t offset) noexcept {
  return reinterpret_cast<void*>(static_cast<std::uintptr_t>(offset));  // NOLINT(performance-no-int-to-ptr)
}

/// The first error that OpenGL has pending. It clears them all.
GLenum take_error();
/// Throws that error. On WebGL these two do nothing, since asking waits for the GPU's process; the console has them.
void check_errors(std::string_view what);
void clear_errors();

}  // namespace tenon::gles
