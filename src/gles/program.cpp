#include "gles/program.hpp"

#include <algorithm>
#include <map>

#include "base/report.hpp"
#include "base/rewriter.hpp"
#include "base/text.hpp"
#include "gles/merged_text.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::gles {
namespace {

/// A built-in number that OpenGL starts at 0, where WebGPU starts it at an argument of the draw.
struct Shifted {
  std::string_view built_in;
  const char* uniform;
};
constexpr Shifted instance_number{"gl_InstanceID", "tenon_first_instance"};
constexpr Shifted vertex_number{"gl_VertexID", "tenon_base_vertex"};

std::string with_shift(const std::string& code, const Shifted& shifted) {
  Rewriter rewriter{code};
  for (const GlslDeclaration& declaration : split_glsl(code)) {
    for (const std::string_view token : declaration.tokens) {
      if (token != shifted.built_in) continue;
      if (!rewriter.has_changes())
        rewriter.insert_before(declaration.text, fmt::format("uniform highp int {}; ", shifted.uniform));
      rewriter.replace(token, fmt::format("({} + {})", token, shifted.uniform));
    }
  }
  return rewriter.result();
}

/// The shader's own `main` may return early, so another calls it.
std::string upside_down(const std::string& code) {
  Rewriter rewriter{code};
  for (const GlslDeclaration& declaration : split_glsl(code)) {
    if (const auto name = name_of_main(declaration)) rewriter.replace(*name, "tenon_main");
  }
  return rewriter.result() + "\nvoid main() { tenon_main(); gl_Position.y = -gl_Position.y; }\n";
}

template <class Get, class GetLog>
void require_success(GLuint name, GLenum status, Get get, GetLog get_log, std::string_view what) {
  GLint value = GL_FALSE;
  get(name, status, &value);
  if (value == GL_TRUE) return;
  get(name, GL_INFO_LOG_LENGTH, &value);
  std::string log(static_cast<std::size_t>(value) + 1, '\0');
  get_log(name, value, &value, log.data());
  log.resize(static_cast<std::size_t>(value));
  fail(with_note(error(Id::driver_error, "OpenGL refused {}", what), log.substr(0, log.find_last_not_of('\n') + 1)));
}

std::unique_ptr<Object> compile(const std::shared_ptr<Context>& context, Stage stage, const std::string& code) {
  const GLenum raster_type = stage == Stage::vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
  auto compiled =
      std::make_unique<Object>(context, glCreateShader(stage == Stage::compute ? GL_COMPUTE_SHADER : raster_type),
                               [](GLuint name) { glDeleteShader(name); });
  const char* const text = code.c_str();
  glShaderSource(compiled->name, 1, &text, nullptr);
  glCompileShader(compiled->name);
  return compiled;
}

void attach_stage(const ProgramObject& program, const Features& features, Stage stage, bool is_flipped) {
  const detail::ProgramDescription& description = program.description;
  const SourceFile& source = *description.shader.module_for(stage).code;
  std::string code = description.records
                         ? merged_text(description.shader, description.entries, *description.records, stage)
                         : source.text();
  if (stage == Stage::vertex) code = with_shift(code, instance_number);
  if (stage == Stage::vertex && !features.base_vertex) code = with_shift(code, vertex_number);
  if (stage == Stage::vertex && is_flipped) code = upside_down(code);
  const std::unique_ptr<Object> compiled = compile(program.object.context, stage, code);
  require_success(compiled->name, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog,
                  fmt::format("the shader '{}'", source.name()));
  glAttachShader(program.name, compiled->name);
}

void add_leaves(GLuint program, const std::string& name, const Type& type, std::size_t offset,
                std::vector<UniformLeaf>& leaves) {
  for (const Member& member : type.members())
    add_leaves(program, fmt::format("{}.{}", name, member.name), member.type, offset + member.offset, leaves);
  if (type.is_struct()) return;
  if (type.is_array() && !type.element().is_numeric()) {
    for (std::size_t i = 0; i < type.count(); ++i)
      add_leaves(program, fmt::format("{}[{}]", name, i), type.element(), offset + (i * type.stride()), leaves);
    return;
  }
  const Shape& shape = (type.is_array() ? type.element() : type).shape();
  if (byte_size(shape.component) != 4)
    fail(Id::target_unsupported, "the uniform '{}' is {}; put it in a block", name, type.name());
  const GLint location = glGetUniformLocation(program, name.c_str());
  if (location >= 0)
    leaves.push_back({location, shape, static_cast<GLsizei>(std::max<std::uint64_t>(type.count(), 1)), offset});
}

/// Old GLSL writes built-in variables, and desktop GLSL may leave locations to the driver.
std::vector<detail::ColorOutput> find_outputs(GLuint program, const Features& features, const Shader& shader,
                                              const EntryPoint& fragment) {
  std::vector<Variable> outputs = fragment.outputs;
  for (Variable& output : outputs) {
    if (output.location) continue;
    const GLint location = glGetFragDataLocation(program, output.name.c_str());
    if (location >= 0) output.location = static_cast<std::uint32_t>(location);
  }
  const Type color = Type::vector(Scalar::f32, 4, scalar);
  const Type colors = Type::array(color, features.draw_buffers);
  GlslLexer lexer{shader.module_for(Stage::fragment).code->text()};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token == "gl_FragColor") outputs.push_back({std::string{token}, 0, features.desktop ? colors : color});
    if (token != "gl_FragData" || lexer.next() != "[") continue;
    const std::string_view index = lexer.next();
    const bool is_plain = index.size() == 1 && is_digit(index[0]) && lexer.next() == "]";
    outputs.push_back({std::string{token}, is_plain ? index[0] - '0' : 0, is_plain ? color : colors});
  }
  return detail::located_outputs(outputs);
}

