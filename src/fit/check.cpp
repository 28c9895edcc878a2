#include <tenon/fit/check.hpp>

#include <algorithm>
#include <map>
#include <set>

#include <tenon/base/limits.hpp>
#include <tenon/emit/declarations.hpp>
#include <tenon/layout/uniform.hpp>

#include "base/report.hpp"
#include "fit/selection.hpp"
#include "fit/vertex_rules.hpp"
#include "layout/nodes.hpp"
#include "shader/interface.hpp"

namespace tenon {
namespace {

enum class Support : std::uint8_t { always, optional, never };

Support support_for(Stage stage, const Limits& limits) {
  if (stage == Stage::vertex || stage == Stage::fragment) return Support::always;
  if (stage == Stage::compute) return limits.workgroup_invocations > 0 ? Support::always : Support::never;
  const bool in_gles = limits.target == Target::gles && stage <= Stage::geometry;
  return in_gles || limits.target == Target::vulkan ? Support::optional : Support::never;
}

Support support_for(BindingKind kind, const Limits& limits, Language language) {
  const auto only_if = [](bool has) { return has ? Support::always : Support::never; };
  const Target target = limits.target;
  switch (kind) {
    case BindingKind::uniform: return Support::always;
    case BindingKind::storage: return only_if(limits.storage_buffers > 0);
    case BindingKind::storage_texture: return only_if(limits.storage_textures > 0);
    case BindingKind::push_constant: return target == Target::webgpu ? Support::optional : only_if(!is_gl(target));
    case BindingKind::loose_uniform: return only_if(is_gl(target));
    case BindingKind::combined_sampler: return only_if(target != Target::webgpu);
    case BindingKind::external_texture: return only_if(target == Target::webgpu);
    case BindingKind::input_attachment: return only_if(target == Target::vulkan);
    case BindingKind::atomic_counter: return only_if(target == Target::gles);
    case BindingKind::acceleration_structure: return is_gl(target) ? Support::never : Support::optional;
    case BindingKind::texture:
    case BindingKind::sampler:
    case BindingKind::comparison_sampler: break;
  }
  // Whatever translates WGSL for GL joins each texture to its sampler.
  return only_if(!is_gl(target) || language == Language::wgsl);
}

Support support_for(Scalar component, const Limits& limits) {
  const Target target = limits.target;
  if (byte_size(component) == 4 || (component == Scalar::f64 && limits.doubles)) return Support::always;
  const bool in_webgpu = target == Target::webgpu && byte_size(component) > 1;
  return in_webgpu || target == Target::vulkan ? Support::optional : Support::never;
}

/// A limit on how many bindings of some kinds one stage may use.
struct Quota {
  std::string_view what;
  std::uint32_t most;
  std::vector<BindingKind> kinds;
};

std::vector<Quota> quotas_of(Stage stage, const Limits& limits) {
  using enum BindingKind;
  std::uint32_t storage_buffers = limits.storage_buffers;
  if (stage == Stage::vertex) storage_buffers = std::min(storage_buffers, limits.vertex_storage_buffers);
  if (stage == Stage::fragment) storage_buffers = std::min(storage_buffers, limits.fragment_storage_buffers);
  return {{"uniform buffers", limits.uniform_buffers, {uniform}},
          {"storage buffers", storage_buffers, {storage}},
          {"sampled textures", limits.sampled_textures, {texture, combined_sampler, external_texture}},
          {"samplers", limits.samplers, {sampler, comparison_sampler, combined_sampler}},
          {"storage textures", limits.storage_textures, {storage_texture}}};
}

class ShaderCheck {
 public:
  ShaderCheck(const Shader& shader, const Limits& limits)
      : layout_(shader.layout()), language_(shader.language()), limits_(limits), target_(to_string(limits.target)) {}

  Diagnostics run(std::span<const std::string> names) && {
    const Selection selection = select_entry_points(layout_, names);
    found_ = selection.diagnostics;
    for (std::size_t i = 0; i < layout_.bindings.size(); ++i) {
      if (!selection.uses[i].stages.empty()) check_binding(layout_.bindings[i], selection.uses[i].stages);
    }
    std::map<Stage, std::vector<const EntryPoint*>> by_stage;
    for (const EntryPoint* entry : selection.entry_points) {
      check_entry_point(*entry);
      by_stage[entry->stage].push_back(entry);
    }
    by_stage.erase(Stage::compute);
    if (by_stage.size() == 2 && by_stage[Stage::vertex].size() == 1 && by_stage[Stage::fragment].size() == 1) {
      // Unless they were named, it is only likely that the two make a pipeline.
      const Severity severity = names.empty() ? Severity::warning : Severity::error;
      for (const Diagnostic& fault : check_pipeline(*by_stage[Stage::vertex][0], *by_stage[Stage::fragment][0]))
        found_.push_back(with_severity(fault, std::min(severity, fault.severity)));
    }
    return std::move(found_);
  }

