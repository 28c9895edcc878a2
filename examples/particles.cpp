// Particles moved by a compute shader, and drawn from the same buffer.

#include <random>

#include <tenon/webgpu.hpp>

#include "support.hpp"

struct Particle {
  glm::vec2 position;
  glm::vec2 velocity;
  glm::vec3 color;
};
TENON_FIELDS(Particle, position, velocity, color);

int main() {
  using enum tenon::VertexFormat;
  using tenon::wgsl_storage;
  const tenon::Device device = tenon::webgpu::open();
  const tenon::Shader shader = tenon::load_shader(example::file("shaders/particles.wgsl"));

  // A straight bar, which the orbits wind into a spiral.
  std::vector<Particle> bar(64 * 512);
  std::minstd_rand random;
  std::normal_distribution<float> spread{0, 0.03F};
  for (std::size_t i = 0; i < bar.size(); ++i) {
    const float along = (1.8F * static_cast<float>(i) / static_cast<float>(bar.size())) - 0.9F;
    const glm::vec2 position{along + spread(random), spread(random)};
    bar[i] = {position, 0.316F * glm::normalize(glm::vec2{-position.y, position.x}),
              0.2F * glm::mix(glm::vec3{1, 0.7, 0.3}, {0.3, 0.5, 1}, std::abs(along))};
  }
  tenon::Computation motion{device, {.shader = shader}};
  motion.set("particles", bar);
  motion.set("seconds", 0.02F);
  for (int step = 0; step < 200; ++step) motion.dispatch(512);

  tenon::Model points{
      device,
      {
          .shader = shader,
          .buffer_layout = {{.name = "particles",
                             .byte_stride = tenon::stride_of<wgsl_storage, Particle>,
                             .attributes = {{"position", float32x2},
                                            {"color", float32x3, tenon::offset_of<wgsl_storage, Particle>("color")}}}},
          .primitive = {.topology = tenon::Topology::point_list},
          .blend = tenon::additive_blend,
      }};
  points.set_buffer("particles", motion.buffer("particles"));

  const tenon::RenderTarget target{device};
  tenon::Pass pass{target};
  points.draw(pass);
  pass.end();
  example::save_png(target.read_pixels(), "particles.png");
}
