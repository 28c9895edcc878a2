#include "base/report.hpp"
#include "gles/backend.hpp"
#include "gpu/handles.hpp"

namespace tenon::gles {

Device open(const OpenOptions& options) {
  if (options.desktop || !options.adapter.empty())
    fail(Id::device_unavailable, "a browser has only WebGL 2, on the adapter that it chooses");
  auto context = std::make_shared<Context>(options.window ? options.window->canvas : "");
  return detail::make_device(std::make_unique<GlBackend>(std::move(context), options.window));
}

std::vector<DeviceInfo> adapters() try { return {open().info()}; } catch (const Error&) {
  return {};
}

}  // namespace tenon::gles
