#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <tenon/gles/device.hpp>

#include "gpu/backend.hpp"

namespace tenon::gles {

/// An OpenGL context: one made here and destroyed with this, or the user's.
class Context {
 public:
  /// The one that is current.
  Context();
  Context(EGLDisplay display, EGLContext context) noexcept : display_(display), context_(context), owned_(true) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// One for each renderer that EGL offers, GPUs first.
  [[nodiscard]] static std::vector<EGLDisplay> displays();
  /// Null if the display has no such context.
  [[nodiscard]] static std::shared_ptr<Context> create(EGLDisplay display, bool desktop);

  [[nodiscard]] bool is_owned() const noexcept { return owned_; }

  /// Makes the context current for as long as it lives, or throws.
  class Current {
   public:
    explicit Current(const Context& context);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLSurface draw_ = EGL_NO_SURFACE;
    EGLSurface read_ = EGL_NO_SURFACE;
    EGLContext previous_ = EGL_NO_CONTEXT;
  };

 private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;  ///< Stays empty for a context of the user's that is not EGL's.
  bool owned_ = false;
};

/// The name of an OpenGL object.
struct Object : detail::Native {
  using Delete = void (*)(GLuint);

  /// With no `deleter` the name is borrowed.
  Object(std::shared_ptr<Context> owner, GLuint given, Delete deleter) noexcept
      : context(std::move(owner)), name(given), deleter_(deleter) {}
  ~Object() override;

  std::shared_ptr<Context> context;
  GLuint name;
  GLenum target = GL_TEXTURE_2D;  ///< Of a texture.
  GLenum format = 0;              ///< Of a texture.

 private:
  Delete deleter_;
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
[[nodiscard]] inline const void* as_pointer(std::uint64_t offset) noexcept {
  return reinterpret_cast<const void*>(static_cast<std::uintptr_t>(offset));  // NOLINT(performance-no-int-to-ptr)
}

/// Throws the error that OpenGL has pending, if there is one.
void check_errors(std::string_view what);
void clear_errors();

}  // namespace tenon::gles
