#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "webgpu/backend.hpp"
#include "webgpu/encoder.hpp"
#include "webgpu/enums.hpp"

namespace tenon::webgpu {
namespace {

WGPUFeatureName compression_for(std::string_view format) {
  if (format.starts_with("bc")) return WGPUFeatureName_TextureCompressionBC;
  return format.starts_with("astc") ? WGPUFeatureName_TextureCompressionASTC : WGPUFeatureName_TextureCompressionETC2;
}

}  // namespace

Owned<WGPUTextureView> view_of(WGPUTexture texture, const detail::TexturePart& part, bool depth_only,
                               std::optional<WGPUTextureFormat> format) {
  const bool is_volume = part.dimension == TextureDimension::d3;
  WGPUTextureViewDescriptor view{};
  view.format = format.value_or(WGPUTextureFormat_Undefined);
  view.dimension = to_native(part.dimension);
  view.baseMipLevel = part.first_level;
  view.mipLevelCount = part.levels;
  view.baseArrayLayer = is_volume ? 0 : part.first_layer;
  view.arrayLayerCount = is_volume ? 1 : part.layers;
  const bool has_stencil = wgpuTextureGetFormat(texture) == WGPUTextureFormat_Depth24PlusStencil8;
  view.aspect = depth_only && has_stencil ? WGPUTextureAspect_DepthOnly : WGPUTextureAspect_All;
  return own(wgpuTextureCreateView(texture, &view));
}

AttachedView::AttachedView(WGPUTexture texture, std::uint32_t level, std::uint32_t layer,
                           std::optional<WGPUTextureFormat> format) {
  const bool is_volume = wgpuTextureGetDimension(texture) == WGPUTextureDimension_3D;
  view = view_of(texture, {level, 1, layer, 1, is_volume ? TextureDimension::d3 : TextureDimension::d2}, false, format);
  if (is_volume) slice = layer;
}

/// From the specification's table of formats.
detail::FormatSupport WebGpuBackend::support(TextureFormat format) {
  const TextureFormatInfo& about = tenon::info(format);
  const std::string_view name = about.name;
  const auto has = [this](WGPUFeatureName feature) { return wgpuDeviceHasFeature(device(), feature) != 0; };
  if (is_compressed(format) || !is_native(format))
    return {.exists = is_native(format) && has(compression_for(name)), .sample_counts = 0, .stores = false};
  const bool is_color = !is_depth(format);
  const bool is_filterable = about.sample_type == SampleType::filterable_float;
  // Each channel of a format that blends takes at least two bytes while it is drawn to.
  const bool is_widened =
      about.size == 4 && detail::channel_count(format) > 2 && (is_filterable || format == TextureFormat::rgb10a2uint);
  detail::FormatSupport found{.read_size = is_color ? about.size : 4, .target_cost = is_widened ? 8 : about.size};
  const bool is_wide = is_color && name.contains("32");
  if (name.ends_with("snorm") ||
      (format == TextureFormat::rg11b10ufloat && !has(WGPUFeatureName_RG11B10UfloatRenderable))) {
    found.sample_counts = 0;
  } else if (is_wide && format != TextureFormat::r32float) {
    found.sample_counts = 1;
  }
  found.resolves = is_filterable;
  found.blends = is_filterable || has(WGPUFeatureName_Float32Blendable);
  found.stores = format == TextureFormat::bgra8unorm ? has(WGPUFeatureName_BGRA8UnormStorage)
                                                     : is_wide || (name.starts_with("rgba") && !name.ends_with("srgb"));
#ifdef TENON_WGPU_NATIVE
  // With this the adapter decides, and its refusal is the only way to learn.
  if (has(static_cast<WGPUFeatureName>(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures))) {
    found.resolves = found.blends = found.stores = true;
    if (found.sample_counts > 1) found.sample_counts |= 2 | 8 | 16;
  }
#endif
  return found;
}

NativePtr WebGpuBackend::make_buffer(std::uint64_t size, detail::BufferUsages usages, std::string_view label) {
  WGPUBufferDescriptor descriptor{};
  const std::string name = valid_utf8(label);
  descriptor.label = to_view(name);
  descriptor.size = size;
  for (const auto& [ours, theirs] : buffer_usages) descriptor.usage |= usages.has(ours) ? theirs : 0;
  Owned<WGPUBuffer> buffer;
  checked("a buffer", [&] { buffer = own(wgpuDeviceCreateBuffer(device(), &descriptor)); });
  return share<WGPUBuffer>(std::move(buffer));
}

void WebGpuBackend::write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  const auto write = [&] {
    wgpuQueueWriteBuffer(queue_.get(), handle_of<WGPUBuffer>(buffer), offset, bytes.data(), bytes.size());
  };
  checked("a write to a buffer", std::cref(write));
}

