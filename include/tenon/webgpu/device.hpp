#pragma once

#include <tenon/gpu/model.hpp>
#include <tenon/gpu/surface.hpp>
#include <tenon/webgpu/descriptors.hpp>

namespace tenon::webgpu {

struct OpenOptions {
  std::string adapter{};  ///< Part of its name, in any letter case. By default, the fastest.
};

/// A device with all that its adapter allows.
[[nodiscard]] Device open(const OpenOptions& options = {});
/// The same for a browser, which cannot wait. Elsewhere it is ready at once.
[[nodiscard]] Pending<Device> open_later(const OpenOptions& options = {});
[[nodiscard]] std::vector<DeviceInfo> adapters();

// Whatever takes a native handle adds a reference of its own. Do not destroy or map the object while tenon uses it.

/// Only wgpu-native can do without the instance.
[[nodiscard]] Device adopt(WGPUDevice device, WGPUInstance instance = nullptr);

/// A render pass that you end and submit, between `Device::flush` and `Device::end_frame`.
[[nodiscard]] Pass wrap_pass(const Device& device, WGPURenderPassEncoder pass, RenderTargetFormat format,
                             Sharing sharing = Sharing::interleaved);
[[nodiscard]] Buffer wrap_buffer(const Device& device, WGPUBuffer buffer);
[[nodiscard]] Texture wrap_texture(const Device& device, WGPUTexture texture,
                                   TextureDimension dimension = TextureDimension::d2);
/// The options say whether it filters and whether it compares.
[[nodiscard]] Sampler wrap_sampler(const Device& device, WGPUSampler sampler, const SamplerOptions& options);

// These are borrowed from the object.
[[nodiscard]] WGPUDevice native(const Device& device);
[[nodiscard]] WGPUBuffer native(const Buffer& buffer);
[[nodiscard]] WGPUTexture native(const Texture& texture);
[[nodiscard]] WGPUSampler native(const Sampler& sampler);

}  // namespace tenon::webgpu