/// Gives each binding a point of its own, whatever number the shader states, where OpenGL ES lets that be changed. One
/// that the driver has dropped gets its point too, so that a bind group serves every variant of the program.
class BindPoints {
 public:
  BindPoints(GLuint program, const ShaderLayout& layout) : program_(program), layout_(layout) {}

  std::optional<GLuint> assign(const BindGroupEntry& entry) {
    if (entry.kind == BindingKind::uniform || entry.kind == BindingKind::storage) return assign_block(entry);
    const GLint location = glGetUniformLocation(program_, entry.name.c_str());
    if (entry.kind == BindingKind::combined_sampler) {
      glUniform1i(location, static_cast<GLint>(texture_units_));
      return texture_units_++;
    }
    if (location < 0) return std::nullopt;
    GLint unit = 0;
    glGetUniformiv(program_, location, &unit);
    return claim(entry, unit);
  }

  /// Comes after every `assign`.
  void back_unused_blocks(ProgramObject& program) const {
    GLint count = 0;
    glGetProgramiv(program_, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    GLint most = 0;
    for (GLuint index = 0; std::cmp_less(index, count); ++index) {
      if (std::ranges::contains(uniform_blocks_, index)) continue;
      GLint size = 0;
      glGetActiveUniformBlockiv(program_, index, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
      most = std::max(most, size);
      glUniformBlockBinding(program_, index, program.spare_point = static_cast<GLuint>(uniform_blocks_.size()));
    }
    if (most == 0) return;
    const std::vector<std::byte> zeros(static_cast<std::size_t>(most));
    program.spare_buffer = BufferObject::allocate(program.object.context, GL_COPY_WRITE_BUFFER, zeros.size(),
                                                  zeros.data(), GL_STATIC_DRAW);
  }

 private:
  std::optional<GLuint> assign_block(const BindGroupEntry& entry) {
    const bool uniform = entry.kind == BindingKind::uniform;
    const char* const name = entry.name.c_str();
    const GLuint index = uniform ? glGetUniformBlockIndex(program_, name)
                                 : glGetProgramResourceIndex(program_, GL_SHADER_STORAGE_BLOCK, name);
    const bool is_active = index != GL_INVALID_INDEX;
    if (is_active && entry.name != DrawRecords::name)
      confirm_layout(program_, index, layout_.binding(entry.name.substr(0, entry.name.find('['))));
    if (uniform) {
      const auto point = static_cast<GLuint>(uniform_blocks_.size());
      uniform_blocks_.push_back(index);
      if (is_active) glUniformBlockBinding(program_, index, point);
      return point;
    }
    if (!is_active) return std::nullopt;
    const GLenum property = GL_BUFFER_BINDING;
    GLint point = 0;
    glGetProgramResourceiv(program_, GL_SHADER_STORAGE_BLOCK, index, 1, &property, 1, nullptr, &point);
    return claim(entry, point);
  }

  GLuint claim(const BindGroupEntry& entry, GLint point) {
    const auto [holder, is_new] = claimed_.try_emplace({entry.kind, point}, entry.name);
    if (!is_new)
      fail(Id::binding_conflict, "'{}' and '{}' are both at binding {}; give each a layout(binding = N) of its own",
           holder->second, entry.name, point);
    return static_cast<GLuint>(point);
  }

  GLuint program_;
  const ShaderLayout& layout_;
  std::vector<GLuint> uniform_blocks_;  ///< The driver's index of the one at each point.
  GLuint texture_units_ = 0;
  std::map<std::pair<BindingKind, GLint>, std::string> claimed_;
};

}  // namespace

bool compiles(const std::shared_ptr<Context>& context, Stage stage, const std::string& code) {
  GLint status = GL_FALSE;
  glGetShaderiv(compile(context, stage, code)->name, GL_COMPILE_STATUS, &status);
  return status == GL_TRUE;
}

std::shared_ptr<ProgramObject> link_program(const std::shared_ptr<Context>& context, const Features& features,
                                            const detail::ProgramDescription& description, bool is_flipped) {
  if (std::ranges::any_of(description.shader.layout().overrides, &Override::is_given))
    fail(Id::target_unsupported, "OpenGL has no overrides; define a macro when loading the shader");
  auto program = std::make_shared<ProgramObject>(context);
  program->description = description;
  const GLuint name = program->name;
  for (const EntryPoint* entry : description.entries) attach_stage(*program, features, entry->stage, is_flipped);
  for (const VertexSlot::Attribute& input : description.inputs) {
    if (input.column == 0) glBindAttribLocation(name, input.location, input.name.c_str());
  }
  glLinkProgram(name);
  require_success(name, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog,
                  fmt::format("to link '{}'", description.label));

  // A program that was deleted while in use lasts only until it is replaced, so it cannot be put back.
  const Bound in_use{GL_CURRENT_PROGRAM, name,
                     [](GLuint bound) { glUseProgram(glIsProgram(bound) == GL_TRUE ? bound : 0); }};
  BindPoints points{name, description.shader.layout()};
  for (const BindGroupLayout& group : description.groups) {
    std::vector<BindPoint>& own = program->bind_points.emplace_back();
    for (const BindGroupEntry& entry : group.entries) own.push_back({entry.kind, points.assign(entry), entry.access});
  }
  for (const Binding* uniform : description.loose_uniforms)
    add_leaves(name, uniform->name, uniform->type, 0, program->loose_uniforms.emplace_back());
  points.back_unused_blocks(*program);
  program->first_instance = glGetUniformLocation(name, instance_number.uniform);
  program->base_vertex = glGetUniformLocation(name, vertex_number.uniform);
  if (description.entries.size() > 1)
    program->outputs = find_outputs(name, features, description.shader, *description.entries[1]);
  return program;
}

std::unique_ptr<Object> link_plain(const std::shared_ptr<Context>& context, const std::string& vertex,
                                   const std::string& fragment) {
  auto program = std::make_unique<Object>(context, glCreateProgram(), [](GLuint own) { glDeleteProgram(own); });
  glAttachShader(program->name, compile(context, Stage::vertex, vertex)->name);
  glAttachShader(program->name, compile(context, Stage::fragment, fragment)->name);
  glLinkProgram(program->name);
  require_success(program->name, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, "a program of tenon's own");
  return program;
}

void set_uniform(const UniformLeaf& leaf, const std::byte* bytes) {
  const void* const values = bytes + leaf.offset;
  const std::size_t rows = leaf.shape.rows - 1;
  if (leaf.shape.columns > 1) {
    const std::array setters{glUniformMatrix2fv,   glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                             glUniformMatrix3x2fv, glUniformMatrix3fv,   glUniformMatrix3x4fv,
                             glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv};
    setters[((leaf.shape.columns - 2) * 3) + rows - 1](leaf.location, leaf.count, GL_FALSE,
                                                       static_cast<const GLfloat*>(values));
  } else if (leaf.shape.component == Scalar::f32) {
    std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[rows](leaf.location, leaf.count,
                                                                             static_cast<const GLfloat*>(values));
  } else if (leaf.shape.component == Scalar::u32) {
    std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}[rows](leaf.location, leaf.count,
                                                                                 static_cast<const GLuint*>(values));
  } else {
    std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}[rows](leaf.location, leaf.count,
                                                                             static_cast<const GLint*>(values));
  }
}

}  // namespace tenon::gles
