// Instanced quads, from an interleaved 32-byte record and a 16-byte instance record, both uploaded as they are.

#include "shaders.hpp"
#include "support.hpp"

struct Vertex {
  glm::vec3 positions;
  glm::vec3 normals;
  glm::vec2 colors;
};
TENON_FIELDS(Vertex, positions, normals, colors);

struct Instance {
  glm::vec3 offset;
  float opacity;
};
TENON_FIELDS(Instance, TENON_AS(offset, "instanceOffsets"), TENON_AS(opacity, "instanceOpacity"));

struct Quads {
  explicit Quads(const tenon::Device& device)
      : model{device,
              {
                  .shader = example::shader_for(device, shaders::quads::shader(), shaders::quads_vert::shader(),
                                                shaders::shade_frag::shader()),
                  .buffer_layout = {tenon::buffer_layout_of<Vertex>("vertices"),
                                    tenon::buffer_layout_of<Instance>("instances")},
              }} {
    const std::vector<Vertex> vertices{{{-0.25, -0.25, 0}, {0, -1, 1}, {0, 0}},
                                       {{0.25, -0.25, 0}, {1, 0, 1}, {1, 0}},
                                       {{-0.25, 0.25, 0}, {0, 1, 1}, {0, 1}},
                                       {{0.25, 0.25, 0}, {0, 0, 1}, {1, 1}}};
    const std::vector<Instance> instances{
        {{-0.6, -0.6, 0}, 1}, {{0.1, -0.4, 0}, 0.8F}, {{0.6, 0.3, 0}, 0.6F}, {{-0.4, 0.5, 0}, 0.4F}};
    model.set_buffer("vertices", std::as_bytes(std::span{vertices}));
    model.set_buffer("instances", std::as_bytes(std::span{instances}));
    model.set_indices(std::array<std::uint16_t, 6>{0, 1, 2, 2, 1, 3});
  }

  void draw(const tenon::RenderTarget& target, float /*seconds*/) {
    tenon::Pass pass{target};
    model.draw(pass, {.instance_count = 4});
    pass.end();
  }

  tenon::Model model;
};

int main() { example::run<Quads>("quads", example::flat); }
