#pragma once

#include <epoxy/gl.h>

#include <tenon/gles/device.hpp>

#include "frames.hpp"

// Plain OpenGL calls, for the baselines, in the device's own context. Their names go when that context does.

namespace tenon::bench {

[[nodiscard]] inline GLuint hand_program(const std::string& vertex, const std::string& fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, text] :
       {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, vertex.c_str()}, {GL_FRAGMENT_SHADER, fragment.c_str()}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  return program;
}

// Each leaves what it makes bound.

inline GLuint hand_buffer(GLenum target, std::span<const std::byte> bytes, GLenum hint = GL_STATIC_DRAW) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), hint);
  return buffer;
}

[[nodiscard]] inline GLuint hand_vertex_array() {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  return array;
}

[[nodiscard]] inline GLuint hand_framebuffer(const RenderTarget& target, bool has_depth = false) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, gles::native(target.color()), 0);
  if (has_depth)
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, gles::native(target.depth()), 0);
  return framebuffer;
}

inline void begin_frame(GLuint framebuffer) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, picture_side, picture_side);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/// Feeds floats from the bound array buffer.
inline void point_floats(GLuint location, GLint count, std::size_t stride, std::size_t offset) {
  glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                        reinterpret_cast<const void*>(offset));  // NOLINT(performance-no-int-to-ptr)
}

/// The objects from `first` on are the inputs 2 to 6 of each instance.
inline void point_objects(std::size_t first) {
  for (GLuint i = 0; i < 5; ++i)
    point_floats(2 + i, 4, sizeof(DrawnObject), (first * sizeof(DrawnObject)) + (i * sizeof(glm::vec4)));
}

inline void enable_objects() {
  for (GLuint location = 2; location < 7; ++location) {
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location, 1);
  }
}

}  // namespace tenon::bench