NativePtr WebGpuBackend::make_texture(const TextureOptions& options) {
  WGPUTextureDescriptor descriptor{};
  const std::string name = valid_utf8(options.label);
  descriptor.label = to_view(name);
  descriptor.usage = WGPUTextureUsage_TextureBinding;
  if (!is_depth(options.format) && options.samples == 1)
    descriptor.usage |= WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
  if (support(options.format).sample_counts != 0) descriptor.usage |= WGPUTextureUsage_RenderAttachment;
  if (options.storage) descriptor.usage |= WGPUTextureUsage_StorageBinding;
  descriptor.dimension = options.dimension == TextureDimension::d3 ? WGPUTextureDimension_3D : WGPUTextureDimension_2D;
  descriptor.size = {options.width, options.height, options.layers};
  descriptor.format = to_native(options.format);
  descriptor.mipLevelCount = options.mip_levels;
  descriptor.sampleCount = options.samples;
  Owned<WGPUTexture> texture;
  checked("a texture", [&] { texture = own(wgpuDeviceCreateTexture(device(), &descriptor)); });
  return share<WGPUTexture>(std::move(texture));
}

void WebGpuBackend::write_texture(Native& texture, const detail::TextureRegion& region,
                                  std::span<const std::byte> pixels) {
  const auto& [format, level, rect, first_layer, layers] = region;
  const WGPUTexelCopyTextureInfo destination =
      corner_of(handle_of<WGPUTexture>(texture), level, {rect.x, rect.y, first_layer});
  WGPUTexelCopyBufferLayout layout{};
  layout.bytesPerRow = static_cast<std::uint32_t>(region.row_bytes());
  layout.rowsPerImage = static_cast<std::uint32_t>(region.row_count());
  const WGPUExtent3D size{static_cast<std::uint32_t>(round_up(rect.width, tenon::info(format).block_width)),
                          static_cast<std::uint32_t>(round_up(rect.height, tenon::info(format).block_height)), layers};
  checked("a write to a texture",
          [&] { wgpuQueueWriteTexture(queue_.get(), &destination, pixels.data(), pixels.size(), &layout, &size); });
}

NativePtr WebGpuBackend::make_target(const detail::Attachments& attachments) {
  const auto attach = [](const detail::Attachment& each) {
    return each.texture ? AttachedView{handle_of<WGPUTexture>(*each.texture->native), each.part.first_level,
                                       each.part.first_layer}
                        : AttachedView{};
  };
  auto target = std::make_shared<TargetObject>();
  checked("the attachments", [&] {
    std::ranges::transform(attachments.colors, std::back_inserter(target->colors), attach);
    for (const detail::Attachment& resolve : attachments.resolves) {
      AttachedView& view = target->resolves.emplace_back(attach(resolve));
      if (!resolve.texture || resolve.part.first_layer == 0 || !info.adapter.starts_with("llvmpipe")) continue;
      auto* const to = handle_of<WGPUTexture>(*resolve.texture->native);
      target->detours.push_back(
          {blitter_.make_texture({attachments.width, attachments.height, 1}, wgpuTextureGetFormat(to),
                                 WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc),
           to, resolve.part});
      view = {target->detours.back().from.get(), 0, 0};
    }
    target->depth = attach(attachments.depth);
  });
  return target;
}

NativePtr WebGpuBackend::make_sampler(const SamplerOptions& options) {
  WGPUSamplerDescriptor descriptor{};
  descriptor.addressModeU = to_native(options.address_u);
  descriptor.addressModeV = to_native(options.address_v);
  descriptor.addressModeW = to_native(options.address_w);
  descriptor.magFilter = to_native(options.mag_filter);
  descriptor.minFilter = to_native(options.min_filter);
  descriptor.mipmapFilter =
      options.mipmap_filter.value_or(options.min_filter) == Filter::linear && options.max_level > 0
          ? WGPUMipmapFilterMode_Linear
          : WGPUMipmapFilterMode_Nearest;
  descriptor.lodMinClamp = options.min_level;
  // A clamp to 0 would always pick the magnifying filter.
  descriptor.lodMaxClamp = options.max_level > 0 ? options.max_level : 0.25F;
  if (options.compare) descriptor.compare = to_native(*options.compare);
  descriptor.maxAnisotropy = static_cast<std::uint16_t>(options.max_level > 0 ? options.max_anisotropy : 1);
  Owned<WGPUSampler> sampler;
  checked("a sampler", [&] { sampler = own(wgpuDeviceCreateSampler(device(), &descriptor)); });
  return share<WGPUSampler>(std::move(sampler));
}

}  // namespace tenon::webgpu
