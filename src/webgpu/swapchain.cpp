#include <algorithm>

#include "base/report.hpp"
#include "webgpu/backend.hpp"

namespace tenon::webgpu {
namespace {

class WindowSurface final : public detail::Swapchain {
 public:
  WindowSurface(WebGpuBackend& backend, WGPUInstance instance, WGPUAdapter adapter, Window window, bool srgb)
      : backend_(backend),
        instance_(instance),
        window_(std::move(window)),
        surface_(create_surface(instance, window_)) {
    WGPUSurfaceCapabilities offered{};
    if (surface_) wgpuSurfaceGetCapabilities(surface_.get(), adapter, &offered);
    const std::span formats{offered.formats, offered.formatCount};
    choose_format(formats, srgb);
    for (const WGPUPresentMode mode : std::span{offered.presentModes, offered.presentModeCount}) {
      if (mode == WGPUPresentMode_Immediate || (mode == WGPUPresentMode_Mailbox && unsynced_ == WGPUPresentMode_Fifo))
        unsynced_ = mode;
    }
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    if (format_ == WGPUTextureFormat_Undefined) {
      fail(with_note(error(Id::device_unavailable, "'{}' cannot show {} pictures in this window", backend.info.adapter,
                           srgb ? "sRGB" : "linear"),
                     "open another adapter"));
    }
  }

  bool present(Native& texture, std::uint32_t width, std::uint32_t height, bool vsync) override {
    const Settings wanted{width, height, vsync ? WGPUPresentMode_Fifo : unsynced_};
    // An outdated or lost surface is made good, and asked once more.
    Owned<WGPUTexture> frame = acquire(wanted);
    if (!frame) frame = acquire(wanted);
    if (!frame) return false;
    backend_.submit([&](WGPUCommandEncoder encoder, Blitter& blitter) {
      blitter.stretch(encoder, handle_of<WGPUTexture>(texture), frame.get(), view_format_);
    });
    // A browser shows the frame once the program returns to it.
    return is_browser || wgpuSurfacePresent(surface_.get()) == WGPUStatus_Success;
  }

 private:
  using Settings = std::tuple<std::uint32_t, std::uint32_t, WGPUPresentMode>;

  /// A canvas has no sRGB format, but can be drawn to through such a view.
  void choose_format(std::span<const WGPUTextureFormat> offered, bool srgb) {
    for (const auto& [linear, encoded] : {std::pair{WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_BGRA8UnormSrgb},
                                          std::pair{WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb}}) {
      const WGPUTextureFormat stored = srgb && !is_browser ? encoded : linear;
      if (std::ranges::find(offered, stored) >= std::ranges::find(offered, format_)) continue;
      format_ = stored;
      view_format_ = srgb ? encoded : linear;
    }
  }

  Owned<WGPUTexture> acquire(const Settings& wanted) {
    backend_.require_device();
    if (std::exchange(settings_, wanted) != wanted) {
      WGPUSurfaceConfiguration configuration{};
      configuration.device = backend_.device();
      configuration.format = format_;
      configuration.viewFormatCount = view_format_ != format_ ? 1 : 0;
      configuration.viewFormats = &view_format_;
      configuration.usage = WGPUTextureUsage_RenderAttachment;
      configuration.alphaMode = WGPUCompositeAlphaMode_Auto;
      std::tie(configuration.width, configuration.height, configuration.presentMode) = wanted;
      wgpuSurfaceConfigure(surface_.get(), &configuration);
    }
    WGPUSurfaceTexture answer{};
    wgpuSurfaceGetCurrentTexture(surface_.get(), &answer);
    if (answer.status == WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal ||
        answer.status == WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal)
      return own(answer.texture);
    if (answer.status != WGPUSurfaceGetCurrentTextureStatus_Timeout) settings_ = {};
    if (answer.status == WGPUSurfaceGetCurrentTextureStatus_Lost) {
      surface_.reset();
      surface_ = create_surface(instance_, window_);
    }
    return nullptr;
  }

  WebGpuBackend& backend_;
  WGPUInstance instance_;
  Window window_;
  Owned<WGPUSurface> surface_;
  WGPUTextureFormat format_ = WGPUTextureFormat_Undefined;
  WGPUTextureFormat view_format_ = WGPUTextureFormat_Undefined;
  WGPUPresentMode unsynced_ = WGPUPresentMode_Fifo;
  Settings settings_;
};

}  // namespace

std::unique_ptr<detail::Swapchain> WebGpuBackend::make_swapchain(const Window& window, bool srgb) {
  if (!adapter_)
    fail(Id::device_mismatch, "a Surface needs a device from open(); with an adopted one, wrap your own texture");
  return std::make_unique<WindowSurface>(*this, instance_.get(), adapter_.get(), window, srgb);
}

}  // namespace tenon::webgpu
