#include <algorithm>
#include <map>

#include <tenon/layout/sizes.hpp>
#include <tenon/vulkan.hpp>

#include "base/report.hpp"
#include "fit/selection.hpp"

namespace tenon::vulkan {
namespace {

VkDescriptorType descriptor_type(const BindGroupEntry& entry) {
  const bool texels = entry.texture.dimension == TextureDimension::buffer;
  switch (entry.kind) {
    case BindingKind::uniform:
      return entry.dynamic_offset ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case BindingKind::storage:
      return entry.dynamic_offset ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case BindingKind::texture:
      return texels ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case BindingKind::combined_sampler:
      return texels ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case BindingKind::storage_texture:
      return texels ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case BindingKind::sampler:
    case BindingKind::comparison_sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case BindingKind::input_attachment: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case BindingKind::acceleration_structure: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default:
      fail(Id::target_unsupported, "Vulkan has no descriptor for the {} '{}'", to_string(entry.kind), entry.name);
  }
}

/// The bytes of push constants that one stage declares.
struct Reach {
  std::uint64_t start = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t data_end = 0;
  std::uint64_t padded_end = 0;

  void cover(const Type& type) {
    const std::span members = type.members();
    start = std::min(start, members.empty() ? 0 : std::ranges::min(members, {}, &Member::offset).offset / 4 * 4);
    data_end = std::max(data_end, round_up(tenon::data_end(type), 4));
    padded_end = std::max(padded_end, round_up(type.size(), 4));
  }
};

}  // namespace

VkShaderStageFlags to_native(StageSet stages) {
  static constexpr std::array<VkShaderStageFlagBits, stage_count> bits{VK_SHADER_STAGE_VERTEX_BIT,
                                                                       VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                                                       VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                                                       VK_SHADER_STAGE_GEOMETRY_BIT,
                                                                       VK_SHADER_STAGE_TASK_BIT_NV,
                                                                       VK_SHADER_STAGE_MESH_BIT_NV,
                                                                       VK_SHADER_STAGE_FRAGMENT_BIT,
                                                                       VK_SHADER_STAGE_COMPUTE_BIT,
                                                                       VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                                                                       VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
                                                                       VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
                                                                       VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
                                                                       VK_SHADER_STAGE_MISS_BIT_KHR,
                                                                       VK_SHADER_STAGE_CALLABLE_BIT_KHR};
  VkShaderStageFlags flags = 0;
  for (const Stage stage : stages.list()) flags |= bits.at(static_cast<std::size_t>(stage));
  return flags;
}

VkDescriptorSetLayoutCreateInfo DescriptorSetLayout::create_info() const& noexcept {
  return {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
          .pNext = nullptr,
          .flags = 0,
          .bindingCount = static_cast<std::uint32_t>(bindings.size()),
          .pBindings = bindings.data()};
}

std::vector<DescriptorSetLayout> descriptor_set_layouts(std::span<const BindGroupLayout> groups) {
  std::vector<DescriptorSetLayout> sets;
  for (const BindGroupLayout& group : groups) {
    DescriptorSetLayout& set = sets.emplace_back();
    for (const BindGroupEntry& entry : group.entries) {
      if (entry.count == 0U && !entry.visibility.empty())
        fail(Id::invalid_argument, "'{}' is an unbounded array; set its entry's count to the capacity", entry.name);
      set.bindings.push_back(
          {entry.binding, descriptor_type(entry), entry.count.value_or(1), to_native(entry.visibility), nullptr});
    }
  }
  return sets;
}

std::vector<VkPushConstantRange> push_constant_ranges(const ShaderLayout& layout,
                                                      std::span<const std::string> entry_points) {
  const Selection selection = select_entry_points(layout, entry_points);
  throw_if_errors(selection.diagnostics);
  std::map<Stage, Reach> reaches;  // Vulkan allows a stage in one range only.
  for (std::size_t i = 0; i < layout.bindings.size(); ++i) {
    if (layout.bindings[i].kind != BindingKind::push_constant) continue;
    for (const Stage stage : selection.uses[i].stages.list()) reaches[stage].cover(layout.bindings[i].type);
  }
  std::map<std::pair<std::uint64_t, std::uint64_t>, StageSet> shared;
  for (const auto& [stage, reach] : reaches) {
    // Trailing padding gives way to another stage's members.
    std::uint64_t end = reach.padded_end;
    for (const auto& other : reaches) {
      if (other.second.start >= reach.data_end) end = std::min(end, other.second.start);
    }
    if (end > reach.start) shared[{reach.start, end - reach.start}] |= stage;
  }
  std::vector<VkPushConstantRange> ranges;
  ranges.reserve(shared.size());
  for (const auto& [range, stages] : shared)
    ranges.push_back(
        {to_native(stages), static_cast<std::uint32_t>(range.first), static_cast<std::uint32_t>(range.second)});
  return ranges;
}

}  // namespace tenon::vulkan
