#include "fit/features.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <tenon/layout/compare.hpp>
#include <tenon/layout/sizes.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"

namespace tenon {
namespace {

/// Vulkan's rules for the offsets and strides in a block, without `scalarBlockLayout`.
class VulkanLayout {
 public:
  /// Uniform buffers have the extended alignment, unless `uniformBufferStandardLayout` is on.
  explicit VulkanLayout(bool is_extended) : least_aggregate_align_(is_extended ? 16 : 1) {}

  /// The type's alignment. Nothing if it breaks a rule.
  std::optional<std::uint64_t> align_of(const Type& type) {
    if (const auto known = known_.find(node_of(type)); known != known_.end()) return known->second;
    const std::optional<std::uint64_t> align = type.is_struct() ? of_struct(type) : of_other(type);
    return known_[node_of(type)] = align;
  }

 private:
  std::optional<std::uint64_t> of_other(const Type& type) {
    std::optional<std::uint64_t> align;
    std::uint64_t stride = 0;
    if (type.is_array()) {
      align = align_of(type.element());
      stride = type.stride();
    } else {
      align = std::bit_ceil(lines_of(type).length) * byte_size(type.shape().component);
      if (!type.is_matrix()) return align;
      stride = std::max(type.shape().column_step, type.shape().row_step);
    }
    if (!align || stride % std::max(*align, least_aggregate_align_) != 0) return std::nullopt;
    return std::max(*align, least_aggregate_align_);
  }

  std::optional<std::uint64_t> of_struct(const Type& type) {
    std::uint64_t most = least_aggregate_align_;
    std::uint64_t free = 0;
    for (const Member* member : members_by_offset(type)) {
      const std::optional<std::uint64_t> align = align_of(member->type);
      if (!align || member->offset < free) return std::nullopt;
      most = std::max(most, *align);
      const std::uint64_t end = member->offset + data_end(member->type);
      if (member->type.is_numeric() && !member->type.is_matrix()) {
        // A vector may start at any whole component, but not straddle a multiple of 16.
        if (member->offset % 16 != 0 && member->offset / 16 != (end - 1) / 16) return std::nullopt;
      } else {
        if (member->offset % *align != 0) return std::nullopt;
        free = round_up(end, *align);
      }
    }
    return most;
  }

  std::uint64_t least_aggregate_align_;
  std::map<const detail::TypeNode*, std::optional<std::uint64_t>> known_;
};

/// What WebGPU needs for a storage texture. Empty if nothing.
std::string_view feature_for(TextureFormat format, Access access) {
  const std::string_view name = to_string(format);
  if (access == Access::read_write) return name.starts_with("r32") ? "" : "texture-formats-tier2";
  if (format == TextureFormat::bgra8unorm) return "bgra8unorm-storage";
  const bool is_core =
      name.starts_with("rgba8") || name.contains("32") || is_one_of(name, "rgba16uint rgba16sint rgba16float");
  return is_core ? "" : "texture-formats-tier1";
}

class FeatureCheck {
 public:
  FeatureCheck(const Shader& shader, const Limits& limits) : shader_(shader), limits_(limits) {}

  Diagnostics run(const Selection& selection) && {
    const ShaderLayout& layout = shader_.layout();
    for (std::size_t i = 0; i < layout.bindings.size(); ++i) {
      if (!selection.uses[i].stages.empty()) check(layout.bindings[i], selection.uses[i].stages);
    }
    for (const Binding& pointee : layout.pointees) check(pointee, {});
    if (layout.target == limits_.target) {
      for (const std::string& feature : layout.features) need(feature, whole_file(shader_.name()), "the shader");
    }
    return std::move(found_);
  }

 private:
  /// Each feature is named once.
  void need(std::string_view feature, const SourceSpan& source, std::string_view who, Id id = Id::target_unsupported) {
    if (feature.empty() || std::ranges::contains(limits_.features, feature) || !named_.insert(feature).second) return;
    found_.push_back(with_severity(
        error(source, id, "{} needs the feature {}, which {} does not guarantee", who, feature, limits_.title()),
        Severity::warning));
  }

  void check(const Binding& binding, StageSet stages) {
    const std::string who = fmt::format("'{}'", binding.name);
    if (limits_.target == Target::webgpu && binding.kind == BindingKind::storage_texture && binding.texture.format)
      need(feature_for(*binding.texture.format, binding.access), binding.source, who);
    if (limits_.target != Target::vulkan) return;
    if (binding.is_writable() && stages.contains(Stage::fragment))
      need("fragmentStoresAndAtomics", binding.source, "the writable " + who + " of a fragment shader");
    if (!binding.is_block() || shader_.language() == Language::wgsl) return;
    const bool is_uniform = binding.kind == BindingKind::uniform;
    const bool says_scalar = shader_.language() == Language::glsl && binding.rules == scalar &&
                             matching_rules(binding.type, is_uniform) == scalar;
    if (says_scalar || !base_.align_of(binding.type) || binding.stride % *base_.align_of(binding.type) != 0) {
      need("scalarBlockLayout", binding.source, who);
    } else if (is_uniform && !extended_.align_of(binding.type)) {
      need("uniformBufferStandardLayout", binding.source, who, Id::uniform_layout);
    }
  }

  const Shader& shader_;
  const Limits& limits_;
  VulkanLayout base_{false};
  VulkanLayout extended_{true};
  std::set<std::string_view> named_;
  Diagnostics found_;
};

}  // namespace

Diagnostics check_features(const Shader& shader, const Selection& selection, const Limits& limits) {
  return FeatureCheck{shader, limits}.run(selection);
}

}  // namespace tenon
