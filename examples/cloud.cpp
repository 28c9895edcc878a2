// A ray-marched cloud, driven by one plain struct.

#include "cloud.hpp"

#include "shaders.hpp"

struct Cloud {
  explicit Cloud(const tenon::Device& device)
      : model{device,
              {.shader = example::shader_for(device, shaders::cloud::shader(), shaders::cloud_vert::shader(),
                                             shaders::cloud_frag::shader())}} {
    model.set_attributes({{"position", screen_corners}});
  }

  void draw(const tenon::RenderTarget& target, float seconds) {
    SceneData scene;
    scene.uTime += seconds;
    model.set("SceneData", scene);
    tenon::Pass pass{target};
    model.draw(pass);
    pass.end();
  }

  tenon::Model model;
};

int main() { example::run<Cloud>("cloud", example::flat); }
