#include "gles/browser/context.hpp"

#include <emscripten/emscripten.h>

// clang-format off
EM_JS_DEPS(tenon_webgl, "$GL,$UTF8ToString");

// A canvas keeps its context and its handle, since Emscripten would drop the page's event handlers with the handle.
EM_JS(EMSCRIPTEN_WEBGL_CONTEXT_HANDLE, tenon_webgl_open, (const char* selector), {
  const name = UTF8ToString(selector);
  const canvas = name ? document.querySelector(name) : new OffscreenCanvas(1, 1);
  const gl = canvas?.getContext("webgl2", {alpha: false, antialias: false, depth: false, powerPreference: "high-performance"});
  if (!gl) return 0;
  if (gl.tenonHandle) return gl.tenonHandle;
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());  // That asks for it to be restored.
  gl.tenonIsHidden = !name;
  return gl.tenonHandle = GL.registerContext(gl, {majorVersion: 2, enableExtensionsByDefault: false});
})

// A page may have only a few contexts, so one that shows nothing is given back at once.
EM_JS(void, tenon_webgl_close, (EMSCRIPTEN_WEBGL_CONTEXT_HANDLE handle), {
  const gl = GL.getContext(handle).GLctx;
  if (!gl.tenonIsHidden) return;
  if (GL.currentContext?.handle == handle) GL.makeContextCurrent(0);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  GL.deleteContext(handle);
})

// A restored context has none of its extensions on.
EM_JS(void, tenon_webgl_start, (EMSCRIPTEN_WEBGL_CONTEXT_HANDLE handle), {
  const gl = GL.getContext(handle).GLctx;
  for (const name of gl.getSupportedExtensions() ?? []) {
    if (!/debug|lose_context|polygon_mode/.test(name)) gl.getExtension(name);
  }
  if (gl.tenonLosses !== undefined) return;
  gl.tenonLosses = 0;
  gl.canvas.addEventListener("webglcontextlost", () => ++gl.tenonLosses);
})

// How often it was lost, or -1 while it is.
EM_JS(int, tenon_webgl_losses, (EMSCRIPTEN_WEBGL_CONTEXT_HANDLE handle), {
  const gl = GL.getContext(handle)?.GLctx;
  return !gl || gl.isContextLost() ? -1 : gl.tenonLosses;
})

EM_JS(bool, tenon_webgl_is_second, (), { return GL.currentContext.version >= 2; })
// clang-format on

namespace tenon::gles {

Context::Context() : handle_(emscripten_webgl_get_current_context()), is_owned_(false) {
  if (handle_ == 0) fail(Id::device_unavailable, "no WebGL context is current");
  start();
}

Context::Context(const std::string& canvas) : handle_(tenon_webgl_open(canvas.c_str())), is_owned_(true) {
  if (handle_ == 0) {
    fail(with_note(error(Id::device_unavailable, "the browser gives no WebGL 2 context"),
                   canvas.empty() ? "" : "a canvas that has had another kind of context cannot have one"));
  }
  start();
}

void Context::start() {
  tenon_webgl_start(handle_);
  losses_before_ = tenon_webgl_losses(handle_);
}

Context::~Context() {
  if (is_owned_) tenon_webgl_close(handle_);
}

void Context::require_reachable() const {
  if (losses_before_ < 0 || tenon_webgl_losses(handle_) != losses_before_)
    fail(Id::device_lost, "the WebGL context was lost");
}

void Context::discard(GLuint name, Delete deleter, std::optional<std::size_t> /*only_lane*/) const noexcept {
  // Emscripten keeps a record of each name until it is deleted, even where the object went with its context.
  const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE previous = emscripten_webgl_get_current_context();
  if (emscripten_webgl_make_context_current(handle_) == EMSCRIPTEN_RESULT_SUCCESS) deleter(name);
  emscripten_webgl_make_context_current(previous);
}

Context::Current::Current(const Context& context) {
  if (context.is_in_pass) return;
  context.require_reachable();
  if (const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE now = emscripten_webgl_get_current_context(); now != context.handle_) {
    previous_ = now;
    emscripten_webgl_make_context_current(context.handle_);
  }
}

Context::Current::~Current() {
  if (previous_ != 0) emscripten_webgl_make_context_current(previous_);
}

bool is_desktop_gl() { return false; }
int gl_version() { return tenon_webgl_is_second() ? 30 : 20; }

bool has_extension(const char* name) {
  return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), name);
}

}  // namespace tenon::gles
