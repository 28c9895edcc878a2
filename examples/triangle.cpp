// A triangle, turned 30 degrees by a uniform matrix.

#include <glm/gtc/matrix_transform.hpp>

#include <tenon/webgpu.hpp>

#include "support.hpp"

int main() {
  const tenon::Device device = tenon::webgpu::open();
  tenon::Model triangle{device, {.shader = tenon::load_shader(example::file("shaders/triangle.wgsl"))}};

  const std::vector<glm::vec2> positions{{0, 0.5}, {-0.5, -0.5}, {0.5, -0.5}};
  const std::vector<glm::vec3> colors{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
  triangle.set_attributes({{"position", positions}, {"color", colors}});
  triangle.set("rotation", glm::rotate(glm::mat4{1}, glm::radians(30.0F), {0, 0, 1}));

  const tenon::RenderTarget target{device};
  tenon::Pass pass{target};
  triangle.draw(pass);
  pass.end();
  example::save_png(target.read_pixels(), "triangle.png");
}
