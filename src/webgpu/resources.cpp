#include <cstring>

#include "base/report.hpp"
#include "base/text.hpp"
#include "webgpu/backend.hpp"
#include "webgpu/enums.hpp"

namespace tenon::webgpu {
namespace {

struct Mapping {
  bool done = false;
  std::optional<std::string> fault;
};

void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void* data, void* /*unused*/) {
  auto& mapping = *static_cast<Mapping*>(data);
  if (status != WGPUMapAsyncStatus_Success) mapping.fault = to_text(message);
  mapping.done = true;
}

WGPUTexelCopyTextureInfo whole(Native& texture) {
  WGPUTexelCopyTextureInfo place{};
  place.texture = handle_of<WGPUTexture>(texture);
  place.aspect = WGPUTextureAspect_All;
  return place;
}

WGPUTexelCopyBufferLayout rows_of(std::uint64_t pitch, std::uint32_t height) {
  WGPUTexelCopyBufferLayout layout{};
  layout.bytesPerRow = static_cast<std::uint32_t>(pitch);
  layout.rowsPerImage = height;
  return layout;
}

}  // namespace

Owned<WGPUBuffer> WebGpuBackend::create_buffer(std::uint64_t size, WGPUBufferUsage usage, std::string_view label) {
  WGPUBufferDescriptor descriptor{};
  const std::string name = valid_utf8(label);
  descriptor.label = to_view(name);
  descriptor.usage = usage;
  descriptor.size = size;
  Owned<WGPUBuffer> buffer;
  checked("a buffer", [&] { buffer = own(wgpuDeviceCreateBuffer(device(), &descriptor)); });
  return buffer;
}

NativePtr WebGpuBackend::make_buffer(std::uint64_t size, std::string_view label) {
  return share<WGPUBuffer>(create_buffer(size,
                                         WGPUBufferUsage_Vertex | WGPUBufferUsage_Index | WGPUBufferUsage_Uniform |
                                             WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect |
                                             WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst,
                                         label));
}

void WebGpuBackend::write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  const auto write = [&] {
    wgpuQueueWriteBuffer(queue_.get(), handle_of<WGPUBuffer>(buffer), offset, bytes.data(), bytes.size());
  };
  checked("a write to a buffer", std::cref(write));
}

void WebGpuBackend::read_back(std::uint64_t size, const std::function<void(WGPUBuffer)>& fill,
                              const std::function<void(const std::byte*)>& take) {
  const Owned<WGPUBuffer> staging =
      create_buffer(size, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, "tenon read-back");
  checked("a copy", [&] { fill(staging.get()); });
  submit();
  Mapping mapping;
  checked("a read-back", [&] {
    WGPUBufferMapCallbackInfo callback{};
    callback.mode = WGPUCallbackMode_AllowProcessEvents;
    callback.callback = on_mapped;
    callback.userdata1 = &mapping;
    wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, size, callback);
    wait_for(mapping.done, instance_.get(), device());
  });
  if (mapping.fault) fail(Id::driver_error, "the GPU's bytes could not be read: {}", *mapping.fault);
  take(static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(staging.get(), 0, size)));
  wgpuBufferUnmap(staging.get());
}

void WebGpuBackend::read_buffer(Native& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  read_back(
      bytes.size(),
      [&](WGPUBuffer staging) {
        wgpuCommandEncoderCopyBufferToBuffer(encoder(), handle_of<WGPUBuffer>(buffer), offset, staging, 0,
                                             bytes.size());
      },
      [&](const std::byte* mapped) { std::memcpy(bytes.data(), mapped, bytes.size()); });
}

NativePtr WebGpuBackend::view_texture(Owned<WGPUTexture> texture, TextureDimension dimension) {
  auto object = std::make_shared<TextureObject>(std::move(texture));
  WGPUTextureViewDescriptor view{};
  view.dimension = to_native(dimension);
  view.mipLevelCount = WGPU_MIP_LEVEL_COUNT_UNDEFINED;
  view.arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED;
  view.aspect = WGPUTextureAspect_All;
  checked("a texture view", [&] {
    object->view = own(wgpuTextureCreateView(object->handle.get(), &view));
    if (wgpuTextureGetFormat(object->handle.get()) != WGPUTextureFormat_Depth24PlusStencil8) return;
    view.aspect = WGPUTextureAspect_DepthOnly;
    object->depth_view = own(wgpuTextureCreateView(object->handle.get(), &view));
  });
  return object;
}

