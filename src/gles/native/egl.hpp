#pragma once

#include <epoxy/egl.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

// Finding displays, and making contexts on them.

namespace tenon::gles {

/// The ways to a display that EGL's client extensions open.
struct Platforms {
  explicit Platforms(std::string_view client_extensions);

  bool devices;
  bool surfaceless;
};

/// One for each renderer that EGL offers, GPUs first. The default display stands in where there is no other way.
[[nodiscard]] std::vector<EGLDisplay> find_displays(const Platforms& platforms);
[[nodiscard]] std::vector<EGLDisplay> find_displays();

/// What `eglMakeCurrent` takes.
struct EglBinding {
  EGLDisplay display = EGL_NO_DISPLAY;
  EGLSurface draw = EGL_NO_SURFACE;
  EGLSurface read = EGL_NO_SURFACE;
  EGLContext context = EGL_NO_CONTEXT;

  [[nodiscard]] static EglBinding current();
  [[nodiscard]] bool bind() const { return eglMakeCurrent(display, draw, read, context) == EGL_TRUE; }
  void release() const { eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }
  void destroy() const;
};

/// A context with no window, which shares the objects of `shared` and hears of a reset where the driver can tell.
/// `extensions` are the display's. Its context is empty if the display has no such thing.
[[nodiscard]] EglBinding create_context(EGLDisplay display, std::string_view extensions, bool desktop,
                                        EGLContext shared = EGL_NO_CONTEXT);
/// Initialises the display. Empty if it cannot be.
[[nodiscard]] std::string_view extensions_of(EGLDisplay display);

/// While it lives, a GLX context that was current is not, since no EGL context could be beside it.
class GlxPause {
 public:
  GlxPause();
  GlxPause(const GlxPause&) = delete;
  GlxPause& operator=(const GlxPause&) = delete;
  ~GlxPause();

  [[nodiscard]] bool was_current() const noexcept { return context_ != nullptr; }

 private:
  using Drawable = unsigned long;

  int (*make_current_)(void* display, Drawable draw, Drawable read, void* context) = nullptr;
  void* display_ = nullptr;
  Drawable draw_ = 0;
  Drawable read_ = 0;
  void* context_ = nullptr;
};

}  // namespace tenon::gles
