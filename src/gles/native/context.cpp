#include "gles/native/context.hpp"

#include "base/report.hpp"

namespace tenon::gles {
namespace {

/// EGL never frees a context that is current on a thread which has ended.
void release_at_thread_exit(const EglBinding& binding) {
  thread_local EglBinding left;
  struct Release {
    ~Release() {
      if (eglGetCurrentContext() == left.context) left.release();
    }
  };
  thread_local const Release release;
  left = binding;
}

}  // namespace

Context::Context() {
  if (epoxy_has_egl()) lanes_[0].context = eglGetCurrentContext();
  if (glGetString(GL_VERSION) == nullptr) fail(Id::device_unavailable, "no OpenGL context is current");
}

Context::~Context() {
  if (!is_owned_) return;
  for (const EglBinding& lane : lanes_) lane.destroy();
}

std::shared_ptr<Context> Context::create(EGLDisplay display, bool desktop) {
  const EglBinding made = create_context(display, extensions_of(display), desktop);
  return made.context == EGL_NO_CONTEXT ? nullptr : std::make_shared<Context>(made, desktop);
}

void Context::delete_discarded() {
  std::erase_if(discarded_, [this](const Discarded& each) {
    if (each.only_lane.value_or(lane_) != lane_) return false;
    each.deleter(each.name);
    return true;
  });
}

void Context::discard(GLuint name, Delete deleter, std::optional<std::size_t> only_lane) noexcept {
  try {
    discarded_.push_back({name, deleter, only_lane});
    if (is_in_pass && !is_current()) return;
    const Current current{*this};
  } catch (...) {  // NOLINT(bugprone-empty-catch): the object goes later, or with its context.
  }
}

void Context::Current::take_lane() {
  std::array<EglBinding, lane_count>& lanes = context_.lanes_;
  previous_ = EglBinding::current();
  if (previous_.context == EGL_NO_CONTEXT) glx_.emplace();
  if (lanes[0].bind()) return;
  if (const EGLint fault = eglGetError(); fault != EGL_BAD_ACCESS)
    fail(Id::device_lost, "the OpenGL context cannot be made current (EGL error {:#x})", fault);
  if (lanes[1].context == EGL_NO_CONTEXT)
    lanes[1] =
        create_context(lanes[0].display, extensions_of(lanes[0].display), context_.is_desktop_, lanes[0].context);
  if (lanes[1].context == EGL_NO_CONTEXT || !lanes[1].bind())
    fail(Id::device_unavailable, "the OpenGL context is current on another thread, and EGL gives no second one");
}

Context::Current::Current(Context& context) : context_(context) {
  void* const first = context.lanes_[0].context;
  if (context.depth_ == 0 && first != EGL_NO_CONTEXT && !context.is_in_pass) {
    const bool is_current = eglGetCurrentContext() == first;
    if (!is_current && !context.is_owned_) fail(Id::device_unavailable, "the adopted OpenGL context is not current");
    if (!is_current) take_lane();
    const std::size_t lane = is_current || eglGetCurrentContext() == first ? 0 : 1;
    if (std::exchange(context.lane_, lane) != lane && context.last_call_ != nullptr)
      glClientWaitSync(context.last_call_, 0, GL_TIMEOUT_IGNORED);
  }
  ++context.depth_;
  if (!context.discarded_.empty()) context.delete_discarded();
}

Context::Current::~Current() {
  if (--context_.depth_ > 0 || !context_.is_owned_) return;
  // The next call may come from another thread, which could not flush this one's commands.
  glDeleteSync(std::exchange(context_.last_call_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
  glFlush();
  if (previous_.context != EGL_NO_CONTEXT) {
    std::ignore = previous_.bind();
  } else if (context_.lane_ != 0 || (glx_ && glx_->was_current())) {
    context_.lanes_[0].release();
  } else {
    release_at_thread_exit(context_.lanes_[0]);
  }
}

void Context::require_reachable() const {
  if (!is_owned_ && !is_current()) fail(Id::device_unavailable, "the adopted OpenGL context is not current");
}

bool is_desktop_gl() { return epoxy_is_desktop_gl(); }
int gl_version() { return epoxy_gl_version(); }
bool has_extension(const char* name) { return epoxy_has_gl_extension(name); }

}  // namespace tenon::gles
