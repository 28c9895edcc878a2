#include "spirv/reflect.hpp"

#include <algorithm>
#include <unordered_set>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "layout/nodes.hpp"
#include "shader/overrides.hpp"
#include "spirv/features.hpp"
#include "spirv/read_padding.hpp"

namespace tenon::spirv {
namespace {

using spirv_cross::SPIRType;

Stage stage_of(const Entry& entry) {
  using namespace spv;
  switch (entry.model) {
    case ExecutionModelVertex: return Stage::vertex;
    case ExecutionModelTessellationControl: return Stage::tess_control;
    case ExecutionModelTessellationEvaluation: return Stage::tess_evaluation;
    case ExecutionModelGeometry: return Stage::geometry;
    case ExecutionModelFragment: return Stage::fragment;
    case ExecutionModelGLCompute: return Stage::compute;
    case ExecutionModelTaskNV:
    case ExecutionModelTaskEXT: return Stage::task;
    case ExecutionModelMeshNV:
    case ExecutionModelMeshEXT: return Stage::mesh;
    case ExecutionModelRayGenerationKHR: return Stage::ray_generation;
    case ExecutionModelIntersectionKHR: return Stage::intersection;
    case ExecutionModelAnyHitKHR: return Stage::any_hit;
    case ExecutionModelClosestHitKHR: return Stage::closest_hit;
    case ExecutionModelMissKHR: return Stage::miss;
    case ExecutionModelCallableKHR: return Stage::callable;
    default: fail(Id::shader_stage, "'{}' is an OpenCL kernel or for an unknown stage", entry.name);
  }
}

/// By the rules of a storage block, which bound what Vulkan and OpenGL take for it.
std::uint64_t workgroup_size_of(TypeReader& types, const Declarations& module, const Global& variable) {
  const Type type = module.has_type(variable.type) ? types.loose(variable.type) : Type{};
  return type ? type.under(std430).size() : 0;
}

/// Where the authors' names would be alike, the module's longer ones tell them apart.
void keep_names_apart(std::vector<Variable>& variables) {
  std::map<std::string, unsigned> counts;
  for (const Variable& variable : variables) ++counts[variable.name];
  for (Variable& variable : variables) {
    if (counts[variable.name] > 1 && !variable.alias.empty()) variable.name = std::exchange(variable.alias, {});
  }
}

class Reflector {
 public:
  Reflector(std::span<const Word> words, SourceSpan file, const ReflectOptions& options)
      : words_(words), whole_(words, options), file_(std::move(file)) {}

  ShaderLayout read() && {
    layout_.target = Target::vulkan;
    layout_.source_language = whole_.language;
    layout_.features = features_for(outline_.capabilities);
    layout_.overrides = outline_.constants.overrides();
    layout_.constants = outline_.constants.named();
    for (const Global& variable : outline_.globals) add_variable(variable);
    layout_.pointees = pointees_of(whole_);
    finish_blocks();
    for (const std::uint32_t index : bindings_behind(outline_.compared)) {
      Binding& binding = layout_.bindings[index];
      if (binding.kind == BindingKind::sampler) binding.kind = BindingKind::comparison_sampler;
      if (binding.kind == BindingKind::texture) binding.texture.sample_type = SampleType::depth;
    }
    for (const Word id : outline_.composites) {
      const std::span<const Word> sides = outline_.constants.parts(id);
      if (sides.size() == 3 && module_.decoration(id, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
        workgroup_size_constant_ = LocalSize{true, {sides.begin(), sides.end()}};
    }
    StageSet stages;
    for (const Entry& entry : outline_.entries) stages |= add_entry_point(entry).stage;
    for (Override& constant : layout_.overrides) {
      constant.stages = stages;
      constant.source = file_;
    }
    // glslang names a constant that it works out from specialisation constants, so that one is found twice.
    std::set<std::string> names;
    std::erase_if(layout_.constants, [&](const Constant& each) { return !names.insert(each.name).second; });
    for (Constant& constant : layout_.constants) constant.source = file_;
    return std::move(layout_);
  }

 private:
  void finish_blocks() {
    ReadPadding read_padding = find_read_padding(words_, whole_);
    for (auto* blocks : {&layout_.bindings, &layout_.pointees}) {
      for (Binding& block : *blocks) {
        block.source = file_;
        read_padding.mark(block.type);
      }
    }
  }

  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > limit::reachability_steps)
      fail(Id::limit_exceeded, "finding what each entry point uses takes over {} steps", limit::reachability_steps);
  }

