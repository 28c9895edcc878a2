#pragma once

#include <tenon/gpu/model.hpp>
#include <tenon/gpu/surface.hpp>

namespace tenon::gles {

struct OpenOptions {
  std::string adapter{};  ///< Part of its name, in any letter case. By default a GPU, or else a software renderer.
  bool desktop = false;   ///< OpenGL 3.3 core or later, in place of OpenGL ES 3.0 or later.
  std::optional<Window> window{};  ///< Needed for a `Surface`, on this window or another of its display.
};

/// Makes a context with EGL and no window. Each call that needs it puts back any other that was current; if none was,
/// it stays current on that thread. Other threads can use the device all the same, one at a time.
/// In a browser it is WebGL 2, on the window's canvas if there is one. That throws `device-lost` until the browser has
/// restored a context that was lost.
[[nodiscard]] Device open(const OpenOptions& options = {});
[[nodiscard]] std::vector<DeviceInfo> adapters();

/// Uses the current context, which must be current for every later call too. Whatever touches an object
/// of yours then happens at once.
/// docs/own-renderer.md lists the state that it changes.
[[nodiscard]] Device adopt();

/// Draws into whatever framebuffer, viewport and scissor are set, for an adopted context. The depth test is on if a
/// framebuffer object has depth. For a window, give `format.depth`.
[[nodiscard]] Pass wrap_framebuffer(const Device& device, const RenderTargetFormat& format = {},
                                    Sharing sharing = Sharing::interleaved);

// These take names that stay yours to delete.
[[nodiscard]] Buffer wrap_buffer(const Device& device, std::uint32_t name);
/// `dimension`, if given, stands in place of that of the options.
[[nodiscard]] Texture wrap_texture(const Device& device, std::uint32_t name, const TextureOptions& options,
                                   std::optional<TextureDimension> dimension = {});
/// The options say whether it filters and whether it compares.
[[nodiscard]] Sampler wrap_sampler(const Device& device, std::uint32_t name, const SamplerOptions& options);

// These give names that stay the object's. A block's buffer gets a new one when its length changes much.
[[nodiscard]] std::uint32_t native(const Buffer& buffer);
[[nodiscard]] std::uint32_t native(const Texture& texture);
[[nodiscard]] std::uint32_t native(const Sampler& sampler);

}  // namespace tenon::gles
