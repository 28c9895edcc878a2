#pragma once

#include <tenon/webgpu/device.hpp>

#if __has_include(<webgpu/wgpu.h>)
#include <webgpu/wgpu.h>
#define TENON_WGPU_NATIVE
#elif __has_include(<wgpu.h>)
#include <wgpu.h>
#define TENON_WGPU_NATIVE
#endif

#include "gpu/backend.hpp"

namespace tenon::webgpu {

struct Release {
#define TENON_RELEASE(Name) \
  void operator()(WGPU##Name handle) const noexcept { wgpu##Name##Release(handle); }
  TENON_RELEASE(Adapter)
  TENON_RELEASE(BindGroup)
  TENON_RELEASE(BindGroupLayout)
  TENON_RELEASE(Buffer)
  TENON_RELEASE(CommandBuffer)
  TENON_RELEASE(CommandEncoder)
  TENON_RELEASE(ComputePassEncoder)
  TENON_RELEASE(ComputePipeline)
  TENON_RELEASE(Device)
  TENON_RELEASE(Instance)
  TENON_RELEASE(PipelineLayout)
  TENON_RELEASE(Queue)
  TENON_RELEASE(RenderPassEncoder)
  TENON_RELEASE(RenderPipeline)
  TENON_RELEASE(Sampler)
  TENON_RELEASE(ShaderModule)
  TENON_RELEASE(Surface)
  TENON_RELEASE(Texture)
  TENON_RELEASE(TextureView)
#undef TENON_RELEASE
};

/// One reference to a WebGPU object.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Handle>
[[nodiscard]] Owned<Handle> own(Handle handle) noexcept {
  return Owned<Handle>{handle};
}

[[nodiscard]] inline WGPUStringView to_view(std::string_view text) noexcept {
  return {text.empty() ? "" : text.data(), text.size()};
}

[[nodiscard]] inline std::string to_text(WGPUStringView view) {
  if (view.data == nullptr) return {};
  return view.length == WGPU_STRLEN ? std::string{view.data} : std::string{view.data, view.length};
}

template <class Handle>
struct Object : detail::Native {
  explicit Object(Owned<Handle> owned) noexcept : handle(std::move(owned)) {}
  Owned<Handle> handle;
};

template <class Handle>
[[nodiscard]] detail::NativePtr share(Owned<Handle> owned) {
  return std::make_shared<Object<Handle>>(std::move(owned));
}

template <class Handle>
[[nodiscard]] Handle handle_of(detail::Native& native) noexcept {
  return static_cast<Object<Handle>&>(native).handle.get();
}

/// With `depth_only`, of a texture that may also have a stencil.
[[nodiscard]] Owned<WGPUTextureView> view_of(WGPUTexture texture, const detail::TexturePart& part,
                                             bool depth_only = false, std::optional<WGPUTextureFormat> format = {});

/// One level of one layer, as a pass takes it.
struct AttachedView {
  AttachedView() = default;
  AttachedView(WGPUTexture texture, std::uint32_t level, std::uint32_t layer,
               std::optional<WGPUTextureFormat> format = {});

  Owned<WGPUTextureView> view;
  std::uint32_t slice = WGPU_DEPTH_SLICE_UNDEFINED;
};

struct TargetObject : detail::Native {
  std::vector<AttachedView> colors;
  std::vector<AttachedView> resolves;
  AttachedView depth;

  /// lavapipe 22.3 resolves to the first layer whichever is named, so there a resolve goes by way of another texture.
  struct Detour {
    Owned<WGPUTexture> from;
    WGPUTexture to;
    detail::TexturePart part;
  };
  std::vector<Detour> detours;
};

/// Pairs each of tenon's usages with WebGPU's.
inline constexpr std::pair<detail::BufferUsage, WGPUBufferUsage> buffer_usages[] = {
    {detail::BufferUsage::vertex, WGPUBufferUsage_Vertex},
    {detail::BufferUsage::index, WGPUBufferUsage_Index},
    {detail::BufferUsage::uniform, WGPUBufferUsage_Uniform},
    {detail::BufferUsage::storage, WGPUBufferUsage_Storage},
    {detail::BufferUsage::indirect, WGPUBufferUsage_Indirect},
    {detail::BufferUsage::copy_from, WGPUBufferUsage_CopySrc},
    {detail::BufferUsage::copy_to, WGPUBufferUsage_CopyDst},
    {detail::BufferUsage::download, WGPUBufferUsage_MapRead},
};

}  // namespace tenon::webgpu
