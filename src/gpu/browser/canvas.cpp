#include <emscripten/emscripten.h>

#include <tenon/gpu/surface.hpp>

#include "base/report.hpp"

// clang-format off
EM_JS_DEPS(tenon_canvas, "$UTF8ToString");

// A canvas that CSS gives no size is laid out by its number of pixels, and would grow at every frame on a dense screen.
// So it keeps the natural size that it has now.
EM_JS(bool, tenon_take_canvas, (const char* selector), {
  let canvas;
  try { canvas = document.querySelector(UTF8ToString(selector)); } catch {}
  if (canvas?.tagName != "CANVAS") return false;
  if (canvas.style.containIntrinsicSize) return true;
  canvas.style.contain = "size";
  canvas.style.containIntrinsicSize = canvas.width + "px " + canvas.height + "px";
  if (getComputedStyle(canvas).aspectRatio.startsWith("auto")) canvas.style.aspectRatio = canvas.width + "/" + canvas.height;
  return true;
})

EM_JS(double, tenon_canvas_side, (const char* selector, bool is_width), {
  const canvas = document.querySelector(UTF8ToString(selector));
  return canvas ? Math.round((is_width ? canvas.clientWidth : canvas.clientHeight) * devicePixelRatio) : 0;
})
// clang-format on

namespace tenon {

Window window_of(const std::string& selector) {
  if (!tenon_take_canvas(selector.c_str())) fail(Id::name_unknown, "the page has no canvas '{}'", selector);
  const auto size = [selector] {
    return std::array{static_cast<std::uint32_t>(tenon_canvas_side(selector.c_str(), true)),
                      static_cast<std::uint32_t>(tenon_canvas_side(selector.c_str(), false))};
  };
  return {.system = Window::System::canvas, .size = size, .canvas = selector};
}

}  // namespace tenon
