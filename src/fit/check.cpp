#include <tenon/fit/check.hpp>

#include <algorithm>
#include <map>
#include <set>

#include <tenon/base/limits.hpp>
#include <tenon/emit/declarations.hpp>
#include <tenon/layout/sizes.hpp>
#include <tenon/layout/uniform.hpp>

#include "base/report.hpp"
#include "fit/features.hpp"
#include "fit/quotas.hpp"
#include "fit/vertex_rules.hpp"
#include "layout/nodes.hpp"
#include "shader/glsl_text.hpp"
#include "shader/interface.hpp"

namespace tenon {
namespace {

constexpr std::uint64_t structured_stride = 2048;

enum class Support : std::uint8_t { always, optional, never };

Support support_for(Stage stage, const Limits& limits) {
  if (stage == Stage::vertex || stage == Stage::fragment) return Support::always;
  if (stage == Stage::compute) return limits.workgroup_invocations > 0 ? Support::always : Support::never;
  const bool is_desktop = limits.target == Target::opengl || limits.target == Target::d3d12;
  if (is_desktop && stage <= Stage::geometry) return Support::always;
  const bool in_gles = limits.target == Target::gles && stage <= Stage::geometry;
  return in_gles || limits.target == Target::vulkan || limits.target == Target::d3d12 ? Support::optional
                                                                                      : Support::never;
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
    case BindingKind::atomic_counter: return only_if(is_gl(target) && target != Target::webgl2);
    case BindingKind::pointee: return only_if(target == Target::vulkan);
    case BindingKind::tensor: return target == Target::vulkan ? Support::optional : Support::never;
    case BindingKind::acceleration_structure: return is_gl(target) ? Support::never : Support::optional;
    case BindingKind::texture:
    case BindingKind::sampler:
    case BindingKind::comparison_sampler: break;
  }
  // Whatever translates WGSL for GL joins each texture to its sampler.
  return only_if(!is_gl(target) || language == Language::wgsl);
}

/// A shader that was read for the target lists the features that its components need.
Support support_for(Scalar component, const Limits& limits, Target read_for) {
  const Target target = limits.target;
  if (byte_size(component) == 4 || (component == Scalar::f64 && limits.doubles)) return Support::always;
  const bool is_listed = target == Target::vulkan || (target == Target::webgpu && component == Scalar::f16);
  if (is_listed && read_for == target) return Support::always;
  const bool in_webgpu = target == Target::webgpu && byte_size(component) > 1;
  return in_webgpu || target == Target::vulkan || (target == Target::d3d12 && byte_size(component) > 1)
             ? Support::optional
             : Support::never;
}

/// OpenGL numbers each kind of resource apart.
std::uint32_t gl_binding_points(BindingKind kind, const Limits& limits) {
  switch (kind) {
    case BindingKind::uniform: return limits.uniform_binding_points;
    case BindingKind::storage: return limits.storage_binding_points;
    case BindingKind::combined_sampler: return limits.texture_units;
    case BindingKind::storage_texture: return limits.image_units;
    default: return UINT32_MAX;
  }
}

/// GLSL of a version that the target's compiler does not take.
Diagnostics check_glsl_version(const Shader& shader, const Limits& limits) {
  if (shader.language() != Language::glsl || (limits.target != Target::webgl2 && limits.target != Target::gles))
    return {};
  const std::string& code = shader.modules()[0].code->text();
  const std::string_view line = std::string_view{code}.substr(0, code.find('\n'));
  const bool is_web = limits.target == Target::webgl2;
  if (is_glsl_es(code) && (!is_web || glsl_version_of(code) <= 300)) return {};
  return {with_severity(with_note(error(whole_file(shader.name()), Id::target_unsupported, "{} cannot compile '{}'",
                                        limits.title(), line),
                                  is_web ? "it takes '#version 300 es'"
                                         : "it takes '#version 310 es'; the target for desktop OpenGL is opengl"),
                        is_web ? Severity::error : Severity::warning)};
}

/// What the HLSL and Slang compilers write by default, and GLSL seldom has.
bool has_row_major_matrix(const Type& type, std::set<const detail::TypeNode*>& visited) {
  if (type.is_numeric()) return type.is_matrix() && type.order() == MatrixOrder::row_major;
  if (!visited.insert(node_of(type)).second) return false;
  if (type.is_array()) return has_row_major_matrix(type.element(), visited);
  return std::ranges::any_of(type.members(),
                             [&](const Member& member) { return has_row_major_matrix(member.type, visited); });
}

class ShaderCheck {
 public:
  ShaderCheck(const Shader& shader, const Limits& limits)
      : shader_(shader),
        layout_(shader.layout()),
        language_(shader.language()),
        limits_(limits),
        target_(limits.title()) {}