 private:
  /// Returns false if the target never has it.
  bool require(Support support, const SourceSpan& source, std::string_view name, std::string_view what) {
    if (support == Support::always) return true;
    const bool never = support == Support::never;
    found_.push_back(with_severity(error(source, Id::target_unsupported, "'{}' needs {}, which {} does not {}", name,
                                         what, target_, never ? "have" : "guarantee"),
                                   never ? Severity::error : Severity::warning));
    return !never;
  }

  void at_most(std::uint64_t has, std::uint64_t most, const SourceSpan& source, std::string_view name,
               std::string_view what) {
    if (has > most)
      found_.push_back(
          error(source, Id::target_limit, "'{}' needs {} {}, and {} allows {}", name, has, what, target_, most));
  }

  void check_binding(const Binding& binding, StageSet stages) {
    const Support support = support_for(binding.kind, limits_, language_);
    if (!require(support, binding.source, binding.name, fmt::format("{} bindings", to_string(binding.kind)))) return;
    if (binding.is_grouped() && !is_gl(limits_.target)) check_number(binding);
    if (binding.count == 0U || (binding.count && limits_.target == Target::webgpu)) {
      require(is_gl(limits_.target) ? Support::never : Support::optional, binding.source, binding.name,
              binding.count == 0U ? "unbounded arrays of bindings" : "arrays of bindings");
    }
    if (binding.is_writable() && stages.contains(Stage::vertex) && !is_gl(limits_.target)) {
      const Diagnostic fault = error(binding.source, Id::vertex_writable_storage,
                                     "a vertex shader uses the writable '{}', which {} does not {}", binding.name,
                                     target_, limits_.target == Target::webgpu ? "allow" : "guarantee");
      found_.push_back(with_severity(with_note(fault, "declare it read-only"),
                                     limits_.target == Target::webgpu ? Severity::error : Severity::warning));
    }
    if (!binding.type) return;
    check_components(binding, binding.type);
    if (!binding.is_block()) return;
    std::uint64_t most = limits_.push_constant_size;
    if (binding.kind == BindingKind::uniform) most = limits_.uniform_binding_size;
    if (binding.kind == BindingKind::storage) most = limits_.storage_binding_size;
    at_most(binding.type.size(), most, binding.source, binding.name, "bytes");
    if (binding.kind == BindingKind::uniform) check_uniform(binding);
  }

  void check_number(const Binding& binding) {
    if (!binding.binding) return found_.push_back(unnumbered(binding));
    at_most(binding.group.value_or(0) + 1ULL, limits_.bind_groups, binding.source, binding.name, "bind groups");
    at_most(*binding.binding + 1ULL, limits_.bindings_per_group, binding.source, binding.name, "binding numbers");
  }

  /// Each type is visited, and each kind of component reported, once for the shader.
  void check_components(const Binding& binding, const Type& type) {
    if (type.is_numeric()) {
      const Scalar component = type.shape().component;
      if (components_.insert(component).second)
        require(support_for(component, limits_), binding.source, binding.name, to_string(component));
    } else if (visited_.insert(type.node()).second) {
      if (type.is_array()) check_components(binding, type.element());
      for (const Member& member : type.members()) {
        check_components(binding, member.type);
        if (language_ == Language::wgsl && inherits_stated_alignment(member)) warn_of_inner_alignment(binding, member);
      }
    }
  }

  void warn_of_inner_alignment(const Binding& binding, const Member& member) {
    const Diagnostic fault =
        error(binding.source, Id::target_unsupported,
              "wgpu 27 ignores the @align inside the type of '{}' when it places that member", member.name);
    found_.push_back(with_note(
        with_severity(fault, Severity::warning),
        fmt::format("write @align({}) on it too; tenon's own WebGPU backend does so for you", member.type.align())));
  }

  void check_uniform(const Binding& binding) {
    constexpr std::size_t most_notes = 10;
    if (uniform_members_ > limit::expanded_members || !uniforms_.insert(binding.type.node()).second) return;
    uniform_members_ += std::min(binding.type.node()->expanded_members, limit::expanded_members + 1);
    if (uniform_members_ > limit::expanded_members) {
      return found_.push_back(error(binding.source, Id::limit_exceeded, "the uniforms have more than {} members in all",
                                    limit::expanded_members));
    }
    Diagnostic fault =
        error(binding.source, Id::uniform_layout,
              "the uniform '{}' needs uniform_buffer_standard_layout, which not every device has", binding.name);
    fault.notes = uniform_violations({binding.name, binding.type});
    if (fault.notes.empty()) return;
    fault.notes.resize(std::min(fault.notes.size(), most_notes));
    if (language_ == Language::wgsl) fault = with_note(std::move(fault), portable_declaration(binding.type));
    found_.push_back(with_severity(std::move(fault), Severity::warning));
  }

