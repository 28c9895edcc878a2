// A ray-marched cloud, driven by one plain struct.

#include "cloud.hpp"

#include <tenon/webgpu.hpp>

int main() {
  const tenon::Device device = tenon::webgpu::open();
  tenon::Model cloud{device, {.shader = tenon::load_shader(example::file("shaders/cloud.wgsl"))}};
  cloud.set_attributes({{"position", screen_corners}});
  cloud.set("scene", SceneData{});

  const tenon::RenderTarget target{device};
  tenon::Pass pass{target};
  cloud.draw(pass);
  pass.end();
  example::save_png(target.read_pixels(), "cloud.png");
}
