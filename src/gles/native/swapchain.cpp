#include "gles/native/swapchain.hpp"

#include <bit>

#include "base/report.hpp"
#include "gles/backend.hpp"

namespace tenon::gles {
namespace {

class WindowSurface final : public detail::Swapchain {
 public:
  WindowSurface(std::shared_ptr<Context> context, const Features& features, const Window& window, bool srgb)
      : context_(std::move(context)),
        features_(features),
        display_(context_->binding().display),
        srgb_(srgb),
        window_(window.system == Window::System::x11 ? window.x11_window
                                                     : reinterpret_cast<std::uintptr_t>(window.handle)) {
    if (!create()) {
      fail(with_note(error(Id::device_unavailable, "EGL cannot show {} pictures in this window (error {:#x})",
                           srgb ? "sRGB" : "linear", eglGetError()),
                     "make the window with no OpenGL context of its own, and give it one Surface"));
    }
  }
  ~WindowSurface() override { destroy(); }

  bool present(Native& texture, std::uint32_t width, std::uint32_t height, bool vsync) override {
    const Context::Current current{*context_};
    const EglBinding& hidden = context_->binding();
    if ((surface_ == EGL_NO_SURFACE && !create()) || !EglBinding{display_, surface_, surface_, hidden.context}.bind())
      return destroy();
    const std::unique_ptr<Object> source = framebuffer_for({&texture_of(texture)});
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->name);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    // A context that began with no surface draws to none of its buffers.
    const GLenum back = features_.desktop ? GL_BACK_LEFT : GL_BACK;
    glDrawBuffers(1, &back);
    open_all_pixels(features_);
    if (features_.desktop) glDisable(GL_FRAMEBUFFER_SRGB);  // It would encode for a linear window too.
    const auto right = static_cast<GLint>(width);
    const auto top = static_cast<GLint>(height);
    glBlitFramebuffer(0, 0, right, top, 0, 0, right, top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    eglSwapInterval(display_, vsync ? 1 : 0);
    const bool is_shown = eglSwapBuffers(display_, surface_) == EGL_TRUE;
    const EGLint fault = eglGetError();
    std::ignore = hidden.bind();
    if (fault == EGL_CONTEXT_LOST) fail(Id::device_lost, "the OpenGL context was lost");
    return is_shown || destroy();
  }

 private:
  bool create() {
    const std::array<EGLint, 11> wanted{EGL_SURFACE_TYPE,
                                        EGL_WINDOW_BIT,
                                        EGL_RENDERABLE_TYPE,
                                        features_.desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT,
                                        EGL_RED_SIZE,
                                        8,
                                        EGL_GREEN_SIZE,
                                        8,
                                        EGL_BLUE_SIZE,
                                        8,
                                        EGL_NONE};
    std::array<EGLConfig, 128> configs{};
    EGLint count = 0;
    eglChooseConfig(display_, wanted.data(), configs.data(), configs.size(), &count);
    const std::array<EGLint, 3> attributes{srgb_ ? EGL_GL_COLORSPACE : EGL_NONE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
    for (EGLConfig config : std::span{configs}.first(static_cast<std::size_t>(count))) {
      EGLint red = 0;
      eglGetConfigAttrib(display_, config, EGL_RED_SIZE, &red);
      if (red == 8)
        surface_ =
            eglCreateWindowSurface(display_, config, std::bit_cast<EGLNativeWindowType>(window_), attributes.data());
      if (surface_ != EGL_NO_SURFACE) return true;
    }
    return false;
  }

  /// Returns false, for a frame that is dropped.
  bool destroy() noexcept {
    if (surface_ != EGL_NO_SURFACE) eglDestroySurface(display_, std::exchange(surface_, EGL_NO_SURFACE));
    return false;
  }

  std::shared_ptr<Context> context_;
  Features features_;
  EGLDisplay display_;
  bool srgb_;
  std::uintptr_t window_;
  EGLSurface surface_ = EGL_NO_SURFACE;
};

}  // namespace

EGLDisplay display_of(const Window& window) {
  if (!epoxy_has_egl()) return EGL_NO_DISPLAY;
  switch (window.system) {
    case Window::System::x11: return eglGetPlatformDisplayEXT(EGL_PLATFORM_X11_EXT, window.display, nullptr);
    case Window::System::wayland: return eglGetPlatformDisplayEXT(EGL_PLATFORM_WAYLAND_EXT, window.display, nullptr);
    default: return eglGetDisplay(EGL_DEFAULT_DISPLAY);
  }
}

std::unique_ptr<detail::Swapchain> GlBackend::make_swapchain(const Window& window, bool srgb) {
  if (!window_ || window_->display != window.display) {
    fail(with_note(error(Id::device_mismatch, "this OpenGL device was not opened for that window's display"),
                   "open it with {.window = window}; with an adopted context, use wrap_framebuffer"));
  }
  return std::make_unique<WindowSurface>(context_, features_, window, srgb);
}

}  // namespace tenon::gles
