#pragma once

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#include <tenon/fit/bind_groups.hpp>
#include <tenon/fit/vertex_input.hpp>

// Native descriptors for a renderer of your own. They need no device, and point into the object that made them.

namespace tenon::webgpu {

/// Each throws for what this webgpu.h, or wgpu-native, lacks.
[[nodiscard]] WGPUVertexFormat to_native(VertexFormat format);
[[nodiscard]] WGPUTextureFormat to_native(TextureFormat format);
[[nodiscard]] TextureFormat from_native(WGPUTextureFormat format);

/// For `WGPUVertexState::buffers`, one for each slot.
class VertexBuffers {
 public:
  explicit VertexBuffers(const VertexInput& input);
  VertexBuffers(VertexBuffers&&) noexcept = default;
  VertexBuffers& operator=(VertexBuffers&&) noexcept = default;

  [[nodiscard]] std::span<const WGPUVertexBufferLayout> layouts() const noexcept { return layouts_; }

 private:
  std::vector<std::vector<WGPUVertexAttribute>> attributes_;
  std::vector<WGPUVertexBufferLayout> layouts_;
};

/// For `wgpuDeviceCreateBindGroupLayout`, one for each group.
class BindGroupLayouts {
 public:
  explicit BindGroupLayouts(std::span<const BindGroupLayout> groups);
  BindGroupLayouts(BindGroupLayouts&&) noexcept = default;
  BindGroupLayouts& operator=(BindGroupLayouts&&) noexcept = default;

  [[nodiscard]] std::span<const WGPUBindGroupLayoutDescriptor> descriptors() const noexcept { return descriptors_; }

 private:
  std::vector<std::vector<WGPUBindGroupLayoutEntry>> entries_;
  std::vector<WGPUBindGroupLayoutDescriptor> descriptors_;
};

}  // namespace tenon::webgpu
