#include "base/report.hpp"
#include "gpu/pass_state.hpp"
#include "webgpu/backend.hpp"

// Native handles in and out.

namespace tenon::webgpu {
namespace {

WebGpuBackend& backend_of(const detail::DeviceState& device) {
  auto* const backend = dynamic_cast<WebGpuBackend*>(&device.backend());
  if (backend == nullptr) fail(Id::device_mismatch, "the device is not a WebGPU one");
  return *backend;
}

template <class Handle>
Owned<Handle> retain(Handle handle, void (*add_reference)(Handle)) {
  if (handle == nullptr) fail(Id::invalid_argument, "the WebGPU handle is null");
  add_reference(handle);
  return own(handle);
}

template <class Handle, class State>
Handle native_of(const State& state) {
  backend_of(*state.device);
  return handle_of<Handle>(*state.native);
}

}  // namespace

Device adopt(WGPUDevice device, WGPUInstance instance) {
#ifndef TENON_WGPU_NATIVE
  if (instance == nullptr)
    fail(Id::invalid_argument, "this WebGPU implementation needs the instance to deliver its callbacks");
#endif
  auto backend = std::make_unique<WebGpuBackend>(instance != nullptr ? retain(instance, wgpuInstanceAddRef) : nullptr,
                                                 retain(device, wgpuDeviceAddRef), std::make_shared<Health>());
  return Device{std::make_shared<detail::DeviceState>(std::move(backend))};
}

Pass wrap_pass(const Device& device, WGPURenderPassEncoder pass, RenderTargetFormat format, Sharing sharing) {
  backend_of(*device.state());
  auto target = std::make_shared<TargetObject>();
  target->foreign = retain(pass, wgpuRenderPassEncoderAddRef);
  return Pass{std::make_unique<detail::PassState>(device.state(), std::move(target), std::move(format), sharing)};
}

Buffer wrap_buffer(const Device& device, WGPUBuffer buffer) {
  backend_of(*device.state());
  NativePtr object = share<WGPUBuffer>(retain(buffer, wgpuBufferAddRef));
  std::uint32_t uses = 0;
  std::uint32_t bit = 1;  // In the order of `BufferUse`.
  for (const WGPUBufferUsage usage :
       {WGPUBufferUsage_Vertex, WGPUBufferUsage_Index, WGPUBufferUsage_Uniform, WGPUBufferUsage_Storage,
        WGPUBufferUsage_Indirect, WGPUBufferUsage_CopySrc, WGPUBufferUsage_CopyDst}) {
    if ((wgpuBufferGetUsage(buffer) & usage) != 0) uses |= bit;
    bit <<= 1U;
  }
  return Buffer{std::make_shared<detail::BufferState>(
      detail::BufferState{device.state(), std::move(object), wgpuBufferGetSize(buffer), uses})};
}

Texture wrap_texture(const Device& device, WGPUTexture texture, TextureDimension dimension) {
  NativePtr object = backend_of(*device.state()).view_texture(retain(texture, wgpuTextureAddRef), dimension);
  const TextureOptions options{wgpuTextureGetWidth(texture), wgpuTextureGetHeight(texture),
                               from_native(wgpuTextureGetFormat(texture)), wgpuTextureGetSampleCount(texture),
                               (wgpuTextureGetUsage(texture) & WGPUTextureUsage_StorageBinding) != 0};
  return Texture{std::make_shared<detail::TextureState>(
      detail::TextureState{device.state(), std::move(object), options, dimension, true})};
}

Sampler wrap_sampler(const Device& device, WGPUSampler sampler, const SamplerOptions& options) {
  backend_of(*device.state());
  return Sampler{std::make_shared<detail::SamplerState>(
      detail::SamplerState{device.state(), share<WGPUSampler>(retain(sampler, wgpuSamplerAddRef)), options})};
}

WGPUDevice native(const Device& device) { return backend_of(*device.state()).device(); }
WGPUBuffer native(const Buffer& buffer) { return native_of<WGPUBuffer>(*buffer.state()); }
WGPUTexture native(const Texture& texture) { return native_of<WGPUTexture>(*texture.state()); }
WGPUSampler native(const Sampler& sampler) { return native_of<WGPUSampler>(*sampler.state()); }

}  // namespace tenon::webgpu
