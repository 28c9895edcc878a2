#include <iostream>

#include <tenon/tenon.hpp>
#include <tenon/webgpu.hpp>

#include "draw_shaders.hpp"

int main() {
  const tenon::Device device = tenon::webgpu::open();
  tenon::Model fill{device, {.shader = tenon::shader_from_source(game::gpu::fill::source, tenon::Language::wgsl)}};
  fill.set("paint.color", tenon::vec3f{1.0F, 0.0F, 0.2F});
  fill.set("paint.opacity", 1.0F);

  const tenon::RenderTarget target{device, {.width = 4, .height = 4}};
  tenon::Pass pass{target};
  fill.draw(pass, {.vertex_count = 3});
  pass.end();
  const tenon::Image image = target.read_pixels();
  for (std::size_t i = 0; i < 4; ++i) std::cout << static_cast<int>(image.pixels[i]) << (i < 3 ? ' ' : '\n');
}
