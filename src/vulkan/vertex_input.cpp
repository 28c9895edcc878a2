#include <tenon/vulkan.hpp>

#include "base/report.hpp"

namespace tenon::vulkan {
namespace {

/// For one to four components.
std::array<VkFormat, 4> formats_of(Encoding encoding) {
#define TENON_FORMATS(bits, kind)                                                                                  \
  {                                                                                                                \
    VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind, VK_FORMAT_R##bits##G##bits##B##bits##_##kind, \
        VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                                                      \
  }
  switch (encoding) {
    case Encoding::uint8: return TENON_FORMATS(8, UINT);
    case Encoding::sint8: return TENON_FORMATS(8, SINT);
    case Encoding::unorm8: return TENON_FORMATS(8, UNORM);
    case Encoding::snorm8: return TENON_FORMATS(8, SNORM);
    case Encoding::uint16: return TENON_FORMATS(16, UINT);
    case Encoding::sint16: return TENON_FORMATS(16, SINT);
    case Encoding::unorm16: return TENON_FORMATS(16, UNORM);
    case Encoding::snorm16: return TENON_FORMATS(16, SNORM);
    case Encoding::float16: return TENON_FORMATS(16, SFLOAT);
    case Encoding::uint32: return TENON_FORMATS(32, UINT);
    case Encoding::sint32: return TENON_FORMATS(32, SINT);
    case Encoding::float32: return TENON_FORMATS(32, SFLOAT);
    case Encoding::float64: return TENON_FORMATS(64, SFLOAT);
    default: return {};
  }
#undef TENON_FORMATS
}

}  // namespace

VkFormat to_native(VertexFormat format) {
  switch (format) {
    case VertexFormat::unorm8x4_bgra: return VK_FORMAT_B8G8R8A8_UNORM;
    case VertexFormat::unorm10_10_10_2: return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    case VertexFormat::snorm10_10_10_2: return VK_FORMAT_A2B10G10R10_SNORM_PACK32;
    default: return formats_of(info(format).encoding).at(info(format).components - 1);
  }
}

VkPipelineVertexInputStateCreateInfo VertexInputState::create_info() const& noexcept {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
          .pNext = nullptr,
          .flags = 0,
          .vertexBindingDescriptionCount = static_cast<std::uint32_t>(bindings.size()),
          .pVertexBindingDescriptions = bindings.data(),
          .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
          .pVertexAttributeDescriptions = attributes.data()};
}

VertexInputState vertex_input_state(const VertexInput& input) {
  VertexInputState state;
  for (const VertexSlot& slot : input.slots) {
    const auto binding = static_cast<std::uint32_t>(state.bindings.size());
    const bool per_vertex = slot.step_mode == StepMode::vertex;
    state.bindings.push_back(
        {binding, slot.stride, per_vertex ? VK_VERTEX_INPUT_RATE_VERTEX : VK_VERTEX_INPUT_RATE_INSTANCE});
    for (const VertexSlot::Attribute& attribute : slot.attributes) {
      if (is_integer(info(attribute.format).encoding) && is_float(attribute.input)) {
        fail(Id::vertex_format_type,
             "Vulkan cannot feed the float input '{}' from {}; resolve with limits_of(Target::vulkan)", attribute.name,
             to_string(attribute.format));
      }
      state.attributes.push_back({attribute.location, binding, to_native(attribute.format), attribute.offset});
    }
  }
  return state;
}

}  // namespace tenon::vulkan
