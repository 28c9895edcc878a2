#include "gles/context.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::gles {
namespace {

bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && is_one_of(name, extensions);
}

}  // namespace

Context::Context() : context_(epoxy_has_egl() ? eglGetCurrentContext() : EGL_NO_CONTEXT) {
  if (glGetString(GL_VERSION) == nullptr) fail(Id::device_unavailable, "no OpenGL context is current");
}

Context::~Context() {
  if (!owned_) return;
  if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);  // The display stays, as other contexts may share it.
}

std::vector<EGLDisplay> Context::displays() {
  std::vector<EGLDisplay> found;
  const char* const extensions = epoxy_has_egl() ? eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS) : nullptr;
  if (lists(extensions, "EGL_EXT_platform_device")) {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(static_cast<EGLint>(devices.size()), devices.data(), &count);
    for (EGLDeviceEXT device : std::span{devices}.first(static_cast<std::size_t>(count))) {
      if (lists(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software")) continue;
      found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
  }
  if (lists(extensions, "EGL_MESA_platform_surfaceless"))
    found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return found;
}

std::shared_ptr<Context> Context::create(EGLDisplay display, bool desktop) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return nullptr;
  const EGLenum users_api = eglQueryAPI();
  if (eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API) == EGL_FALSE) return nullptr;
  EGLContext context = EGL_NO_CONTEXT;
  // Some drivers give just the version that is asked for, so the highest comes first.
  for (const int version : desktop ? std::array{46, 43, 33} : std::array{32, 31, 30}) {
    const std::array<EGLint, 5> attributes{EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION,
                                           version % 10, EGL_NONE};
    if (context == EGL_NO_CONTEXT)
      context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  }
  eglBindAPI(users_api);
  return context == EGL_NO_CONTEXT ? nullptr : std::make_shared<Context>(display, context);
}

Context::Current::Current(const Context& context) {
  if (context.context_ == EGL_NO_CONTEXT || eglGetCurrentContext() == context.context_) return;
  if (!context.owned_) fail(Id::device_unavailable, "the adopted OpenGL context is not current");
  display_ = eglGetCurrentDisplay();
  draw_ = eglGetCurrentSurface(EGL_DRAW);
  read_ = eglGetCurrentSurface(EGL_READ);
  previous_ = eglGetCurrentContext();
  if (eglMakeCurrent(context.display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context.context_) == EGL_FALSE) {
    fail(Id::device_lost,
         "the OpenGL context cannot be made current (EGL error {:#x}); it is lost, or current on another thread",
         eglGetError());
  }
}

Context::Current::~Current() {
  if (previous_ != EGL_NO_CONTEXT) eglMakeCurrent(display_, draw_, read_, previous_);
}

Object::~Object() {
  if (deleter_ == nullptr) return;
  try {
    const Context::Current current{*context};
    deleter_(name);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the object goes when its context does.
  }
}

void clear_errors() {
  // A lost context reports its loss for ever.
  for (int flags = 0; flags < 8 && glGetError() != GL_NO_ERROR;) ++flags;
}

void check_errors(std::string_view what) {
  const GLenum code = glGetError();
  if (code == GL_NO_ERROR) return;
  clear_errors();
  if (code == GL_CONTEXT_LOST) fail(Id::device_lost, "the OpenGL context was lost");
  fail(Id::driver_error, "OpenGL refused {} with {}", what,
       code == GL_OUT_OF_MEMORY ? "GL_OUT_OF_MEMORY" : fmt::format("the error {:#06x}", code));
}

}  // namespace tenon::gles
