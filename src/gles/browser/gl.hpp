#pragma once

// Desktop OpenGL's header has the most names. Emscripten defines the calls that WebGL 2 has.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include "base/report.hpp"

namespace tenon::gles {

template <class Result>
inline constexpr auto absent_giving =
    [](auto... /*arguments*/) -> Result { fail(Id::target_unsupported, "WebGL 2 lacks a call that this needs"); };
inline constexpr auto absent = absent_giving<void>;

// These hide the calls that it does not have, which would not link. `Features` keeps the backend away from them.
// NOLINTBEGIN(readability-identifier-naming)
inline constexpr auto glBindImageTexture = absent, glBlendEquationSeparatei = absent, glBlendFuncSeparatei = absent,
                      glColorMaski = absent, glCopyImageSubData = absent, glDepthRange = absent,
                      glDispatchCompute = absent, glDispatchComputeIndirect = absent, glDrawArraysIndirect = absent,
                      glDrawBuffer = absent, glDrawElementsIndirect = absent,
                      glDrawElementsInstancedBaseVertex = absent, glEnablei = absent, glGetProgramResourceName = absent,
                      glGetProgramResourceiv = absent, glMemoryBarrier = absent, glPolygonMode = absent,
                      glPrimitiveRestartIndex = absent, glTextureView = absent, glTextureViewOES = absent,
                      glVertexAttribLPointer = absent;
inline constexpr auto glGetGraphicsResetStatus = absent_giving<GLenum>,
                      glGetProgramResourceIndex = absent_giving<GLuint>;
// NOLINTEND(readability-identifier-naming)

}  // namespace tenon::gles
