#include "gles/sync.hpp"

#include "base/report.hpp"

namespace tenon::gles {

Sync::Sync(std::shared_ptr<Context> context) : context_(std::move(context)) {
  const Context::Current current{*context_};
  fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
}

Sync::~Sync() {
  try {
    const Context::Current current{*context_};
    glDeleteSync(fence_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it goes when its context does.
  }
}

bool Sync::has_passed(bool waits) const {
  const Context::Current current{*context_};
  constexpr GLuint64 a_second = 1'000'000'000;
  GLenum answer = glClientWaitSync(fence_, 0, 0);
  while (waits && answer == GL_TIMEOUT_EXPIRED) answer = glClientWaitSync(fence_, 0, a_second);
  if (answer == GL_WAIT_FAILED) check_errors("to wait for the GPU");
  return answer != GL_TIMEOUT_EXPIRED;
}

void Mapping::read(const std::function<void(std::span<const std::byte>)>& take) {
  const Context::Current current{*object_of(*buffer_).context};
  buffer_of(*buffer_).read(size_, take);
}

}  // namespace tenon::gles
