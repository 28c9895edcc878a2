#include "spirv/reflect.hpp"

#include <algorithm>
#include <unordered_set>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "layout/nodes.hpp"
#include "spirv/resources.hpp"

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

double value_of(const spirv_cross::SPIRConstant& constant, Scalar type) {
  using enum Scalar;
  switch (type) {
    case f16: return constant.scalar_f16();
    case f32: return constant.scalar_f32();
    case f64: return constant.scalar_f64();
    case i64: return static_cast<double>(constant.scalar_i64());
    case u64: return static_cast<double>(constant.scalar_u64());
    default: return is_signed(type) ? static_cast<double>(constant.scalar_i32()) : constant.scalar();
  }
}

class Reflector {
 public:
  Reflector(std::span<const Word> words, SourceSpan file, const BoolMembers& bools)
      : outline_(outline_module(words)), module_(outline_), types_(module_, bools), file_(std::move(file)) {}

  ShaderLayout read() && {
    for (const Global& variable : outline_.globals) add_variable(variable);
    for (const std::uint32_t index : bindings_behind(outline_.compared)) {
      Binding& binding = layout_.bindings[index];
      if (binding.kind == BindingKind::sampler) binding.kind = BindingKind::comparison_sampler;
      if (binding.kind == BindingKind::texture) binding.texture.sample_type = SampleType::depth;
    }
    for (const Word id : outline_.specialization_constants) add_override(id);
    for (const auto& [id, sides] : outline_.vector_constants) {
      if (sides.size() == 3 && module_.decoration(id, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
        workgroup_size_constant_ = LocalSize{true, sides};
    }
    for (const Entry& entry : outline_.entries) add_entry_point(entry);
    return std::move(layout_);
  }

 private:
  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > limit::reachability_steps)
      fail(Id::limit_exceeded, "finding what each entry point uses takes over {} steps", limit::reachability_steps);
  }

  void add_variable(const Global& variable) {
    variables_[variable.id] = &variable;
    if (module_.get_name(variable.id).starts_with("gl_")) return;
    for (Binding& binding : bindings_of(variable, module_, types_)) {
      if (layout_.bindings.size() == limit::expanded_members)
        fail(Id::limit_exceeded, "there are more than {} bindings", limit::expanded_members);
      binding.source = file_;
      bindings_[variable.id].push_back(static_cast<std::uint32_t>(layout_.bindings.size()));
      layout_.bindings.push_back(std::move(binding));
    }
  }

  void add_override(Word id) {
    const std::optional<Word> number = module_.decoration(id, spv::DecorationSpecId);
    if (!number) return;
    const spirv_cross::SPIRConstant& constant = module_.get_constant(id);
    const Scalar type = component_of(module_.type(constant.constant_type)).value_or(Scalar::u32);
    layout_.overrides.push_back(
        {module_.name(id, fmt::format("constant{}", *number)), number, type, true, value_of(constant, type), file_});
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
      pending.insert(pending.end(), more.begin(), more.end());
    }
    return seen;
  }

  template <class Ids>
  Words bindings_among(const Ids& ids) {
    Words indices;
    for (const Word id : ids) {
      if (const auto found = bindings_.find(id); found != bindings_.end())
        indices.insert(indices.end(), found->second.begin(), found->second.end());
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
      sampled.insert(sampled.end(), function.sampled.begin(), function.sampled.end());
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

  std::array<std::uint32_t, 3> workgroup_size(const Entry& entry) const {
    const auto mode = outline_.local_sizes.find(entry.function);
    if (!workgroup_size_constant_ && mode == outline_.local_sizes.end()) return {};
    const LocalSize& stated = workgroup_size_constant_ ? *workgroup_size_constant_ : mode->second;
    std::array<std::uint32_t, 3> size{};
    std::ranges::transform(stated.values, size.begin(),
                           [&](Word side) { return stated.is_ids ? module_.value(side) : side; });
    return size;
  }

  /// An interface block is listed member by member, as "Block.member".
  void add_interface(const Global& variable, bool is_used, std::vector<Variable>& list) {
    if (module_.has_decoration(variable.id, spv::DecorationBuiltIn) || module_.get_name(variable.id).starts_with("gl_"))
      return;
    std::optional<Word> location = module_.decoration(variable.id, spv::DecorationLocation);
    const auto add = [&](std::string name, Word type_id) {
      const Type type = types_.loose(type_id);
      if (!type) fail(Id::spirv_invalid, "the input or output '{}' holds no numbers", name);
      require_walkable({name, type});
      spend(type.node()->expanded_members + 1);
      list.push_back(
          {.name = std::move(name), .location = location, .type = type, .source = file_, .is_used = is_used});
    };
    const std::string name = module_.name(variable.id, fmt::format("location{}", location.value_or(0)));
    const SPIRType& type = module_.type(variable.type);
    if (type.basetype != SPIRType::Struct || !module_.has_decoration(type.self, spv::DecorationBlock)) {
      add(name, variable.type);
      return;
    }
    const std::string block = module_.name(type.self, name);
    for (Word i = 0; i < type.member_types.size() && !block.starts_with("gl_"); ++i) {
      if (module_.has_member_decoration(type.self, i, spv::DecorationBuiltIn)) continue;
      if (const auto stated = module_.decoration(type.self, i, spv::DecorationLocation)) location = stated;
      add(block + '.' + module_.member_name(type.self, i), type.member_types[i]);
      if (location) *location += static_cast<Word>(location_count(list.back().type));
    }
  }

  void add_entry_point(const Entry& entry) {
    EntryPoint result{.name = entry.name, .stage = stage_of(entry), .source = file_};
    if ((Stage::compute | Stage::task | Stage::mesh).contains(result.stage))
      result.workgroup_size = workgroup_size(entry);
    // Before SPIR-V 1.4, a variable may be listed twice.
    std::set<const Global*> interface;
    for (const Word id : entry.interface) {
      const auto found = variables_.find(id);
      if (found == variables_.end()) fail(Id::spirv_invalid, "'{}' lists the undefined variable %{}", entry.name, id);
      interface.insert(found->second);
    }
    const std::unordered_set<Word> used = find_uses(entry, result);
    for (const Global* variable : interface) {
      if (variable->storage != spv::StorageClassInput && variable->storage != spv::StorageClassOutput) continue;
      add_interface(*variable, used.contains(variable->id),
                    variable->storage == spv::StorageClassInput ? result.inputs : result.outputs);
    }
    for (auto* list : {&result.inputs, &result.outputs})
      std::ranges::sort(*list, {}, [](const Variable& each) { return std::tie(each.location, each.name); });
    layout_.entry_points.push_back(std::move(result));
  }

  Outline outline_;
  Declarations module_;
  TypeReader types_;
  SourceSpan file_;
  ShaderLayout layout_;
  std::unordered_map<Word, const Global*> variables_;
  std::unordered_map<Word, Words> bindings_;          ///< From a variable to indices into the layout's bindings.
  std::optional<LocalSize> workgroup_size_constant_;  ///< It overrules the execution modes.
  std::uint64_t steps_ = 0;
};

}  // namespace

ShaderLayout reflect(std::span<const std::uint32_t> module, const SourceSpan& file, const BoolMembers& bools) {
  try {
    return Reflector{module, file, bools}.read();
  } catch (const spirv_cross::CompilerError& refusal) {
    fail(file, Id::spirv_invalid, "the module is invalid: {}", refusal.what());
  } catch (const Error& refusal) {
    Diagnostic located = refusal.diagnostics().front();
    located.source = file;
    fail(std::move(located));
  }
}

}  // namespace tenon::spirv
