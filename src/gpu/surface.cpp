#include <tenon/gpu/surface.hpp>

#include "base/report.hpp"
#include "gpu/handles.hpp"

// Frames are drawn offscreen and copied to the window. So they can be read back like any target, and no draw can meet a
// surface that has gone out of date.

namespace tenon {

struct detail::SurfaceState {
  Device device;
  Window window;
  SurfaceOptions options;
  std::unique_ptr<Swapchain> swapchain;
  std::optional<RenderTarget> target{};
  bool is_minimised = false;
};

Surface::Surface(const Device& device, Window window, const SurfaceOptions& options) {
  const bool is_given = window.system == Window::System::x11 ? window.display != nullptr && window.x11_window != 0
                                                             : window.handle != nullptr || !window.canvas.empty();
  if (!is_given || !window.size) fail(Id::invalid_argument, "the window lacks its native handles or its size");
  std::unique_ptr<detail::Swapchain> swapchain =
      detail::state_of(device)->backend().make_swapchain(window, options.srgb);
  state_ = std::make_unique<detail::SurfaceState>(
      detail::SurfaceState{device, std::move(window), options, std::move(swapchain)});
}

Surface::Surface(Surface&& other) noexcept = default;
Surface& Surface::operator=(Surface&& other) noexcept = default;
Surface::~Surface() = default;

detail::SurfaceState& Surface::state() const {
  if (!state_) fail(Id::invalid_argument, "the surface was moved from");
  return *state_;
}

RenderTarget Surface::next() {
  detail::SurfaceState& own = state();
  auto [width, height] = own.window.size();
  own.is_minimised = width == 0 || height == 0;
  if (own.is_minimised) width = height = 1;
  if (!own.target || own.target->width() != width || own.target->height() != height) {
    const TextureFormat color = own.options.srgb ? TextureFormat::rgba8unorm_srgb : TextureFormat::rgba8unorm;
    own.target = RenderTarget{own.device, {width, height, {color}, own.options.depth, own.options.samples}};
  }
  return *own.target;
}

bool Surface::present() {
  detail::SurfaceState& own = state();
  if (!own.target) fail(Id::invalid_argument, "there is no frame to present; draw to next() first");
  own.device.flush();
  if (own.is_minimised) return false;
  const Texture picture = own.target->color();
  return own.swapchain->present(*detail::state_of(picture)->resource->native, own.target->width(), own.target->height(),
                                own.options.vsync);
}

void Surface::set_vsync(bool on) { state().options.vsync = on; }

}  // namespace tenon
