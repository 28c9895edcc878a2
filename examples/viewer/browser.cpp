// The viewer in a page, with its shaders and its scene built in. A drag turns it.
#include <emscripten/html5.h>

#include <map>

#include "../support.hpp"
#include "renderer.hpp"
#include "shaders.hpp"

namespace {

viewer::Shaders embedded_shaders(const tenon::Device& device) {
  using namespace shaders;
  const std::map<std::string, tenon::Shader> all{
      {"lit", example::shader_for(device, lit::shader(), lit_vert::shader(), lit_frag::shader())},
      {"shadow", example::shader_for(device, shadow::shader(), shadow_vert::shader(), shadow_frag::shader())},
      {"sky", example::shader_for(device, sky::shader(), sky_vert::shader(), sky_frag::shader())},
      {"tone", example::shader_for(device, tone::shader(), tone_vert::shader(), tone_frag::shader())}};
  return [all](const std::string& name) { return all.at(name); };
}

struct Garden {
  Garden(const tenon::Device& device, viewer::View* shared)
      : renderer{device, viewer::load_scene(example::file("garden.glb")), embedded_shaders(device)}, view{shared} {}

  void draw(const tenon::RenderTarget& screen, float seconds) {
    view->time = seconds;
    renderer.draw(screen, *view);
  }

  viewer::Renderer renderer;
  viewer::View* view;
};

}  // namespace

int main() {
  static viewer::View view;
  const auto on_move = [](int /*type*/, const EmscriptenMouseEvent* mouse, void* /*unused*/) {
    if (mouse->buttons != 0) view.drag({mouse->movementX, mouse->movementY});
    return true;
  };
  emscripten_set_mousemove_callback("canvas", nullptr, false, on_move);
  example::run<Garden>("viewer", {}, &view);
}
