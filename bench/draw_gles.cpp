#include <tenon/glsl/read.hpp>

#include "hand_gles.hpp"

namespace tenon::bench {
namespace {

const std::string vertex_shader = source_text("bench/object.vert");
const std::string fragment_shader = source_text("bench/object.frag");

constexpr const char* instanced_shader = R"(#version 300 es
layout(location = 0) in vec2 position;
layout(location = 2) in mat4 matrix;
layout(location = 6) in vec4 tint;
flat out vec4 color;
void main() { gl_Position = matrix * vec4(position, 0.0, 1.0); color = tint; })";

GLuint triangle_array() {
  const GLuint array = hand_vertex_array();
  hand_buffer(GL_ARRAY_BUFFER, std::as_bytes(std::span{triangle}));
  glEnableVertexAttribArray(0);
  point_floats(0, 2, 0, 0);
  return array;
}

/// One buffer and `glBindBufferRange`.
Frame ranges(const Device& device, const RenderTarget& target) {
  AlignedObjects staged{device};
  return [staged, program = hand_program(vertex_shader, fragment_shader), framebuffer = hand_framebuffer(target),
          array = triangle_array(),
          uniforms = hand_buffer(GL_UNIFORM_BUFFER, Bytes(staged.size()), GL_DYNAMIC_DRAW)](unsigned number) mutable {
    glBindBuffer(GL_UNIFORM_BUFFER, uniforms);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, static_cast<GLsizeiptr>(staged.size()),
                    staged.fill(objects_of_frame(number)));
    begin_frame(framebuffer);
    glUseProgram(program);
    glBindVertexArray(array);
    for (std::size_t i = 0; i < object_count; ++i) {
      glBindBufferRange(GL_UNIFORM_BUFFER, 0, uniforms, static_cast<GLintptr>(i * staged.stride()),
                        sizeof(DrawnObject));
      glDrawArrays(GL_TRIANGLES, 0, triangle.size());
    }
  };
}

Frame instances(const RenderTarget& target) {
  const GLuint array = triangle_array();
  const GLuint buffer = hand_buffer(GL_ARRAY_BUFFER, std::as_bytes(objects_of_frame(0)), GL_DYNAMIC_DRAW);
  enable_objects();
  point_objects(0);
  return [array, buffer, program = hand_program(instanced_shader, fragment_shader),
          framebuffer = hand_framebuffer(target)](unsigned number) {
    const Objects objects = objects_of_frame(number);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(objects.size_bytes()), objects.data());
    begin_frame(framebuffer);
    glUseProgram(program);
    glBindVertexArray(array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, triangle.size(), object_count);
  };
}

/// The same frame in a framebuffer of the user's own, where draws are not merged.
void add_adopted(const Shader& shader, const RenderTarget& target, const Frame& by_hand) {
  const Device device = gles::adopt();
  const std::shared_ptr<Model> model = make_model(device, shader);
  const GLuint framebuffer = hand_framebuffer(target);
  for (const Sharing sharing : {Sharing::exclusive, Sharing::interleaved}) {
    const auto frame = [=, handle = model->field<DrawnObject>("object")](unsigned number) {
      const Objects objects = objects_of_frame(number);
      begin_frame(framebuffer);
      Pass pass = gles::wrap_framebuffer(device, {}, sharing);
      for (const DrawnObject& object : objects) {
        model->set(handle, object);
        model->draw(pass);
      }
    };
    DrawWorkload{sharing == Sharing::exclusive ? "draw.gles.exclusive" : "draw.gles.interleaved", object_count, target,
                 frame}
        .against("hand", 0, by_hand);
  }
}

void add_draws() {
  const Device device = gles::open();
  const RenderTarget target = make_target(device, {picture_side, picture_side});
  const Shader shader =
      link_shaders(std::array{read_glsl(vertex_shader, "object.vert"), read_glsl(fragment_shader, "object.frag")});
  const DrawWorkload by_handle{"draw.gles", object_count, target, draws_by_handle(make_model(device, shader), target)};
  by_handle.against("hand", 5, ranges(device, target));
  by_handle.against("instanced", 0.8, instances(target));
  DrawWorkload{"draw.gles.by_name", object_count, target, draws_by_name(make_model(device, shader), target)}.against(
      "hand", 0, ranges(device, target));
  add_adopted(shader, target, ranges(device, target));
}

const Suite suite{"gles", add_draws};

}  // namespace
}  // namespace tenon::bench
