#include <tenon/glsl/read.hpp>

#include <algorithm>
#include <new>

#include "base/report.hpp"
#include "base/text.hpp"
#include "glsl/compiler.hpp"
#include "spirv/reflect.hpp"

namespace tenon {
namespace glsl {
namespace {

using Places = std::unordered_map<std::string, SourceSpan>;

/// "lights[0].shadow" and "Block.member" are declared as "lights" and "Block".
std::string root_of(const std::string& name) { return name.substr(0, name.find_first_of(".[")); }

void locate(const Places& places, const std::string& name, SourceSpan& source) {
  if (const auto found = places.find(root_of(name)); found != places.end()) source = found->second;
}

void require_known_layouts(std::span<const Statement> statements, const Sources& sources) {
  std::map<std::string_view, std::string> defaults;
  for (const Statement& statement : statements) {
    if (!statement.is_resource()) continue;
    std::string packing = defaults[statement.storage];
    for (const std::string_view word : statement.layout) {
      const std::string lowered = lower_case(word);
      if (is_one_of(lowered, "shared packed std140 std430 scalar")) packing = lowered;
    }
    if (!statement.is_block && statement.declarators.empty()) defaults[statement.storage] = packing;
    if (!statement.is_block || (packing != "shared" && packing != "packed")) continue;
    SourceSpan place = sources.whole();
    locate(sources.declared_names(), std::string{statement.aggregate}, place);
    fail(with_note(error(place, Id::glsl_block_layout, "the block '{}' is {}, so each driver picks its own offsets",
                         statement.aggregate, packing),
                   "declare it with layout(std140)"));
  }
}

spirv::BoolMembers bool_members(std::span<const Statement> statements) {
  spirv::BoolMembers members;
  for (const Statement& statement : statements) {
    for (const Field& member : statement.members) {
      if (is_one_of(member.type, "bool bvec2 bvec3 bvec4")) members.emplace(statement.aggregate, member.name);
    }
  }
  return members;
}

/// glslang writes 0 for a set or a binding that the source leaves out.
void drop_unstated_numbers(std::span<const Statement> statements, std::vector<Binding>& bindings) {
  std::unordered_map<std::string_view, const Statement*> declared;
  for (const Statement& statement : statements) {
    if (!statement.is_resource()) continue;
    if (statement.is_block) declared[statement.aggregate] = &statement;
    for (const std::string_view name : statement.declarators) declared[name] = &statement;
  }
  for (Binding& binding : bindings) {
    const auto found = declared.find(binding.alias.empty() ? root_of(binding.name) : binding.alias);
    if (found != declared.end() && found->second->states("binding")) continue;
    binding.binding.reset();
    if (found == declared.end() || !found->second->states("set")) binding.group.reset();
  }
}

void add_positions(const Places& places, ShaderLayout& layout) {
  const auto locate_all = [&](auto& items) {
    for (auto& item : items) locate(places, item.name, item.source);
  };
  locate_all(layout.bindings);
  locate_all(layout.overrides);
  locate_all(layout.entry_points);
  locate_all(layout.entry_points[0].inputs);
  locate_all(layout.entry_points[0].outputs);
}

std::variant<Shader, Refusal> read_as(Dialect dialect, Sources& sources, Stage stage, const GlslOptions& options) {
  Compiler compiler{sources, stage, dialect, options.defines};
  const auto preprocessed = compiler.preprocess();
  if (const auto* refusal = std::get_if<Refusal>(&preprocessed)) return *refusal;
  const auto& text = std::get<std::string>(preprocessed);
  const std::vector<Statement> statements = read_statements(text);
  check_expanded(text, statements, sources.whole());
  require_known_layouts(statements, sources);

  const auto compiled = compiler.to_spirv(default_layouts(dialect.version, text));
  if (const auto* refusal = std::get_if<Refusal>(&compiled)) return *refusal;
  ShaderLayout layout = spirv::reflect(std::get<0>(compiled), sources.whole(), bool_members(statements));
  drop_unstated_numbers(statements, layout.bindings);
  add_positions(sources.declared_names(), layout);
  auto code = std::make_shared<SourceFile>(sources[0].name(), driver_text(dialect.version, text));
  return Shader{Language::glsl, std::move(layout), {{std::move(code), stage}}, sources.included()};
}

Shader read(Sources& sources, Stage stage, const GlslOptions& options) {
  std::optional<Refusal> furthest;
  for (const Dialect dialect : dialects_of(sources[0].text())) {
    auto result = read_as(dialect, sources, stage, options);
    if (auto* shader = std::get_if<Shader>(&result)) return std::move(*shader);
    auto& refusal = std::get<Refusal>(result);
    if (!furthest || refusal.progress > furthest->progress) furthest = std::move(refusal);
  }
  const bool has_version = sources[0].text().find("version") != std::string::npos;
  fail(with_note(furthest->diagnostic,
                 has_version ? "" : "with no #version line, this is read as GLSL ES 1.00 or GLSL 1.10"));
}

}  // namespace
}  // namespace glsl

Shader read_glsl(std::string text, std::string name, const GlslOptions& options) {
  const std::optional<Stage> stage = options.stage ? options.stage : glsl_stage_of(name);
  if (!stage) {
    fail(with_note(error(whole_file(name), Id::shader_stage, "the name does not say which stage this GLSL is for"),
                   "end it in .vert, .frag, .comp or the like, or give the stage (--stage)"));
  }
  glsl::Sources sources{std::move(name), std::move(text), options.include_directories};
  try {
    return glsl::read(sources, *stage, options);
  } catch (const std::bad_alloc&) {
    fail(sources.whole(), Id::limit_exceeded, "glslang ran out of memory on this shader");
  }
}

}  // namespace tenon
