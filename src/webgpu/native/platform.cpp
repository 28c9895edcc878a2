#include "webgpu/platform.hpp"

#include <thread>

#include "base/report.hpp"
#include "webgpu/backend.hpp"

namespace tenon::webgpu {
namespace {

struct Caught {
  bool done = false;
  std::optional<std::string> fault;
};

void on_scope(WGPUPopErrorScopeStatus /*status*/, WGPUErrorType type, WGPUStringView message, void* data,
              void* /*unused*/) {
  auto& caught = *static_cast<Caught*>(data);
  if (type != WGPUErrorType_NoError) caught.fault = to_text(message);
  caught.done = true;
}

}  // namespace

void process_events(WGPUInstance instance, [[maybe_unused]] WGPUDevice device, bool waits) {
#ifdef TENON_WGPU_NATIVE
  if (device != nullptr) {
    wgpuDevicePoll(device, waits ? 1 : 0, nullptr);
    return;
  }
#endif
  wgpuInstanceProcessEvents(instance);
  if (waits) std::this_thread::yield();
}

void WebGpuBackend::checked(std::string_view what, const std::function<void()>& calls) {
  constexpr std::array filters{WGPUErrorFilter_Validation, WGPUErrorFilter_OutOfMemory};
  for (const WGPUErrorFilter filter : filters) wgpuDevicePushErrorScope(device(), filter);
  std::exception_ptr thrown;
  try {
    calls();
  } catch (...) {
    thrown = std::current_exception();
  }
  std::optional<std::string> message;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    Caught caught;
    WGPUPopErrorScopeCallbackInfo callback{};
    callback.mode = WGPUCallbackMode_AllowProcessEvents;
    callback.callback = on_scope;
    callback.userdata1 = &caught;
    wgpuDevicePopErrorScope(device(), callback);
    while (!caught.done) process_events(instance_.get(), device(), false);
    if (!message) message = caught.fault;
  }
  if (thrown) std::rethrow_exception(thrown);
  // wgpu-native reports a destroyed device as a validation error, and an adopted one has no callback of ours.
  if (message && message->contains("device is lost")) health_->note_loss("it was destroyed or reset");
  require_device();
  if (message) {
    fail(with_note(error(Id::driver_error, "WebGPU refused {}", what),
                   message->substr(0, message->find_last_not_of(" \n") + 1)));
  }
}

Owned<WGPUSurface> create_surface(WGPUInstance instance, const Window& window) {
  WGPUSurfaceSourceXlibWindow x11{{nullptr, WGPUSType_SurfaceSourceXlibWindow}, window.display, window.x11_window};
  WGPUSurfaceSourceWaylandSurface wayland{
      {nullptr, WGPUSType_SurfaceSourceWaylandSurface}, window.display, window.handle};
  WGPUSurfaceSourceWindowsHWND win32{{nullptr, WGPUSType_SurfaceSourceWindowsHWND}, window.display, window.handle};
  WGPUSurfaceSourceMetalLayer metal{{nullptr, WGPUSType_SurfaceSourceMetalLayer}, window.handle};
  WGPUSurfaceDescriptor descriptor{};
  switch (window.system) {
    case Window::System::x11: descriptor.nextInChain = &x11.chain; break;
    case Window::System::wayland: descriptor.nextInChain = &wayland.chain; break;
    case Window::System::win32: descriptor.nextInChain = &win32.chain; break;
    case Window::System::metal: descriptor.nextInChain = &metal.chain; break;
    case Window::System::canvas: fail(Id::invalid_argument, "only a browser has a canvas");
  }
  return own(wgpuInstanceCreateSurface(instance, &descriptor));
}

}  // namespace tenon::webgpu
