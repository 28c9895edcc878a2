#include <emscripten/html5.h>

#include "base/report.hpp"
#include "gles/backend.hpp"

namespace tenon::gles {
namespace {

// A canvas has no sRGB format, and a read of one decodes it, so a blit would not do.
constexpr const char* copy_code = R"(
  out vec4 pixel;
  void main() {
    vec3 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 encoded = mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
    pixel = vec4(is_srgb ? encoded : light, 1);
  })";

class Canvas final : public detail::Swapchain {
 public:
  Canvas(const std::shared_ptr<Context>& context, const Features& features, std::string selector, bool srgb)
      : features_(features),
        selector_(std::move(selector)),
        copier_(link_covering(context, features, fmt::format("const bool is_srgb = {};{}", srgb, copy_code))) {}

  bool present(Native& texture, std::uint32_t width, std::uint32_t height, bool /*vsync*/) override {
    const Context::Current current{*copier_->context};
    const std::array wanted{static_cast<int>(width), static_cast<int>(height)};
    std::array<int, 2> size{};
    emscripten_get_canvas_element_size(selector_.c_str(), size.data(), &size[1]);
    if (size != wanted) emscripten_set_canvas_element_size(selector_.c_str(), wanted[0], wanted[1]);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    open_all_pixels(features_);
    cover(features_, *copier_, texture_of(texture));
    return true;
  }

 private:
  Features features_;
  std::string selector_;
  std::unique_ptr<Object> copier_;
};

}  // namespace

std::unique_ptr<detail::Swapchain> GlBackend::make_swapchain(const Window& window, bool srgb) {
  if (!window_ || window_->canvas != window.canvas) {
    fail(with_note(error(Id::device_mismatch, "this WebGL device was not opened for that canvas"),
                   "open it with {.window = window}; with an adopted context, use wrap_framebuffer"));
  }
  const Context::Current current{*context_};
  return std::make_unique<Canvas>(context_, features_, window.canvas, srgb);
}

}  // namespace tenon::gles
