#include <tenon/layout/path.hpp>
#include <tenon/layout/sizes.hpp>

#include "base/report.hpp"
#include "gles/program.hpp"

namespace tenon::gles {
namespace {

/// What the driver says of one member.
struct Reported {
  std::string name;
  GLint offset = 0;
  GLint array_stride = 0;
  GLint matrix_stride = 0;
  GLint row_major = 0;
  GLint outer_stride = 0;  ///< Of a storage block's top-level array, for which only the first element is listed.
};

std::vector<Reported> uniform_members(GLuint program, GLuint block) {
  GLint count = 0;
  glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, &count);
  std::vector<GLint> indices(static_cast<std::size_t>(count));
  if (count > 0) glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, indices.data());
  std::vector<Reported> members;
  for (const GLint each : indices) {
    const auto index = static_cast<GLuint>(each);
    const auto get = [&](GLenum property) {
      GLint value = 0;
      glGetActiveUniformsiv(program, 1, &index, property, &value);
      return value;
    };
    GLint length = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_MAX_LENGTH, &length);
    std::string name(static_cast<std::size_t>(length), '\0');
    GLint size = 0;
    GLenum type = 0;
    glGetActiveUniform(program, index, length, &length, &size, &type, name.data());
    name.resize(static_cast<std::size_t>(length));
    members.push_back({std::move(name), get(GL_UNIFORM_OFFSET), get(GL_UNIFORM_ARRAY_STRIDE),
                       get(GL_UNIFORM_MATRIX_STRIDE), get(GL_UNIFORM_IS_ROW_MAJOR)});
  }
  return members;
}

std::vector<Reported> storage_members(GLuint program, GLuint block) {
  const auto get = [&](GLenum list, GLuint index, GLenum property) {
    GLint value = 0;
    glGetProgramResourceiv(program, list, index, 1, &property, 1, nullptr, &value);
    return value;
  };
  GLint count = get(GL_SHADER_STORAGE_BLOCK, block, GL_NUM_ACTIVE_VARIABLES);
  std::vector<GLint> indices(static_cast<std::size_t>(count));
  const GLenum variables = GL_ACTIVE_VARIABLES;
  if (count > 0)
    glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1, &variables, count, &count, indices.data());
  std::vector<Reported> members;
  for (const GLint each : std::span{indices}.first(static_cast<std::size_t>(count))) {
    const auto index = static_cast<GLuint>(each);
    const auto of = [&](GLenum property) { return get(GL_BUFFER_VARIABLE, index, property); };
    GLint length = of(GL_NAME_LENGTH);
    std::string name(static_cast<std::size_t>(length), '\0');
    glGetProgramResourceName(program, GL_BUFFER_VARIABLE, index, length, &length, name.data());
    name.resize(static_cast<std::size_t>(length));
    members.push_back({std::move(name), of(GL_OFFSET), of(GL_ARRAY_STRIDE), of(GL_MATRIX_STRIDE), of(GL_IS_ROW_MAJOR),
                       of(GL_TOP_LEVEL_ARRAY_STRIDE)});
  }
  return members;
}

void compare(const BlockLayout& block, const Reported& member, std::vector<std::string>& found) {
  std::string_view path = member.name;
  // A block with an instance name puts its own name in front.
  if (path.starts_with(block.name + '.')) path.remove_prefix(block.name.size() + 1);
  const auto expect = [&](std::string_view what, std::uint64_t ours, GLint theirs) {
    if (std::cmp_not_equal(ours, theirs))
      found.push_back(fmt::format("'{}' has {} {} in the reflection, but {} in the driver", path, what, ours, theirs));
  };
  try {
    const Place place = locate(block, path);
    expect("the offset", place.offset, member.offset);
    if (path.ends_with("[0]"))
      expect("a stride of", locate(block, path.substr(0, path.size() - 3)).type.stride(), member.array_stride);
    if (place.type.is_matrix()) {
      expect("a matrix stride of", place.type.stride(), member.matrix_stride);
      expect("the row-major flag", place.type.order() == MatrixOrder::row_major ? 1 : 0, member.row_major);
    }
    const Type outer = locate(block, path.substr(0, path.find_first_of(".["))).type;
    if (member.outer_stride > 0 && outer.is_array() && outer.element().is_struct())
      expect("an outer stride of", outer.stride(), member.outer_stride);
  } catch (const Error&) {
    found.push_back(fmt::format("the driver has a member '{}' that the reflection lacks", path));
  }
}

}  // namespace

void confirm_layout(GLuint program, GLuint index, const Binding& block) {
  Diagnostic fault = error(block.source, Id::driver_layout, "the driver lays out '{}' in another way", block.name);
  const BlockLayout layout{block.name, block.type};
  for (const Reported& member :
       block.kind == BindingKind::uniform ? uniform_members(program, index) : storage_members(program, index)) {
    if (fault.notes.size() < 20) compare(layout, member, fault.notes);
  }
  if (!fault.notes.empty()) fail(std::move(fault));
}

}  // namespace tenon::gles
