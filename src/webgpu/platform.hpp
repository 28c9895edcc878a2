#pragma once

#include "webgpu/objects.hpp"

// What a browser does in another way. `WebGpuBackend::checked` is defined beside these.

namespace tenon::webgpu {

#ifdef __EMSCRIPTEN__
inline constexpr bool is_browser = true;
#else
inline constexpr bool is_browser = false;
#endif

/// Lets callbacks run. With `waits` it may block until the GPU is done, and a browser may refuse.
void process_events(WGPUInstance instance, WGPUDevice device, bool waits);

[[nodiscard]] Owned<WGPUSurface> create_surface(WGPUInstance instance, const Window& window);

}  // namespace tenon::webgpu