  void add_variable(const Global& variable) {
    variables_[variable.id] = &variable;
    const std::string& name = module_.get_name(variable.id);
    if (name.starts_with(constant_prefix)) return add_constant(name.substr(constant_prefix.size()), variable);
    if (name.starts_with("gl_")) return;
    for (Binding& binding : bindings_of(variable, whole_)) {
      if (layout_.bindings.size() == limit::expanded_members)
        fail(Id::limit_exceeded, "there are more than {} bindings", limit::expanded_members);
      bindings_[variable.id].push_back(static_cast<std::uint32_t>(layout_.bindings.size()));
      layout_.bindings.push_back(std::move(binding));
    }
  }

  void add_constant(std::string name, const Global& variable) {
    const auto stored = outline_.origins.find(variable.id);
    const Number* number =
        outline_.constants.find(stored != outline_.origins.end() ? stored->second.front() : variable.initializer);
    if (number != nullptr) layout_.constants.push_back({std::move(name), number->type, number->value()});
  }

  /// Visits each ID once. `next` gives the IDs that one leads to.
  template <class Next>
  std::unordered_set<Word> reach(Words pending, const Next& next) {
    std::unordered_set<Word> seen;
    while (!pending.empty()) {
      const Word id = pending.back();
      pending.pop_back();
      spend(1);
      if (!seen.insert(id).second) continue;
      const std::span<const Word> more = next(id);
      pending.append_range(more);
    }
    return seen;
  }

  template <class Ids>
  Words bindings_among(const Ids& ids) {
    Words indices;
    for (const Word id : ids) {
      if (const auto found = bindings_.find(id); found != bindings_.end()) indices.append_range(found->second);
    }
    spend(indices.size());
    std::ranges::sort(indices);
    return indices;
  }

  Words bindings_behind(const Words& values) {
    return bindings_among(reach(values, [&](Word id) {
      const auto found = outline_.origins.find(id);
      return found == outline_.origins.end() ? std::span<const Word>{} : found->second;
    }));
  }

  /// Returns the variables that the entry point uses.
  std::unordered_set<Word> find_uses(const Entry& entry, EntryPoint& result) {
    std::unordered_set<Word> used;
    Words sampled;
    for (const Word id :
         reach({entry.function}, [&](Word caller) { return std::span{outline_.functions.at(caller).callees}; })) {
      const Function& function = outline_.functions.at(id);
      spend(function.pointers.size());
      for (const Word pointer : function.pointers) {
        if (variables_.contains(pointer)) used.insert(pointer);
      }
      sampled.append_range(function.sampled);
    }
    result.uses = bindings_among(used);
    for (const std::uint32_t index : bindings_behind(sampled)) {
      const BindingKind kind = layout_.bindings[index].kind;
      if ((kind == BindingKind::texture || kind == BindingKind::combined_sampler) &&
          std::ranges::binary_search(result.uses, index)) {
        result.samples.push_back(index);
      }
    }
    return used;
  }

  void add_workgroup(const Entry& entry, const std::unordered_set<Word>& used, EntryPoint& result) {
    std::uint64_t aliased = 0;  // Blocks in workgroup memory all lie at its start.
    for (const Word id : used) {
      const Global& variable = *variables_.at(id);
      if (variable.storage != spv::StorageClassWorkgroup) continue;
      const std::uint64_t size = workgroup_size_of(types_, module_, variable);
      const bool is_block = size > 0 && module_.has_decoration(variable.type, spv::DecorationBlock);
      aliased = std::max(aliased, is_block ? size : 0);
      result.workgroup_bytes += is_block ? 0 : size;
    }
    result.workgroup_bytes += aliased;
    const auto mode = outline_.local_sizes.find(entry.function);
    if (!workgroup_size_constant_ && mode == outline_.local_sizes.end()) return;
    const LocalSize& stated = workgroup_size_constant_ ? *workgroup_size_constant_ : mode->second;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Word side = stated.values[axis];
      result.workgroup_size.at(axis) = stated.is_ids ? module_.value(side) : side;
      if (stated.is_ids) result.workgroup_size_ids.at(axis) = outline_.constants.spec_id(side);
    }
  }

