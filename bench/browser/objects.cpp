// tenon's side of page.mjs: the frames of the `draw` suites, on a canvas.

#include <emscripten/emscripten.h>

#include <tenon/gles.hpp>

#include "../draw_scene.hpp"
#include "shaders.hpp"

using namespace tenon;

extern "C" EMSCRIPTEN_KEEPALIVE const bench::DrawnObject* objects_of_frame(unsigned number) {
  return bench::objects_of_frame(number).data();
}

extern "C" EMSCRIPTEN_KEEPALIVE void draw_frame(unsigned number, bool by_name) {
  static const Device device = gles::open({.window = window_of("#tenon")});
  static Surface surface{device, window_of("#tenon"), {.srgb = false}};
  static const std::shared_ptr<Model> model =
      bench::make_model(device, link_shaders({shaders::object_vert::shader(), shaders::object_frag::shader()}));
  (by_name ? bench::draws_by_name : bench::draws_by_handle)(model, surface.next())(number);
  surface.present();
}
