#pragma once

#include <vulkan/vulkan_core.h>

#include <tenon/fit/bind_groups.hpp>
#include <tenon/fit/vertex_input.hpp>

// Descriptors for your own Vulkan renderer. They own their arrays, and nothing here calls Vulkan.

namespace tenon::vulkan {

[[nodiscard]] VkFormat to_native(VertexFormat format);
[[nodiscard]] VkShaderStageFlags to_native(StageSet stages);

struct VertexInputState {
  std::vector<VkVertexInputBindingDescription> bindings{};
  std::vector<VkVertexInputAttributeDescription> attributes{};

  /// Points into this object.
  [[nodiscard]] VkPipelineVertexInputStateCreateInfo create_info() const& noexcept;
  VkPipelineVertexInputStateCreateInfo create_info() const&& = delete;
};

/// Binding `i` is `input.slots[i]`: bind that slot's buffer there, at its `bind_offset`.
[[nodiscard]] VertexInputState vertex_input_state(const VertexInput& input);

struct DescriptorSetLayout {
  std::vector<VkDescriptorSetLayoutBinding> bindings{};

  /// Points into this object.
  [[nodiscard]] VkDescriptorSetLayoutCreateInfo create_info() const& noexcept;
  VkDescriptorSetLayoutCreateInfo create_info() const&& = delete;
};

/// One for each group of `derive_bind_groups`. Give an unbounded array its capacity, in `count`, first.
[[nodiscard]] std::vector<DescriptorSetLayout> descriptor_set_layouts(std::span<const BindGroupLayout> groups);

/// From each stage's first member to the end of its block, lowest first. Stages with equal ranges share one.
/// With no names given, all entry points count.
[[nodiscard]] std::vector<VkPushConstantRange> push_constant_ranges(const ShaderLayout& layout,
                                                                    std::span<const std::string> entry_points = {});

}  // namespace tenon::vulkan
