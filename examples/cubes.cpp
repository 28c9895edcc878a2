// Three instanced cubes, from 24 vertices and 30 strip indices with restarts.

#include <glm/gtc/matrix_transform.hpp>

#include "shaders.hpp"
#include "support.hpp"

using enum tenon::VertexFormat;

struct Cubes {
  explicit Cubes(const tenon::Device& device)
      : model{device,
              {
                  .shader = example::shader_for(device, shaders::cube::shader(), shaders::cube_vert::shader(),
                                                shaders::shade_frag::shader()),
                  .buffer_layout = {{.name = "vertices", .attributes = {{"position", float32x3}, {"color", unorm8x4}}}},
                  .primitive = {.topology = tenon::Topology::triangle_strip, .cull_mode = tenon::CullMode::back},
              }} {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> colors;
    std::vector<std::uint16_t> indices;
    for (int face = 0; face < 6; ++face) {
      const glm::mat3 axes{face < 3 ? 1.0F : -1.0F};
      for (const glm::vec2 corner : {glm::vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
        indices.push_back(static_cast<std::uint16_t>(positions.size()));
        positions.push_back(axes[face % 3] + (corner.x * axes[(face + 1) % 3]) +
                            (corner.y * glm::abs(axes[(face + 2) % 3])));
        colors.push_back(0.8F * (face < 3 ? axes[face] : 1.0F + axes[face % 3]));
      }
      indices.push_back(tenon::restart_index<std::uint16_t>);
    }
    model.set_attributes({{"position", positions}, {"color", colors}});
    model.set_indices(indices);
  }

  void draw(const tenon::RenderTarget& target, float seconds) {
    std::vector<glm::mat4> models;
    for (const glm::vec3 place : {glm::vec3{-0.6, -1, 1.5}, {1.8, 0.6, -1}, {-1.9, 2, -1.5}}) {
      models.push_back(glm::rotate(glm::translate(glm::mat4{1}, place), 0.9F + place.x + seconds,
                                   glm::normalize(glm::vec3{1, 2, 0.5})));
    }
    model.set("models", models);
    model.set("viewProjection",
              glm::translate(glm::perspectiveRH_ZO(0.8F, example::aspect_of(target), 1.0F, 30.0F), {0, 0, -10}));
    tenon::Pass pass{target};
    model.draw(pass, {.instance_count = 3});
    pass.end();
  }

  tenon::Model model;
};

int main() { example::run<Cubes>("cubes", example::solid); }
