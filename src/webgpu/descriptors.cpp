#include <tenon/webgpu/descriptors.hpp>

#include "base/report.hpp"
#include "webgpu/enums.hpp"

namespace tenon::webgpu {
namespace {

WGPUShaderStage to_native(StageSet stages) {
  WGPUShaderStage bits = WGPUShaderStage_None;
  if (stages.contains(Stage::vertex)) bits |= WGPUShaderStage_Vertex;
  if (stages.contains(Stage::fragment)) bits |= WGPUShaderStage_Fragment;
  if (stages.contains(Stage::compute)) bits |= WGPUShaderStage_Compute;
  return bits;
}

WGPUBindGroupLayoutEntry to_native(const BindGroupEntry& entry) {
  using enum BindingKind;
  WGPUBindGroupLayoutEntry result{};
  result.binding = entry.binding;
  result.visibility = to_native(entry.visibility);
  if (entry.count || entry.kind == push_constant || entry.kind == loose_uniform || entry.kind >= combined_sampler ||
      (entry.kind == storage_texture && !entry.texture.format)) {
    fail(Id::target_unsupported, "'{}' is {} {}, which a WebGPU bind group cannot hold", entry.name,
         entry.count ? "an array of" : "a", to_string(entry.kind));
  }
  if (entry.kind == uniform || entry.kind == storage) {
    const auto storage_type =
        entry.access == Access::read ? WGPUBufferBindingType_ReadOnlyStorage : WGPUBufferBindingType_Storage;
    result.buffer.type = entry.kind == uniform ? WGPUBufferBindingType_Uniform : storage_type;
    result.buffer.hasDynamicOffset = entry.dynamic_offset ? 1 : 0;
    result.buffer.minBindingSize = entry.min_binding_size;
  } else if (entry.kind == texture) {
    result.texture.sampleType = webgpu::to_native(entry.texture.sample_type);
    result.texture.viewDimension = webgpu::to_native(entry.texture.dimension);
    result.texture.multisampled = entry.texture.multisampled ? 1 : 0;
  } else if (entry.kind == storage_texture) {
    result.storageTexture.access = webgpu::to_native(entry.access);
    result.storageTexture.format = webgpu::to_native(*entry.texture.format);
    result.storageTexture.viewDimension = webgpu::to_native(entry.texture.dimension);
  } else {
    const auto plain_type = entry.filtering ? WGPUSamplerBindingType_Filtering : WGPUSamplerBindingType_NonFiltering;
    result.sampler.type = entry.kind == comparison_sampler ? WGPUSamplerBindingType_Comparison : plain_type;
  }
  return result;
}

}  // namespace

WGPUTextureViewDimension to_native(TextureDimension dimension) {
  switch (dimension) {
    case TextureDimension::d1: return WGPUTextureViewDimension_1D;
    case TextureDimension::d2: return WGPUTextureViewDimension_2D;
    case TextureDimension::d2_array: return WGPUTextureViewDimension_2DArray;
    case TextureDimension::cube: return WGPUTextureViewDimension_Cube;
    case TextureDimension::cube_array: return WGPUTextureViewDimension_CubeArray;
    case TextureDimension::d3: return WGPUTextureViewDimension_3D;
    default: fail(Id::target_unsupported, "WebGPU has no {} textures", to_string(dimension));
  }
}

VertexBuffers::VertexBuffers(const VertexInput& input) {
  for (const VertexSlot& slot : input.slots) {
    std::vector<WGPUVertexAttribute>& attributes = attributes_.emplace_back();
    for (const VertexSlot::Attribute& attribute : slot.attributes) {
      WGPUVertexAttribute& next = attributes.emplace_back();
      next.format = to_native(attribute.format);
      next.offset = attribute.offset;
      next.shaderLocation = attribute.location;
    }
    WGPUVertexBufferLayout& layout = layouts_.emplace_back();
    layout.stepMode = to_native(slot.step_mode);
    layout.arrayStride = slot.stride;
    layout.attributeCount = attributes.size();
    layout.attributes = attributes.data();
  }
}

BindGroupLayouts::BindGroupLayouts(std::span<const BindGroupLayout> groups) {
  for (const BindGroupLayout& group : groups) {
    std::vector<WGPUBindGroupLayoutEntry>& entries = entries_.emplace_back();
    for (const BindGroupEntry& entry : group.entries) entries.push_back(to_native(entry));
    WGPUBindGroupLayoutDescriptor& descriptor = descriptors_.emplace_back();
    descriptor.entryCount = entries.size();
    descriptor.entries = entries.data();
  }
}

}  // namespace tenon::webgpu
