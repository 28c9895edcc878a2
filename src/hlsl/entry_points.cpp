#include <algorithm>

#include <tenon/base/limits.hpp>

#include "hlsl/usage.hpp"
#include "shader/interface.hpp"

namespace tenon::hlsl {
namespace {

/// The first argument of that attribute, or 0. Attributes take any letter case.
Place attribute(const Tokens& tokens, const Declaration& function, std::string_view name) {
  for (Place at = function.head.attributes; at < function.head.type; ++at) {
    if (tokens[at + 1] == "(" && is_one_of(tokens[at - 1], "[ ,") && lower_case(tokens[at]) == name) return at + 2;
  }
  return 0;
}

std::optional<Stage> stage_by_attribute(const Tokens& tokens, const Declaration& function) {
  if (tokens[function.head.attributes] != "[") return std::nullopt;
  if (const Place stated = attribute(tokens, function, "shader")) {
    // In the order of Stage.
    constexpr std::array<std::string_view, stage_count> names{
        "vertex",  "hull",          "domain",       "geometry", "amplification", "mesh", "pixel",
        "compute", "raygeneration", "intersection", "anyhit",   "closesthit",    "miss", "callable"};
    const std::string quoted = lower_case(tokens[stated]);
    for (unsigned i = 0; i < stage_count; ++i) {
      if (quoted == fmt::format("\"{}\"", names[i])) return static_cast<Stage>(i);
    }
    if (quoted == "\"node\"") return Stage::compute;
    tokens.expected(stated, "a stage, such as \"pixel\"");
  }
  if (attribute(tokens, function, "patchconstantfunc") != 0) return Stage::tess_control;
  if (attribute(tokens, function, "domain") != 0) return Stage::tess_evaluation;
  if (attribute(tokens, function, "maxvertexcount") != 0) return Stage::geometry;
  if (attribute(tokens, function, "numthreads") == 0) return std::nullopt;
  if (attribute(tokens, function, "outputtopology") != 0) return Stage::mesh;
  for (Place at = function.body; at < function.end; ++at) {
    if (tokens[at] == "DispatchMesh") return Stage::task;
  }
  return Stage::compute;
}

bool has_semantic(std::span<const Variable> variables, std::string_view spaced_names) {
  return std::ranges::any_of(variables, [&](const Variable& each) {
    return is_one_of(lower_case(split_semantic(each.semantic).first), spaced_names);
  });
}

/// A function's parameters and result, member by member.
class Signature {
 public:
  Signature(Module& module, const Declaration& function) : module_(module), tokens_(module.tokens) {
    if (tokens_[function.head.type] != "void") add(function, module.meaning_of(function), {}, outputs);
    for (const Declaration& parameter : read_parameters(tokens_, function)) {
      if (lacking != 0) return;
      if (parameter.head.is_uniform && !module.meaning_of(parameter).is_object()) lacking = parameter.name;
      if (parameter.head.is_out) add(parameter, module.meaning_of(parameter), {}, outputs);
      if (parameter.head.is_in || !parameter.head.is_out) add(parameter, module.meaning_of(parameter), {}, inputs);
    }
  }

  std::vector<Variable> inputs;
  std::vector<Variable> outputs;
  Place lacking = 0;  ///< The first name that has no semantic.

  [[nodiscard]] Stage stage() const {
    const bool colors_only =
        std::ranges::all_of(outputs, [](const Variable& each) { return has_semantic({&each, 1}, "color depth"); });
    return colors_only || has_semantic(outputs, pixel_results) ? Stage::fragment : Stage::vertex;
  }

  static constexpr std::string_view pixel_results =
      "sv_target sv_depth sv_depthgreaterequal sv_depthlessequal sv_coverage";

 private:
  void add(const Declaration& declared, const Meaning& meaning, const std::string& path, std::vector<Variable>& into) {
    const Module::Step step{module_, declared.name};
    const bool names_all = declared.semantic != 0 && next_.first.empty();
    if (names_all) next_ = split_semantic(tokens_[declared.semantic]);
    const bool is_result = declared.kind == Declaration::Kind::function;
    const std::string name{tokens_[is_result ? declared.semantic : declared.name]};
    if (meaning.structure != nullptr && meaning.lengths.empty()) {
      for (const auto& [member, inner] : module_.members_of(meaning)) {
        if (lacking == 0) add(*member, inner, is_result ? "" : fmt::format("{}{}.", path, name), into);
      }
    } else if (next_.first.empty() || meaning.is_object()) {
      lacking = declared.name;
    } else if (const Type type = module_.lay_out(meaning, d3d_structured, declared.name).type) {
      into.push_back({.name = name,
                      .type = type,
                      .source = tokens_.span(declared.name),
                      .semantic = names_all ? std::string{tokens_[declared.semantic]}
                                            : fmt::format("{}{}", next_.first, next_.second),
                      .alias = path.empty() ? "" : path + name});
      next_.second += static_cast<std::uint32_t>(location_count(type));
      if (into.size() > limit::stage_variables)
        tokens_.fail(declared.name, Id::limit_exceeded, "a stage has more than {} inputs or outputs",
                     limit::stage_variables);
    }
    if (names_all) next_ = {};
  }