NativePtr WebGpuBackend::make_texture(const TextureOptions& options, bool attachment) {
  WGPUTextureDescriptor descriptor{};
  const std::string name = valid_utf8(options.label);
  descriptor.label = to_view(name);
  descriptor.usage = WGPUTextureUsage_TextureBinding;
  if (!is_depth(options.format) && options.samples == 1)
    descriptor.usage |= WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
  if (attachment) descriptor.usage |= WGPUTextureUsage_RenderAttachment;
  if (options.storage) descriptor.usage |= WGPUTextureUsage_StorageBinding;
  descriptor.dimension = WGPUTextureDimension_2D;
  descriptor.size = {options.width, options.height, 1};
  descriptor.format = to_native(options.format);
  descriptor.mipLevelCount = 1;
  descriptor.sampleCount = options.samples;
  Owned<WGPUTexture> texture;
  checked("a texture", [&] { texture = own(wgpuDeviceCreateTexture(device(), &descriptor)); });
  return view_texture(std::move(texture), TextureDimension::d2);
}

void WebGpuBackend::write_texture(Native& texture, const TextureOptions& options, std::span<const std::byte> pixels) {
  const WGPUTexelCopyTextureInfo destination = whole(texture);
  const WGPUTexelCopyBufferLayout layout = rows_of(pixels.size() / options.height, options.height);
  const WGPUExtent3D size{options.width, options.height, 1};
  checked("a write to a texture",
          [&] { wgpuQueueWriteTexture(queue_.get(), &destination, pixels.data(), pixels.size(), &layout, &size); });
}

void WebGpuBackend::read_texture(Native& texture, const TextureOptions& options, std::span<std::byte> pixels) {
  const std::size_t row = pixels.size() / options.height;
  const std::uint64_t pitch = round_up(row, 256);
  const auto copy = [&](WGPUBuffer staging) {
    const WGPUTexelCopyTextureInfo source = whole(texture);
    WGPUTexelCopyBufferInfo destination{};
    destination.layout = rows_of(pitch, options.height);
    destination.buffer = staging;
    const WGPUExtent3D size{options.width, options.height, 1};
    wgpuCommandEncoderCopyTextureToBuffer(encoder(), &source, &destination, &size);
  };
  read_back(pitch * options.height, copy, [&](const std::byte* mapped) {
    for (std::size_t y = 0; y < options.height; ++y) std::memcpy(&pixels[y * row], mapped + (y * pitch), row);
  });
}

NativePtr WebGpuBackend::make_sampler(const SamplerOptions& options) {
  WGPUSamplerDescriptor descriptor{};
  descriptor.addressModeU = to_native(options.address_u);
  descriptor.addressModeV = to_native(options.address_v);
  descriptor.addressModeW = to_native(options.address_w);
  descriptor.magFilter = to_native(options.mag_filter);
  descriptor.minFilter = to_native(options.min_filter);
  descriptor.mipmapFilter =
      options.mipmap_filter == Filter::linear ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest;
  // A clamp to 0 would always pick the magnifying filter.
  descriptor.lodMaxClamp = options.mipmap_filter ? 32.0F : 0.25F;
  if (options.compare) descriptor.compare = to_native(*options.compare);
  descriptor.maxAnisotropy = 1;
  Owned<WGPUSampler> sampler;
  checked("a sampler", [&] { sampler = own(wgpuDeviceCreateSampler(device(), &descriptor)); });
  return share<WGPUSampler>(std::move(sampler));
}

NativePtr WebGpuBackend::make_target(const detail::Attachments& attachments) {
  auto target = std::make_shared<TargetObject>();
  target->attachments = attachments;
  return target;
}

}  // namespace tenon::webgpu
