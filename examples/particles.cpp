// Particles moved by a compute shader, and drawn from the same buffer. It needs WebGPU.

#include <random>

#include "shaders.hpp"
#include "support.hpp"

struct Particle {
  glm::vec2 position;
  glm::vec2 velocity;
  glm::vec3 color;
};
TENON_FIELDS(Particle, position, velocity, color);

using enum tenon::VertexFormat;
using tenon::wgsl_storage;

struct Galaxy {
  explicit Galaxy(const tenon::Device& device)
      : motion{device, {.shader = shaders::particles::shader()}},
        points{device,
               {
                   .shader = shaders::particles::shader(),
                   .buffer_layout = {{.name = "particles",
                                      .byte_stride = tenon::stride_of<wgsl_storage, Particle>,
                                      .attributes = {{"position", float32x2},
                                                     {"color", float32x3,
                                                      tenon::offset_of<wgsl_storage, Particle>("color")}}}},
                   .primitive = {.topology = tenon::Topology::point_list},
                   .blend = tenon::additive_blend,
               }} {
    // A straight bar, which the orbits wind into a spiral.
    std::vector<Particle> bar(64 * 512);
    std::minstd_rand random;
    for (std::size_t i = 0; i < bar.size(); ++i) {
      const auto spread = [&] { return static_cast<float>((random() % 1000) + (random() % 1000)) / 13'000 - 0.077F; };
      const float along = (1.8F * static_cast<float>(i) / static_cast<float>(bar.size())) - 0.9F;
      const glm::vec2 position{along + spread(), spread()};
      bar[i] = {position, 0.316F * glm::normalize(glm::vec2{-position.y, position.x}),
                0.2F * glm::mix(glm::vec3{1, 0.7, 0.3}, {0.3, 0.5, 1}, std::abs(along))};
    }
    motion.set("particles", bar);
    motion.set("seconds", 0.02F);
    for (int step = 0; step < 200; ++step) motion.dispatch(512);
    points.set_buffer("particles", motion.buffer("particles"));
  }

  void draw(const tenon::RenderTarget& target, float seconds) {
    if (seconds > 0) motion.dispatch(512);
    tenon::Pass pass{target};
    points.draw(pass);
    pass.end();
  }

  tenon::Computation motion;
  tenon::Model points;
};

int main() { example::run<Galaxy>("particles", example::flat); }
