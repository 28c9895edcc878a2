#include "../support.hpp"

#include <emscripten/emscripten.h>
#include <emscripten/html5.h>

#include <tenon/gles.hpp>
#ifdef EXAMPLE_HAS_WEBGPU
#include <tenon/webgpu.hpp>
#endif

// clang-format off
EM_JS(bool, is_paused, (), { return new URLSearchParams(location.search).has("paused"); })
EM_JS(bool, wants_webgpu, (), { return new URLSearchParams(location.search).has("webgpu"); })
EM_JS(void, show_status, (const char* text, bool has_drawn), { Module.onStatus(UTF8ToString(text), has_drawn); })
// clang-format on

namespace example {
namespace {

/// Keeps an example drawing, and starts it again when its device is lost.
class Loop {
 public:
  Loop(const tenon::SurfaceOptions& options, Start start) : options_(options), start_(std::move(start)) {}

  /// False once there is no use in going on.
  bool frame(float seconds) try {
    if (!running_) {
      const std::optional<tenon::Device> device = open();
      if (!device) return true;
      running_ = {{*device, window_, options_}, start_(*device), device->info().api};
    }
    running_->draw(running_->surface.next(), seconds);
    show_status(running_->api.c_str(), running_->surface.present());
    return true;
  } catch (const tenon::Error& error) {
    running_.reset();
    show_status(error.what(), false);
    return error.has(tenon::Id::device_lost);
  }

 private:
  struct Running {
    tenon::Surface surface;
    DrawFrame draw;
    std::string api;
  };

  /// Nothing until the browser has answered.
  std::optional<tenon::Device> open() {
#ifdef EXAMPLE_HAS_WEBGPU
    if (wants_webgpu()) {
      if (!opening_) opening_ = tenon::webgpu::open_later();
      return opening_->is_ready() ? std::optional{std::exchange(opening_, {})->wait()} : std::nullopt;
    }
#endif
    return tenon::gles::open({.window = window_});
  }

  tenon::SurfaceOptions options_;
  Start start_;
  tenon::Window window_ = tenon::window_of("canvas");
  std::optional<tenon::Pending<tenon::Device>> opening_;
  std::optional<Running> running_;
};

}  // namespace

void run(const std::string& /*name*/, const tenon::SurfaceOptions& options, const Start& start) {
  static Loop loop{options, start};
  const auto frame = [](double milliseconds, void* /*unused*/) {
    return loop.frame(is_paused() ? 0 : static_cast<float>(milliseconds / 1000));
  };
  emscripten_request_animation_frame_loop(frame, nullptr);
}

}  // namespace example