  static std::string portable_declaration(const Type& type) {
    try {
      const Type portable = portable_uniform(type);
      std::string text = emit_wgsl(portable);
      while (text.ends_with('\n')) text.pop_back();
      return fmt::format("this form of it works everywhere: {}{}{}", portable.name(), text.empty() ? "" : "\n", text);
    } catch (const Error&) {
      return "move it to a read-only storage buffer";  // The padded type would be too large.
    }
  }

  void check_entry_point(const EntryPoint& entry) {
    const Support support = support_for(entry.stage, limits_);
    if (!require(support, entry.source, entry.name, fmt::format("{} shaders", to_string(entry.stage)))) return;
    for (const Quota& quota : quotas_of(entry.stage, limits_)) {
      std::uint64_t used = 0;
      for (const std::uint32_t index : entry.uses) {
        const Binding& binding = layout_.bindings[index];
        if (std::ranges::find(quota.kinds, binding.kind) != quota.kinds.end() &&
            support_for(binding.kind, limits_, language_) != Support::never) {
          used += std::max(binding.count.value_or(1), 1U);
        }
      }
      at_most(used, quota.most, entry.source, entry.name,
              fmt::format("{} in the {} stage", quota.what, to_string(entry.stage)));
    }
    if (entry.stage == Stage::vertex) append(found_, check_input_locations(entry, limits_));
    if (entry.stage == Stage::compute) check_workgroup(entry);
    if (entry.stage == Stage::vertex && !is_gl(limits_.target)) check_inter_stage(entry, entry.outputs);
    if (entry.stage != Stage::fragment) return;
    check_inter_stage(entry, entry.inputs);
    for (const Variable& output : entry.outputs) {
      at_most(output.location.value_or(0) + location_count(output.type), limits_.color_attachments, output.source,
              output.name.empty() ? entry.name : output.name, "colour attachments");
    }
  }

  /// GL's linker packs these and drops those that are not read, so there only the sum of their components is certain.
  [[nodiscard]] std::uint64_t locations_taken(std::span<const Variable> variables) const {
    if (is_gl(limits_.target)) {
      std::uint64_t words = 0;
      for (const Variable& variable : variables) words += variable.is_used ? variable.type.under(scalar).size() / 4 : 0;
      return round_up(words, 4) / 4;
    }
    std::uint64_t end = 0;
    for (const Variable& variable : variables)
      end = std::max(end, variable.location.value_or(0) + location_count(variable.type));
    return end;
  }

  void check_inter_stage(const EntryPoint& entry, std::span<const Variable> variables) {
    at_most(locations_taken(variables), limits_.inter_stage_variables, entry.source, entry.name,
            "locations between the vertex and fragment stages");
  }

  void check_workgroup(const EntryPoint& entry) {
    const auto [x, y, z] = entry.workgroup_size;
    const std::size_t before = found_.size();
    at_most(std::max(x, y), limits_.workgroup_side, entry.source, entry.name,
            "invocations along x or y of a workgroup");
    at_most(z, limits_.workgroup_depth, entry.source, entry.name, "invocations along z of a workgroup");
    if (found_.size() == before)
      at_most(std::uint64_t{x} * y * z, limits_.workgroup_invocations, entry.source, entry.name,
              "invocations in a workgroup");
  }

  [[nodiscard]] Diagnostics check_pipeline(const EntryPoint& vertex, const EntryPoint& fragment) const {
    Diagnostics found = check_stage_interface(vertex, fragment);
    if (is_gl(limits_.target)) return found;  // GL numbers each kind of resource apart.
    std::map<std::pair<std::uint32_t, std::uint32_t>, const Binding*> numbered;
    for (const EntryPoint* entry : {&vertex, &fragment}) {
      for (const std::uint32_t index : entry->uses) {
        const Binding& binding = layout_.bindings[index];
        if (!binding.binding) continue;
        const Binding& first =
            *numbered.try_emplace({binding.group.value_or(0), *binding.binding}, &binding).first->second;
        const bool alike = first.access == binding.access && first.texture == binding.texture;
        if (first.kind != binding.kind || (!alike && limits_.target == Target::webgpu))
          found.push_back(number_conflict(binding, first.name));
      }
    }
    return found;
  }

  const ShaderLayout& layout_;
  Language language_;
  const Limits& limits_;
  std::string_view target_;
  std::set<const detail::TypeNode*> visited_;
  std::set<const detail::TypeNode*> uniforms_;
  std::uint64_t uniform_members_ = 0;
  std::set<Scalar> components_;
  Diagnostics found_;
};

}  // namespace

Diagnostics check_shader(const Shader& shader, const Limits& limits, std::span<const std::string> entry_points) {
  return ShaderCheck{shader, limits}.run(entry_points);
}

}  // namespace tenon