  Diagnostics run(std::span<const std::string> names) && {
    const Selection selection = select_entry_points(layout_, names);
    found_ = selection.diagnostics;
    if (language_ == Language::hlsl && limits_.target != Target::d3d12) {
      return {with_note(error(whole_file(shader_.name()), Id::target_unsupported,
                              "HLSL source is laid out for Direct3D, not for {}", target_),
                        "check the .spv file that it compiles to")};
    }
    found_.append_range(check_glsl_version(shader_, limits_));
    found_.append_range(check_matrix_reading(shader_));
    for (std::size_t i = 0; i < layout_.bindings.size(); ++i) {
      if (!selection.uses[i].stages.empty()) check_binding(layout_.bindings[i], selection.uses[i].stages);
    }
    for (const Binding& pointee : layout_.pointees) check_binding(pointee, {});
    found_.append_range(check_features(shader_, selection, limits_));
    std::map<Stage, std::vector<const EntryPoint*>> by_stage;
    for (const EntryPoint* entry : selection.entry_points) {
      check_entry_point(*entry);
      by_stage[entry->stage].push_back(entry);
    }
    by_stage.erase(Stage::compute);
    if (by_stage.size() == 2 && by_stage[Stage::vertex].size() == 1 && by_stage[Stage::fragment].size() == 1) {
      // Unless they were named, it is only likely that the two make a pipeline.
      const Severity severity = names.empty() ? Severity::warning : Severity::error;
      const EntryPoint& vertex = *by_stage[Stage::vertex][0];
      const EntryPoint& fragment = *by_stage[Stage::fragment][0];
      Diagnostics between = check_stage_interface(vertex, fragment, limits_.target);
      between.append_range(check_numbers(vertex, fragment));
      for (const Diagnostic& fault : between)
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
    if (binding.is_grouped()) check_number(binding);
    if ((binding.count == 0U && limits_.target != Target::d3d12) ||
        (binding.count && limits_.target == Target::webgpu)) {
      require(is_gl(limits_.target) ? Support::never : Support::optional, binding.source, binding.name,
              binding.count == 0U ? "unbounded arrays of bindings" : "arrays of bindings");
    }
    if (binding.is_writable() && stages.contains(Stage::vertex) && !is_gl(limits_.target) &&
        limits_.target != Target::d3d12) {
      const Diagnostic fault = error(binding.source, Id::vertex_writable_storage,
                                     "a vertex shader uses the writable '{}', which {} does not {}", binding.name,
                                     target_, limits_.target == Target::webgpu ? "allow" : "guarantee");
      found_.push_back(with_severity(with_note(fault, "declare it read-only"),
                                     limits_.target == Target::webgpu ? Severity::error : Severity::warning));
    }
    if (!binding.type) return;
    check_components(binding, binding.type);
    if (!binding.is_block() || binding.kind == BindingKind::pointee) return;
    std::uint64_t most = limits_.push_constant_size;
    if (binding.kind == BindingKind::uniform) most = limits_.uniform_binding_size;
    if (binding.kind == BindingKind::storage) most = limits_.storage_binding_size;
    const bool is_pushed = binding.kind == BindingKind::push_constant;
    at_most(is_pushed ? data_end(binding.type) : binding.type.size(), most, binding.source, binding.name, "bytes");
    if (binding.rules == d3d_structured)
      at_most(binding.type.stride(), structured_stride, binding.source, binding.name, "bytes in each element");
    // Vulkan and Direct3D have rules of their own, for shaders that were written for them.
    const bool has_own_rules =
        language_ != Language::wgsl && (limits_.target == Target::vulkan || limits_.target == Target::d3d12);
    if (binding.kind == BindingKind::uniform && !has_own_rules) check_uniform(binding);
  }

  void check_number(const Binding& binding) {
    if (is_gl(limits_.target)) {
      if (!binding.binding || language_ != Language::glsl) return;
      return at_most(std::uint64_t{*binding.binding} + binding.count.value_or(1),
                     gl_binding_points(binding.kind, limits_), binding.source, binding.name,
                     fmt::format("{} binding points", to_string(binding.kind)));
    }
    if (language_ == Language::hlsl) return;  // The compiler gives out the registers that are not stated.
    if (!binding.binding) return found_.push_back(unnumbered(binding));
    at_most(binding.group.value_or(0) + 1ULL, limits_.bind_groups, binding.source, binding.name, "bind groups");
    at_most(*binding.binding + 1ULL, limits_.bindings_per_group, binding.source, binding.name, "binding numbers");
  }

  /// Each type is visited, and each kind of component reported, once for the shader.
  void check_components(const Binding& binding, const Type& type) {
    if (type.is_numeric()) {
      const Scalar component = type.shape().component;
      if (components_.insert(component).second)
        require(support_for(component, limits_, layout_.target), binding.source, binding.name, to_string(component));
    } else if (visited_.insert(node_of(type)).second) {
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
    if (uniform_members_ > limit::expanded_members || !uniforms_.insert(node_of(binding.type)).second) return;
    uniform_members_ += std::min(node_of(binding.type)->expanded_members, limit::expanded_members + 1);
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
    std::vector<const Binding*> used;
    for (const std::uint32_t index : entry.uses) {
      const Binding& binding = layout_.bindings[index];
      if (support_for(binding.kind, limits_, language_) != Support::never) used.push_back(&binding);
    }
    for (const Quota& quota : quotas_of(entry.stage, used, limits_)) {
      if (quota.used <= quota.most) continue;
      at_most(quota.used, quota.most, entry.source, entry.name,
              fmt::format("{} in the {} stage", quota.what, to_string(entry.stage)));
    }
    if (entry.stage == Stage::vertex) found_.append_range(check_input_locations(entry, limits_));
    if (entry.stage == Stage::compute) check_workgroup(entry);
    found_.append_range(check_numbers(entry, entry));
    if (entry.stage == Stage::vertex && !is_gl(limits_.target)) check_inter_stage(entry, entry.outputs);
    if (entry.stage != Stage::fragment) return;
    check_inter_stage(entry, entry.inputs);
    for (const Variable& output : entry.outputs) {
      at_most(output.location.value_or(0) + location_count(output.type), limits_.color_attachments, output.source,
              output.name.empty() ? entry.name : output.name, "colour attachments");
    }
  }

  /// GL's linker and HLSL's compiler pack these, so there only the sum of their components is certain.
  [[nodiscard]] std::uint64_t locations_taken(std::span<const Variable> variables) const {
    if (is_gl(limits_.target) || language_ == Language::hlsl) {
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
    at_most(entry.workgroup_bytes, limits_.workgroup_bytes, entry.source, entry.name, "bytes of workgroup memory");
    const auto [x, y, z] = entry.workgroup_size;
    const std::size_t before = found_.size();
    at_most(std::max(x, y), limits_.workgroup_side, entry.source, entry.name,
            "invocations along x or y of a workgroup");
    at_most(z, limits_.workgroup_depth, entry.source, entry.name, "invocations along z of a workgroup");
    if (found_.size() == before)
      at_most(std::uint64_t{x} * y * z, limits_.workgroup_invocations, entry.source, entry.name,
              "invocations in a workgroup");
  }

  /// Whether what `second` uses can share its numbers with what `first` uses. They may be one entry point.
  [[nodiscard]] Diagnostics check_numbers(const EntryPoint& first, const EntryPoint& second) const {
    Diagnostics found;
    if (language_ == Language::hlsl && &first == &second) return check_registers(layout_, first.uses);
    if (is_gl(limits_.target) || language_ == Language::hlsl) return found;
    std::map<std::pair<std::uint32_t, std::uint32_t>, const Binding*> numbered;
    for (const std::uint32_t index : first.uses) {
      const Binding& binding = layout_.bindings[index];
      if (binding.binding) numbered.try_emplace({binding.group.value_or(0), *binding.binding}, &binding);
    }
    for (const std::uint32_t index : second.uses) {
      const Binding& binding = layout_.bindings[index];
      const auto other = numbered.find({binding.group.value_or(0), binding.binding.value_or(0)});
      if (!binding.binding || other == numbered.end()) continue;
      const Binding& known = *other->second;
      const bool alike = known.access == binding.access && known.texture == binding.texture;
      if (!kind_serving(known.kind, binding.kind, limits_.target) || (!alike && limits_.target == Target::webgpu))
        found.push_back(number_conflict(binding, known.name));
    }
    return found;
  }

  const Shader& shader_;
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

Diagnostics check_matrix_reading(const Shader& shader) {
  const ShaderLayout& layout = shader.layout();
  if (shader.language() != Language::spirv || layout.source_language) return {};
  std::set<const detail::TypeNode*> visited;
  for (const auto* blocks : {&layout.bindings, &layout.pointees}) {
    for (const Binding& block : *blocks) {
      if (!block.type || !has_row_major_matrix(block.type, visited)) continue;
      const Diagnostic doubt =
          error(whole_file(shader.name()), Id::shader_language,
                "the module does not say its language, so the matrices of '{}' are read as GLSL's", block.name);
      return {with_severity(
          with_note(doubt, "they are transposed if it is HLSL or Slang; say which with source_language (--source)"),
          Severity::warning)};
    }
  }
  return {};
}

Diagnostics check_shader(const Shader& shader, const Limits& limits, std::span<const std::string> entry_points) {
  try {
    const Shader as_used = shader.adapted({.target = limits.target});
    return ShaderCheck{as_used, limits}.run(entry_points);
  } catch (const Error& refusal) {
    return refusal.diagnostics();
  }
}

}  // namespace tenon
