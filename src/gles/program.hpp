#pragma once

#include "gles/buffer.hpp"

namespace tenon::gles {

/// Where one entry of the bind group goes.
struct BindPoint {
  BindingKind kind = BindingKind::uniform;
  std::optional<GLuint> index{};  ///< A binding point or a unit. Nothing for storage that the driver dropped.
  Access access = Access::read;
};

/// What one `glUniform` call sets.
struct UniformLeaf {
  GLint location = -1;
  Shape shape{};
  GLsizei count = 1;
  std::size_t offset = 0;
};

struct ProgramObject : detail::NativeProgram {
  explicit ProgramObject(const std::shared_ptr<Context>& context)
      : object(context, glCreateProgram(), [](GLuint own) { glDeleteProgram(own); }) {}

  Object object;
  detail::ProgramDescription description;
  std::shared_ptr<ProgramObject> flipped;  ///< The same, drawing upside down. Made when it is first needed.
  GLuint name = object.name;
  std::vector<std::vector<BindPoint>> bind_points;  ///< Of each group.
  std::vector<std::vector<UniformLeaf>> loose_uniforms;
  GLint first_instance = -1;  ///< The uniform that is added to `gl_InstanceID`.
  GLint base_vertex = -1;     ///< The same for `gl_VertexID`.
  /// Zeros for the uniform blocks that are declared and not used, which OpenGL wants backed all the same. May be null.
  std::shared_ptr<Object> spare_buffer;
  GLuint spare_point = 0;
};

/// Compiles and links, and confirms the layout of every block with the driver. The context must be current.
[[nodiscard]] std::shared_ptr<ProgramObject> link_program(const std::shared_ptr<Context>& context,
                                                          const Features& features,
                                                          const detail::ProgramDescription& description,
                                                          bool is_flipped);
/// One of tenon's own.
[[nodiscard]] std::unique_ptr<Object> link_plain(const std::shared_ptr<Context>& context, const std::string& vertex,
                                                 const std::string& fragment);

/// Refuses a block that the driver lays out otherwise than its reflection says. `index` is the driver's for it.
void confirm_layout(GLuint program, GLuint index, const Binding& block);

void set_uniform(const UniformLeaf& leaf, const std::byte* bytes);

[[nodiscard]] bool compiles(const std::shared_ptr<Context>& context, Stage stage, const std::string& code);

}  // namespace tenon::gles
