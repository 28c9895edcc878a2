#pragma once

#include <functional>

#include <tenon/gpu/render_target.hpp>

namespace tenon {

namespace detail {
struct SurfaceState;
}

/// A window of yours. `<tenon/glfw.hpp>` fills this in for GLFW.
struct Window {
  enum class System : std::uint8_t { x11, wayland, win32, metal, canvas };

  System system = System::x11;
  void* display = nullptr;  ///< The `Display`, `wl_display` or `HINSTANCE`.
  void* handle = nullptr;   ///< The `wl_surface` (for OpenGL, a `wl_egl_window`), `HWND` or `CAMetalLayer`.
  std::uint64_t x11_window = 0;
  /// Its width and height in pixels, now. 0 while it is minimised.
  std::function<std::array<std::uint32_t, 2>()> size{};
  std::string canvas{};  ///< A CSS selector.
};

#ifdef __EMSCRIPTEN__
/// For a page's canvas: `window_of("#view")`. It gets a pixel for each of the screen's, at whatever size the page lays
/// it out.
[[nodiscard]] Window window_of(const std::string& selector);
#endif

struct SurfaceOptions {
  std::optional<TextureFormat> depth{};
  std::uint32_t samples = 1;
  bool srgb = true;  ///< Shaders give linear light, which is encoded for the screen.
  bool vsync = true;
};

/// Shows frames in a window, which must outlive it.
class Surface {
 public:
  Surface(const Device& device, Window window, const SurfaceOptions& options = {});
  Surface(Surface&& other) noexcept;
  Surface& operator=(Surface&& other) noexcept;
  ~Surface();

  /// The target for the next frame, of the window's size now. While that is 0 it has one pixel, so a loop needs no
  /// branch.
  [[nodiscard]] RenderTarget next();
  /// Submits the work so far and shows that target. With `vsync` it waits for the screen. Returns false if the frame
  /// was dropped, as while the window is minimised or its surface is lost; the next is tried afresh.
  bool present();
  void set_vsync(bool on);

 private:
  [[nodiscard]] detail::SurfaceState& state() const;

  std::unique_ptr<detail::SurfaceState> state_;
};

}  // namespace tenon
