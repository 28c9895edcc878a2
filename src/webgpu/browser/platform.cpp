#include "webgpu/platform.hpp"

#include <emscripten/emscripten.h>

#include "base/report.hpp"
#include "webgpu/backend.hpp"

namespace tenon::webgpu {

void process_events(WGPUInstance instance, WGPUDevice /*device*/, bool waits) {
  if (waits && emscripten_has_asyncify() == 0) {
    fail(with_note(error(Id::would_block, "a browser cannot wait for WebGPU"),
                   "call open_later or read_later, and take the value in a frame in which it is_ready"));
  }
  if (waits) emscripten_sleep(0);
  wgpuInstanceProcessEvents(instance);
}

// An error scope would answer only after the frame, so the device's callback hears of faults instead.
void WebGpuBackend::checked(std::string_view /*what*/, const std::function<void()>& calls) {
  require_device();
  calls();
}

Owned<WGPUSurface> create_surface(WGPUInstance instance, const Window& window) {
  WGPUEmscriptenSurfaceSourceCanvasHTMLSelector canvas{{nullptr, WGPUSType_EmscriptenSurfaceSourceCanvasHTMLSelector},
                                                       to_view(window.canvas)};
  WGPUSurfaceDescriptor descriptor{};
  descriptor.nextInChain = &canvas.chain;
  return own(wgpuInstanceCreateSurface(instance, &descriptor));
}

}  // namespace tenon::webgpu