  /// An interface block is listed member by member, as "Block.member".
  void add_interface(const Entry& entry, const Global& variable, bool is_used, std::vector<Variable>& list) {
    if (module_.has_decoration(variable.id, spv::DecorationBuiltIn) || module_.get_name(variable.id).starts_with("gl_"))
      return;
    std::optional<Word> location = module_.decoration(variable.id, spv::DecorationLocation);
    const auto add = [&](std::string name, Word type_id, std::optional<Word> component) {
      const Type type = types_.loose(type_id);
      if (!type) fail(Id::spirv_invalid, "the input or output '{}' holds no numbers", name);
      require_walkable({name, type});
      spend(node_of(type)->expanded_members + 1);
      list.push_back({.name = std::move(name),
                      .location = location,
                      .type = type,
                      .source = file_,
                      .is_used = is_used,
                      .component = component.value_or(0)});
      whole_.view.name_interface(variable.id, entry.name, list.back());
    };
    const std::string name = module_.name(variable.id, fmt::format("location{}", location.value_or(0)));
    const SPIRType& type = module_.type(variable.type);
    if (type.basetype != SPIRType::Struct || !module_.has_decoration(type.self, spv::DecorationBlock)) {
      add(name, variable.type, module_.decoration(variable.id, spv::DecorationComponent));
      return;
    }
    const std::string block = module_.name(type.self, name);
    for (Word i = 0; i < type.member_types.size() && !block.starts_with("gl_"); ++i) {
      if (module_.has_member_decoration(type.self, i, spv::DecorationBuiltIn)) continue;
      if (const auto stated = module_.decoration(type.self, i, spv::DecorationLocation)) location = stated;
      add(block + '.' + whole_.view.member_name(type.self, i), type.member_types[i],
          module_.decoration(type.self, i, spv::DecorationComponent));
      if (location) *location += static_cast<Word>(location_count(list.back().type));
    }
  }

  const EntryPoint& add_entry_point(const Entry& entry) {
    EntryPoint result{.name = entry.name, .stage = stage_of(entry), .source = file_};
    // Before SPIR-V 1.4, a variable may be listed twice.
    std::set<const Global*> interface;
    for (const Word id : entry.interface) {
      const auto found = variables_.find(id);
      if (found == variables_.end()) fail(Id::spirv_invalid, "'{}' lists the undefined variable %{}", entry.name, id);
      interface.insert(found->second);
    }
    const std::unordered_set<Word> used = find_uses(entry, result);
    if ((Stage::compute | Stage::task | Stage::mesh).contains(result.stage)) add_workgroup(entry, used, result);
    for (const Global* variable : interface) {
      if (variable->storage != spv::StorageClassInput && variable->storage != spv::StorageClassOutput) continue;
      add_interface(entry, *variable, used.contains(variable->id),
                    variable->storage == spv::StorageClassInput ? result.inputs : result.outputs);
    }
    for (auto* list : {&result.inputs, &result.outputs}) {
      keep_names_apart(*list);
      std::ranges::sort(*list, {},
                        [](const Variable& each) { return std::tie(each.location, each.component, each.name); });
    }
    return layout_.entry_points.emplace_back(std::move(result));
  }

  std::span<const Word> words_;
  Module whole_;
  const Outline& outline_ = whole_.outline;
  const Declarations& module_ = whole_.declarations;
  TypeReader& types_ = whole_.types;
  SourceSpan file_;
  ShaderLayout layout_;
  std::unordered_map<Word, const Global*> variables_;
  std::unordered_map<Word, Words> bindings_;          ///< From a variable to indices into the layout's bindings.
  std::optional<LocalSize> workgroup_size_constant_;  ///< It overrules the execution modes.
  std::uint64_t steps_ = 0;
};

}  // namespace

ShaderLayout reflect(std::span<const std::uint32_t> module, const SourceSpan& file, const ReflectOptions& options) {
  try {
    ShaderLayout layout = Reflector{module, file, options}.read();
    require_declared(layout, options.overrides);
    return layout;
  } catch (const spirv_cross::CompilerError& refusal) {
    fail(file, Id::spirv_invalid, "the module is invalid: {}", refusal.what());
  } catch (const Error& refusal) {
    Diagnostic located = refusal.diagnostics().front();
    located.source = file;
    fail(std::move(located));
  }
}

}  // namespace tenon::spirv
