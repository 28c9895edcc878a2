// A triangle, turned by a uniform matrix.

#include <glm/gtc/matrix_transform.hpp>

#include "shaders.hpp"
#include "support.hpp"

struct Triangle {
  explicit Triangle(const tenon::Device& device)
      : model{device,
              {.shader = example::shader_for(device, shaders::triangle::shader(), shaders::triangle_vert::shader(),
                                             shaders::shade_frag::shader())}} {
    const std::vector<glm::vec2> positions{{0, 0.5}, {-0.5, -0.5}, {0.5, -0.5}};
    const std::vector<glm::vec3> colors{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    model.set_attributes({{"position", positions}, {"color", colors}});
  }

  void draw(const tenon::RenderTarget& target, float seconds) {
    model.set("rotation", glm::rotate(glm::mat4{1}, glm::radians(30.0F) + seconds, {0, 0, 1}));
    tenon::Pass pass{target};
    model.draw(pass);
    pass.end();
  }

  tenon::Model model;
};

int main() { example::run<Triangle>("triangle", example::flat); }
