#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gles/backend.hpp"
#include "gles/native/swapchain.hpp"
#include "gpu/handles.hpp"

namespace tenon::gles {

Device open(const OpenOptions& options) {
  for (EGLDisplay display : options.window ? std::vector{display_of(*options.window)} : find_displays()) {
    std::shared_ptr<Context> context = Context::create(display, options.desktop);
    if (!context) continue;
    auto backend = std::make_unique<GlBackend>(std::move(context), options.window);
    if (lower_case(backend->info.adapter).contains(lower_case(options.adapter)))
      return detail::make_device(std::move(backend));
  }
  if (!options.adapter.empty()) fail(Id::device_unavailable, "no OpenGL adapter is named '{}'", options.adapter);
  fail(with_note(error(Id::device_unavailable, "EGL has no driver for OpenGL{}", options.desktop ? "" : " ES"),
                 "libegl-mesa0 and libgl1-mesa-dri make one that needs no GPU"));
}

std::vector<DeviceInfo> adapters() {
  std::vector<DeviceInfo> all;
  for (EGLDisplay display : find_displays()) {
    std::shared_ptr<Context> context = Context::create(display, false);
    if (!context) continue;
    const GlBackend backend{std::move(context)};
    if (!std::ranges::contains(all, backend.info.adapter, &DeviceInfo::adapter)) all.push_back(backend.info);
  }
  return all;
}

}  // namespace tenon::gles
