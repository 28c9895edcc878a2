#include "gles/native/egl.hpp"

#if __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

#include <array>
#include <span>

#include "base/text.hpp"

namespace tenon::gles {
namespace {

std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

EGLConfig choose_config(EGLDisplay display, bool desktop) {
  const std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                     desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &count);
  return config;
}

EGLContext create_highest(EGLDisplay display, EGLConfig config, bool desktop, EGLContext shared,
                          EGLint reset_attribute) {
  // Some drivers give just the version that is asked for, so the highest comes first.
  for (const int version : desktop ? std::array{46, 43, 33} : std::array{32, 31, 30}) {
    for (const EGLint reset : {reset_attribute, EGL_NONE}) {
      const std::array<EGLint, 7> attributes{
          EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10, reset,
          EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
      if (EGLContext context = eglCreateContext(display, config, shared, attributes.data())) return context;
    }
  }
  return EGL_NO_CONTEXT;
}

/// Null unless the program has loaded GLX already.
template <class Function>
Function* glx_function([[maybe_unused]] const char* name) {
#ifdef RTLD_NOLOAD
  if (void* const library = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD)) {
    void* const function = dlsym(library, name);
    dlclose(library);
    return reinterpret_cast<Function*>(function);
  }
#endif
  return nullptr;
}

}  // namespace

Platforms::Platforms(std::string_view client_extensions)
    : devices(is_one_of("EGL_EXT_platform_device", client_extensions) &&
              (is_one_of("EGL_EXT_device_base", client_extensions) ||
               (is_one_of("EGL_EXT_device_enumeration", client_extensions) &&
                is_one_of("EGL_EXT_device_query", client_extensions)))),
      surfaceless(is_one_of("EGL_MESA_platform_surfaceless", client_extensions)) {}

std::vector<EGLDisplay> find_displays(const Platforms& platforms) {
  std::vector<EGLDisplay> found;
  std::vector<EGLDisplay> in_software;
  if (platforms.devices) {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(static_cast<EGLint>(devices.size()), devices.data(), &count);
    for (EGLDeviceEXT device : std::span{devices}.first(static_cast<std::size_t>(count))) {
      const bool is_software =
          is_one_of("EGL_MESA_device_software", text_of(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS)));
      (is_software ? in_software : found).push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
  }
  if (platforms.surfaceless) {
    found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  } else {
    found.append_range(in_software);
  }
  if (found.empty()) found.push_back(eglGetDisplay(EGL_DEFAULT_DISPLAY));
  return found;
}

std::vector<EGLDisplay> find_displays() {
  if (!epoxy_has_egl()) return {};
  return find_displays(Platforms{text_of(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS))});
}

std::string_view extensions_of(EGLDisplay display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return {};
  return text_of(eglQueryString(display, EGL_EXTENSIONS));
}

EglBinding EglBinding::current() {
  return {eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ),
          eglGetCurrentContext()};
}

void EglBinding::destroy() const {
  if (context == EGL_NO_CONTEXT) return;
  if (eglGetCurrentContext() == context) release();
  if (draw != EGL_NO_SURFACE) eglDestroySurface(display, draw);
  eglDestroyContext(display, context);  // The display stays, as other contexts may share it.
}

EglBinding create_context(EGLDisplay display, std::string_view extensions, bool desktop, EGLContext shared) {
  const EGLenum users_api = eglQueryAPI();
  if (extensions.empty() || eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API) == EGL_FALSE) return {};
  const bool needs_surface = !is_one_of("EGL_KHR_surfaceless_context", extensions);
  const bool needs_config = needs_surface || !is_one_of("EGL_KHR_no_config_context", extensions);
  EGLConfig config = needs_config ? choose_config(display, desktop) : EGL_NO_CONFIG_KHR;
  EglBinding made{display};
  made.context = create_highest(display, config, desktop, shared,
                                !desktop && is_one_of("EGL_EXT_create_context_robustness", extensions)
                                    ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                    : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY);
  eglBindAPI(users_api);
  if (made.context != EGL_NO_CONTEXT && needs_surface) {
    constexpr std::array<EGLint, 5> size{EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    made.draw = made.read = eglCreatePbufferSurface(display, config, size.data());
  }
  return made;
}

GlxPause::GlxPause() {
  auto* const get_context = glx_function<void*()>("glXGetCurrentContext");
  context_ = get_context != nullptr ? get_context() : nullptr;
  if (context_ == nullptr) return;
  display_ = glx_function<void*()>("glXGetCurrentDisplay")();
  draw_ = glx_function<Drawable()>("glXGetCurrentDrawable")();
  read_ = glx_function<Drawable()>("glXGetCurrentReadDrawable")();
  make_current_ = glx_function<std::remove_pointer_t<decltype(make_current_)>>("glXMakeContextCurrent");
  make_current_(display_, 0, 0, nullptr);
}

GlxPause::~GlxPause() {
  if (context_ != nullptr) make_current_(display_, draw_, read_, context_);
}

}  // namespace tenon::gles
