#include "webgpu/blitter.hpp"

#include <algorithm>

namespace tenon::webgpu {
namespace {

constexpr std::string_view blit_code = R"(
  @group(0) @binding(0) var how: sampler;
  @group(0) @binding(1) var picture: texture_2d<f32>;
  @group(0) @binding(2) var cloud: texture_3d<f32>;
  @group(0) @binding(3) var depths: texture_depth_2d;
  struct Point { @builtin(position) pixel: vec4f, @location(0) uv: vec2f, @location(1) @interpolate(flat) slice: u32 }

  @vertex fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) slice: u32) -> Point {
    let uv = vec2f(vec2(corner % 2, corner / 2)) * 2;
    return Point(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv, slice);
  }
  @fragment fn from1(at: Point) -> @location(0) vec4f { return textureSampleLevel(picture, how, at.uv, 0); }
  @fragment fn from2(at: Point) -> @location(0) vec4f {
    let slices = f32(max(textureDimensions(cloud).z / 2, 1u));
    return textureSampleLevel(cloud, how, vec3f(at.uv, (f32(at.slice) + 0.5) / slices), 0);
  }
  @fragment fn from3(at: Point) -> @location(0) f32 { return textureLoad(depths, vec2u(at.pixel.xy), 0); })";

}  // namespace

Owned<WGPUTexture> Blitter::make_texture(WGPUExtent3D size, WGPUTextureFormat format, WGPUTextureUsage usage) const {
  WGPUTextureDescriptor descriptor{};
  descriptor.usage = usage | WGPUTextureUsage_CopySrc;
  descriptor.dimension = WGPUTextureDimension_2D;
  descriptor.size = size;
  descriptor.format = format;
  descriptor.mipLevelCount = descriptor.sampleCount = 1;
  return own(wgpuDeviceCreateTexture(device_, &descriptor));
}

WGPUTexture Blitter::byte_row() {
  if (!byte_row_) byte_row_ = make_texture({byte_row_length, 1, 1}, WGPUTextureFormat_R8Uint, WGPUTextureUsage_CopyDst);
  return byte_row_.get();
}

WGPURenderPipeline Blitter::pipeline(Source source, WGPUTextureFormat format) {
  if (!shader_) {
    WGPUShaderSourceWGSL code{};
    code.chain.sType = WGPUSType_ShaderSourceWGSL;
    code.code = to_view(blit_code);
    WGPUShaderModuleDescriptor shader{};
    shader.nextInChain = &code.chain;
    shader_ = own(wgpuDeviceCreateShaderModule(device_, &shader));
    WGPUSamplerDescriptor linear{};
    linear.addressModeU = linear.addressModeV = linear.addressModeW = WGPUAddressMode_ClampToEdge;
    linear.magFilter = linear.minFilter = WGPUFilterMode_Linear;
    linear.mipmapFilter = WGPUMipmapFilterMode_Nearest;
    linear.maxAnisotropy = 1;
    sampler_ = own(wgpuDeviceCreateSampler(device_, &linear));
  }
  Owned<WGPURenderPipeline>& known = pipelines_[{source, format}];
  if (known) return known.get();
  const std::string entry = "from" + std::to_string(static_cast<int>(source));
  WGPUColorTargetState color{};
  color.format = format;
  color.writeMask = WGPUColorWriteMask_All;
  WGPUFragmentState fragment{};
  fragment.module = shader_.get();
  fragment.entryPoint = to_view(entry);
  fragment.targetCount = 1;
  fragment.targets = &color;
  WGPURenderPipelineDescriptor descriptor{};
  descriptor.vertex.module = shader_.get();
  descriptor.vertex.entryPoint = to_view("cover");
  descriptor.primitive.topology = WGPUPrimitiveTopology_TriangleList;
  descriptor.multisample.count = 1;
  descriptor.multisample.mask = ~0U;
  descriptor.fragment = &fragment;
  known = own(wgpuDeviceCreateRenderPipeline(device_, &descriptor));
  return known.get();
}

void Blitter::draw(WGPUCommandEncoder encoder, Source source, WGPUTextureView from, WGPUTexture to, std::uint32_t level,
                   std::uint32_t layer, std::optional<WGPUTextureFormat> format) {
  auto* const drawing = pipeline(source, format.value_or(wgpuTextureGetFormat(to)));
  const Owned<WGPUBindGroupLayout> layout = own(wgpuRenderPipelineGetBindGroupLayout(drawing, 0));
  std::array<WGPUBindGroupEntry, 2> entries{};
  entries[0].binding = static_cast<std::uint32_t>(source);
  entries[0].textureView = from;
  entries[1].sampler = sampler_.get();
  WGPUBindGroupDescriptor bound{};
  bound.layout = layout.get();
  bound.entryCount = source == Source::depth ? 1 : 2;
  bound.entries = entries.data();
  const Owned<WGPUBindGroup> group = own(wgpuDeviceCreateBindGroup(device_, &bound));

  const AttachedView target{to, level, layer, format};
  WGPURenderPassColorAttachment color{};
  color.view = target.view.get();
  color.depthSlice = target.slice;
  color.loadOp = WGPULoadOp_Clear;
  color.storeOp = WGPUStoreOp_Store;
  WGPURenderPassDescriptor descriptor{};
  descriptor.colorAttachmentCount = 1;
  descriptor.colorAttachments = &color;
  const Owned<WGPURenderPassEncoder> pass = own(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
  wgpuRenderPassEncoderSetPipeline(pass.get(), drawing);
  wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
  wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, layer);
  wgpuRenderPassEncoderEnd(pass.get());
}

void Blitter::generate_mips(WGPUCommandEncoder encoder, WGPUTexture texture, const detail::TexturePart& part) {
  const bool is_volume = part.dimension == TextureDimension::d3;
  for (std::uint32_t step = 1; step < part.levels; ++step) {
    const std::uint32_t level = part.first_level + step;
    const std::uint32_t layers = is_volume ? std::max(part.layers >> step, 1U) : part.layers;
    for (std::uint32_t layer = part.first_layer; layer < part.first_layer + layers; ++layer) {
      const auto from =
          view_of(texture, {level - 1, 1, layer, 1, is_volume ? TextureDimension::d3 : TextureDimension::d2});
      draw(encoder, is_volume ? Source::volume : Source::flat, from.get(), texture, level, layer);
    }
  }
}

Owned<WGPUTexture> Blitter::depth_as_floats(WGPUCommandEncoder encoder, WGPUTexture texture, std::uint32_t level,
                                            std::uint32_t layer) {
  Owned<WGPUTexture> floats = make_texture(
      {std::max(wgpuTextureGetWidth(texture) >> level, 1U), std::max(wgpuTextureGetHeight(texture) >> level, 1U), 1},
      WGPUTextureFormat_R32Float, WGPUTextureUsage_RenderAttachment);
  draw(encoder, Source::depth, view_of(texture, {level, 1, layer, 1}, true).get(), floats.get(), 0, 0);
  return floats;
}

void Blitter::stretch(WGPUCommandEncoder encoder, WGPUTexture from, WGPUTexture to, WGPUTextureFormat format) {
  draw(encoder, Source::flat, view_of(from, {0, 1, 0, 1}).get(), to, 0, 0, format);
}

}  // namespace tenon::webgpu
