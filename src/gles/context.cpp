#include "gles/context.hpp"

#include "base/report.hpp"

namespace tenon::gles {

Object::~Object() {
  if (deleter_ != nullptr) context->discard(name, deleter_, only_lane);
}

GLenum take_error() {
  const GLenum first = glGetError();
  // A lost context reports its loss for ever.
  for (int flags = 0; first != GL_NO_ERROR && flags < 8 && glGetError() != GL_NO_ERROR;) ++flags;
  return first;
}

void clear_errors() {
  if (!is_webgl) take_error();
}

void check_errors(std::string_view what) {
  const GLenum code = is_webgl ? GL_NO_ERROR : take_error();
  if (code == GL_NO_ERROR) return;
  if (code == GL_CONTEXT_LOST) fail(Id::device_lost, "the OpenGL context was lost");
  fail(Id::driver_error, "OpenGL refused {} with {}", what,
       code == GL_OUT_OF_MEMORY ? "GL_OUT_OF_MEMORY" : fmt::format("the error {:#06x}", code));
}

}  // namespace tenon::gles