  Module& module_;
  const Tokens& tokens_;
  std::pair<std::string_view, std::uint32_t> next_;  ///< A semantic on a struct numbers all of its members.
};

/// Leaves out the system's values, and gives locations to what buffers feed and attachments take.
void take_variables(Signature signature, EntryPoint& entry) {
  const bool is_vertex = entry.stage == Stage::vertex;
  const auto drop_built_ins = [](std::vector<Variable>& variables, std::string_view kept) {
    std::erase_if(variables, [&](const Variable& each) {
      return lower_case(each.semantic).starts_with("sv_") && !has_semantic({&each, 1}, kept);
    });
  };
  drop_built_ins(signature.inputs, is_vertex ? "sv_position sv_target" : "sv_target");
  drop_built_ins(signature.outputs, "sv_target");
  std::uint64_t next = 0;
  for (Variable& input : signature.inputs) {
    if (is_vertex) input.location = static_cast<std::uint32_t>(std::exchange(next, next + location_count(input.type)));
  }
  for (Variable& output : signature.outputs) {
    if (!is_vertex) output.location = split_semantic(output.semantic).second;
  }
  entry.inputs = std::move(signature.inputs);
  entry.outputs = std::move(signature.outputs);
}

/// Nothing for a function that only might be an entry point, and turns out not to be.
std::optional<EntryPoint> entry_point_of(Module& module, const Declaration& function, bool is_certain,
                                         std::optional<Stage> given) {
  const Tokens& tokens = module.tokens;
  std::optional<Stage> stage = stage_by_attribute(tokens, function);
  if (!stage) stage = given;
  EntryPoint entry{.name = std::string{tokens[function.name]}};
  if (!stage || stage == Stage::vertex || stage == Stage::fragment) {
    Signature signature{module, function};
    if (is_certain && signature.lacking != 0)
      tokens.fail(signature.lacking, Id::hlsl_syntax, "'{}' needs a semantic, for the entry point '{}'",
                  tokens[signature.lacking], entry.name);
    const bool draws =
        has_semantic(signature.outputs, "sv_position") || has_semantic(signature.outputs, Signature::pixel_results);
    if (!is_certain && (signature.lacking != 0 || !draws)) return std::nullopt;
    entry.stage = stage.value_or(signature.stage());
    take_variables(std::move(signature), entry);
  } else {
    entry.stage = *stage;
  }
  entry.source = tokens.span(function.name);
  if (Place at = attribute(tokens, function, "numthreads")) {
    for (std::uint32_t& side : entry.workgroup_size) {
      side = module.evaluate_count(at, {function.scope});
      if (!is_one_of(tokens[at++], ", )")) tokens.expected(at - 1, "','");
    }
  }
  return entry;
}

/// Whether it is worth asking: only a semantic or a struct can lead to a position or a colour.
bool may_have_results(const Tokens& tokens, const Declaration& function) {
  Place type = function.head.type;
  if (function.semantic != 0 || tokens[function.head.attributes] == "[" ||
      look_up(tokens, type, *function.scope) != nullptr)
    return true;
  for (Place at = function.parameters; tokens[function.head.type] == "void" && at < function.body; ++at) {
    if (tokens[at] == "out") return true;
  }
  return false;
}

std::vector<const Declaration*> free_functions(const Outline& outline) {
  std::vector<const Declaration*> functions;
  for (const Declaration& each : outline.declarations) {
    if (each.body != 0 && (each.owner == nullptr || each.owner->kind == Declaration::Kind::buffer))
      functions.push_back(&each);
  }
  return functions;
}

}  // namespace

void add_entry_points(Module& module, const BindingIndices& indices, const GlslOptions& options, ShaderLayout& layout) {
  const Tokens& tokens = module.tokens;
  const std::vector<const Declaration*> functions = free_functions(module.outline);
  const auto is_named = [&](const Declaration* each) {
    return std::ranges::contains(options.entry_points, tokens[each->name]);
  };
  const auto named = std::ranges::count_if(functions, is_named);
  std::optional<Usage> usage;
  std::vector<EntryPoint> found;
  std::vector<const Declaration*> guessed;  // For each entry point; null where it is certain.
  for (const Declaration* function : functions) {
    const bool is_chosen = named > 0 ? is_named(function) : tokens[function->name] == "main";
    if (!is_chosen && (named > 0 || !may_have_results(tokens, *function))) continue;
    const bool is_certain = is_chosen || stage_by_attribute(tokens, *function);
    std::optional<EntryPoint> entry;
    try {
      entry = entry_point_of(module, *function, is_certain, is_chosen && named < 2 ? options.stage : std::nullopt);
    } catch (const Error&) {
      if (is_certain) throw;
    }
    if (!entry) continue;
    if (!usage) usage.emplace(module, indices);
    usage->fill(*function, *entry);
    found.push_back(*std::move(entry));
    guessed.push_back(is_certain ? nullptr : function);
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (guessed[i] == nullptr || !usage->is_called(*guessed[i])) layout.entry_points.push_back(std::move(found[i]));
  }
}

}  // namespace tenon::hlsl
