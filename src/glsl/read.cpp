#include <tenon/glsl/read.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <new>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "glsl/compiler.hpp"
#include "glsl/statements.hpp"
#include "shader/overrides.hpp"
#include "spirv/reflect.hpp"

namespace tenon {
namespace glsl {
namespace {

using Places = std::unordered_map<std::string, SourceSpan>;

/// Where each global name is first declared. A name that a macro makes is not there.
Places declared_names(const Sources& sources) {
  Places names;
  for (const auto& file : sources.files()) {
    for (const Statement& statement : read_statements(file->text())) {
      const auto declare = [&](std::string_view name) {
        if (!name.empty()) names.try_emplace(std::string{name}, preprocess::span_of(file, name));
      };
      if (statement.is_block) declare(statement.aggregate);
      std::ranges::for_each(statement.declarators, declare);
    }
  }
  return names;
}

/// glslang expands structs in full.
void check_structs(std::span<const Statement> statements, const SourceSpan& file) {
  struct Size {
    std::uint64_t members = 0;
    std::uint32_t depth = 0;
  };
  std::unordered_map<std::string_view, Size> structs;
  for (const Statement& statement : statements) {
    Size size;
    for (const Field& member : statement.members) {
      const Size inner = structs[member.type];
      size = {size.members + inner.members + 1, std::max(size.depth, inner.depth + 1)};
    }
    if (size.depth > limit::type_depth)
      fail(file, Id::limit_exceeded, "types are nested more than {} deep", limit::type_depth);
    if (size.members > limit::expanded_members) {
      fail(file, Id::limit_exceeded, "'{}' has more than {} members when its nested structs are written out",
           statement.aggregate, limit::expanded_members);
    }
    if (!statement.is_block) structs[statement.aggregate] = size;
  }
}

/// "lights[0].shadow" and "Block.member" are declared as "lights" and "Block".
std::string root_of(const std::string& name) { return name.substr(0, name.find_first_of(".[")); }

void locate(const Places& places, const std::string& name, SourceSpan& source) {
  if (const auto found = places.find(root_of(name)); found != places.end()) source = found->second;
}

/// The rules of each block, by its name. Refuses one whose offsets only a driver knows.
std::map<std::string_view, Rules> stated_rules(std::span<const Statement> statements, const Sources& sources) {
  std::map<std::string_view, Rules> rules;
  std::map<std::string_view, std::string> defaults;
  for (const Statement& statement : statements) {
    if (!statement.is_resource()) continue;
    const bool is_pushed = statement.states("push_constant");
    std::string packing = is_pushed ? "" : defaults[statement.storage];
    for (const std::string_view word : statement.layout) {
      const std::string lowered = lower_case(word);
      if (is_one_of(lowered, "shared packed std140 std430 scalar")) packing = lowered;
    }
    if (!statement.is_block && statement.declarators.empty()) defaults[statement.storage] = packing;
    if (!statement.is_block) continue;
    if (packing == "shared" || packing == "packed") {
      SourceSpan place = sources.whole();
      locate(declared_names(sources), std::string{statement.aggregate}, place);
      fail(with_note(error(place, Id::glsl_block_layout, "the block '{}' is {}, so each driver picks its own offsets",
                           statement.aggregate, packing),
                     "declare it with layout(std140)"));
    }
    const std::array likely = likely_rules(statement.storage == "uniform" && !is_pushed);
    const auto* const named = std::ranges::find(likely, packing, [](Rules each) { return to_string(each); });
    rules[statement.aggregate] = named != likely.end() ? *named : likely[0];
  }
  return rules;
}

/// glslang folds constants away, so each scalar one is copied into a variable, whose value the module keeps.
std::string constant_copies(std::span<const Statement> statements, Version version) {
  std::string text;
  std::uint32_t count = 0;
  for (const Statement& statement : statements) {
    for (const Field& constant : statement.constants) {
      const bool has_precision = is_one_of(constant.type, "int uint float");
      const bool is_scalar = has_precision || is_one_of(constant.type,
                                                        "bool double float16_t float32_t float64_t int8_t int16_t "
                                                        "int32_t int64_t uint8_t uint16_t uint32_t uint64_t");
      if (!is_scalar || constant.is_array || statement.states("constant_id") || constant.name.starts_with("GL_") ||
          constant.name.contains("__") || ++count > limit::glsl_constants)
        continue;
      text += fmt::format("\n#undef {0}\n{1}{2} {3}{0} = {0};", constant.name,
                          has_precision && version.is_es ? "highp " : "", constant.type, spirv::constant_prefix);
    }
  }
  return text;
}

/// glslang lets OpenGL's GLSL say `set = 0`, and drivers do not.
std::optional<Refusal> refuse_sets(std::span<const Statement> statements, const Sources& sources) {
  const auto found = std::ranges::find_if(statements, [](const Statement& each) { return each.states("set"); });
  if (found == statements.end()) return std::nullopt;
  SourceSpan place = sources.whole();
  locate(declared_names(sources), std::string{found->declarators.empty() ? found->aggregate : found->declarators[0]},
         place);
  return Refusal{error(place, Id::glsl_compile, "'set': only Vulkan has descriptor sets")};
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

/// With GL_EXT_buffer_reference2 a reference can be indexed. Its step is in the code, where reflection cannot see it.
void add_strides(std::span<const Statement> statements, std::vector<Binding>& pointees) {
  std::unordered_map<std::string_view, std::string_view> aligns;
  for (const Statement& statement : statements) {
    if (statement.is_block) aligns[statement.aggregate] = statement.reference_align;
  }
  for (Binding& pointee : pointees) {
    const std::string_view stated = aligns[pointee.name];
    std::uint64_t align = 0;
    std::from_chars(stated.data(), stated.data() + stated.size(), align);
    if (align == 0 || pointee.type.members().empty() || pointee.type.is_runtime_sized()) continue;
    const Member& last = pointee.type.members().back();
    const std::uint64_t stride = round_up(last.offset + last.type.size(), align);
    if (stride >= pointee.type.size()) pointee.stride = stride;
  }
}

void add_positions(const Places& places, ShaderLayout& layout) {
  const auto locate_all = [&](auto& items) {
    for (auto& item : items) locate(places, item.name, item.source);
  };
  locate_all(layout.bindings);
  locate_all(layout.pointees);
  locate_all(layout.overrides);
  locate_all(layout.constants);
  locate_all(layout.entry_points);
  locate_all(layout.entry_points[0].inputs);
  locate_all(layout.entry_points[0].outputs);
}

/// Vulkan needs a number on every binding, so a shader without them is likelier to be for OpenGL.
bool lacks_numbers(std::span<const Statement> statements) {
  return std::ranges::any_of(statements, [](const Statement& each) {
    return each.is_resource() && (each.is_block || !each.declarators.empty()) && !each.states("binding") &&
           !each.states("push_constant") && !each.states("buffer_reference");
  });
}

/// A shader as one dialect has it.
struct Reading {
  ShaderLayout layout;
  ShaderModule module;
};

std::variant<Reading, Refusal> read_as(Dialect dialect, Sources& sources, Stage stage, const GlslOptions& options,
                                       ExtensionMacros extensions) {
  Compiler compiler{sources, extensions, stage, dialect, options.defines};
  const auto preprocessed = compiler.preprocess();
  if (const auto* refusal = std::get_if<Refusal>(&preprocessed)) return *refusal;
  const auto& text = std::get<std::string>(preprocessed);
  const std::vector<Statement> statements = read_statements(text);
  preprocess::check_expanded(text, sources.whole());
  check_structs(statements, sources.whole());
  const std::map<std::string_view, Rules> rules = stated_rules(statements, sources);
  if (const auto refusal = is_gl(dialect.target()) ? refuse_sets(statements, sources) : std::nullopt) return *refusal;

  if (dialect.wants_numbers && lacks_numbers(statements)) return Refusal{{}, 0};

  const auto compiled =
      compiler.to_spirv(default_layouts(dialect.version, text), constant_copies(statements, dialect.version));
  if (const auto* refusal = std::get_if<Refusal>(&compiled)) return *refusal;
  const std::vector<OverrideValue> overrides = all_optional(options.overrides);
  ShaderLayout layout = spirv::reflect(std::get<0>(compiled), sources.whole(),
                                       {overrides, SourceLanguage::glsl, bool_members(statements)});
  layout.target = dialect.target();
  layout.source_language.reset();
  for (auto* blocks : {&layout.bindings, &layout.pointees}) {
    for (Binding& block : *blocks) {
      if (const auto stated = rules.find(block.name); stated != rules.end()) block.rules = stated->second;
    }
  }
  if (text.contains("GL_EXT_buffer_reference2")) add_strides(statements, layout.pointees);
  drop_unstated_numbers(statements, layout.bindings);
  add_positions(declared_names(sources), layout);
  auto code = std::make_shared<SourceFile>(sources[0].name(), driver_text(dialect.version, text));
  return Reading{std::move(layout), {std::move(code), stage, extensions.tested()}};
}

std::variant<Reading, Refusal> read_as(Dialect dialect, Sources& sources, Stage stage, const GlslOptions& options) {
  auto result = read_as(dialect, sources, stage, options, {options.extensions, false});
  if (std::holds_alternative<Reading>(result) || !options.extensions) return result;
  // Code for an extension that is newer than glslang cannot be read, and the author's other branch serves any driver.
  auto without = read_as(dialect, sources, stage, options, {options.extensions, true});
  return std::holds_alternative<Reading>(without) ? without : result;
}

Reading read_for_any(std::span<const Dialect> dialects, Sources& sources, Stage stage, const GlslOptions& options) {
  std::optional<Refusal> furthest;
  for (const Dialect dialect : dialects) {
    auto result = read_as(dialect, sources, stage, options);
    if (auto* reading = std::get_if<Reading>(&result)) return std::move(*reading);
    auto& refusal = std::get<Refusal>(result);
    if (!dialect.wants_numbers && (!furthest || refusal.progress > furthest->progress)) furthest = std::move(refusal);
  }
  const bool has_version = sources[0].text().contains("version");
  fail(with_note(furthest->diagnostic,
                 has_version ? "" : "with no #version line, this is read as GLSL ES 1.00 or GLSL 1.10"));
}

Reading read_for_target(Sources& sources, Stage stage, const GlslOptions& options) {
  const std::vector<Dialect> dialects = dialects_of(sources[0].text());
  if (!options.target || options.target == Target::webgpu) return read_for_any(dialects, sources, stage, options);
  const bool for_gl = is_gl(*options.target);
  auto result = read_as({for_gl ? Api::opengl : Api::vulkan, dialects[0].version}, sources, stage, options);
  if (auto* reading = std::get_if<Reading>(&result)) return std::move(*reading);
  Reading other = read_for_any(dialects, sources, stage, options);
  if (is_gl(other.layout.target) == for_gl) return other;
  const Diagnostic& refusal = std::get<Refusal>(result).diagnostic;
  fail(with_note(error(refusal.source, Id::target_unsupported, "this is {} GLSL, which {} cannot compile",
                       for_gl ? "Vulkan's" : "OpenGL's", to_string(*options.target)),
                 refusal.message));
}

/// `were_told` is true if the extensions were given at the loading, so that no device is asked.
Shader read(Sources sources, Stage stage, const GlslOptions& options, bool were_told) {
  Reading reading;
  try {
    reading = read_for_target(sources, stage, options);
  } catch (const std::bad_alloc&) {
    fail(sources.whole(), Id::limit_exceeded, "glslang ran out of memory on this shader");
  }
  require_declared(reading.layout, options.overrides);
  if (were_told) reading.module.tested_extensions.clear();
  std::vector<std::filesystem::path> files = sources.included();
  auto reader = [sources = std::move(sources), stage, options, were_told, target = reading.layout.target,
                 has_pushes =
                     std::ranges::contains(reading.layout.bindings, BindingKind::push_constant, &Binding::kind),
                 tests_extensions = !reading.module.tested_extensions.empty()](const ShaderUse& use) {
    const bool changes_api = use.target && use.target != Target::webgpu && is_gl(*use.target) != is_gl(target);
    const bool changes_extensions = tests_extensions && use.extensions && use.extensions != options.extensions;
    const bool changes_pushes = has_pushes && use.pushes_as_uniforms;
    if (!changes_api && !changes_extensions && !changes_pushes && use.overrides.empty()) return Shader{};
    GlslOptions changed = options;
    if (changes_pushes) changed.defines.emplace_back("push_constant=std140");
    changed.target = changes_api ? *use.target : target;
    if (use.extensions && !were_told) changed.extensions = use.extensions;
    changed.overrides = joined(all_optional(options.overrides), use.overrides);
    return read(sources, stage, changed, were_told);
  };
  return {Language::glsl, std::move(reading.layout), {std::move(reading.module)}, std::move(files), std::move(reader)};
}

}  // namespace
}  // namespace glsl

Shader read_glsl(std::string text, std::string name, const GlslOptions& options) {
  const std::optional<Stage> stage = options.stage ? options.stage : glsl_stage_of(name);
  const glsl::Sources sources{std::move(name), std::move(text), options.include_directories};
  try {
    if (stage) return glsl::read(sources, *stage, options, options.extensions.has_value());
    fail(with_note(error(sources.whole(), Id::shader_stage, "the name does not say which stage this GLSL is for"),
                   "end it in .vert, .frag, .comp or the like, or give the stage (--stage)"));
  } catch (const Error& refusal) {
    fail(with_note(refusal.diagnostics().front(), glsl::engine_dialect_of(sources[0].text())));
  }
}

}  // namespace tenon
