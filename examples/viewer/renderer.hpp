#pragma once

#include <tenon/tenon.hpp>

#include "scene.hpp"

namespace viewer {

/// Gives the shader of that name in the device's language.
using Shaders = std::function<tenon::Shader(const std::string& name)>;

/// What the panel and the mouse can change. Angles are in radians.
struct View {
  float turn = 0.5F;
  float tilt = 0.3F;
  float distance = 2.1F;  ///< In radii of the scene.
  float sun_turn = -0.7F;
  float exposure = 1;
  float time = 0;
  bool plays = true;
  bool merges = true;

  /// By a movement of the mouse, in pixels.
  void drag(glm::vec2 by) {
    turn -= by.x / 200;
    tilt = glm::clamp(tilt + (by.y / 200), -1.5F, 1.5F);
  }
};

struct Frame {
  glm::mat4 camera;
  glm::mat4 inverse_camera;
  glm::mat4 sun_camera;
  glm::vec3 eye;
  glm::vec3 to_sun;
};
TENON_FIELDS(Frame, camera, inverse_camera, sun_camera, eye, to_sun);

/// Draws a scene in three passes: its shadows, its light, and that light fitted to a screen.
class Renderer {
 public:
  Renderer(const tenon::Device& device, Scene scene, const Shaders& shaders);

  void reload(const Shaders& shaders);
  void draw(const tenon::RenderTarget& screen, const View& view);

 private:
  struct Part {
    const Node* node;
    std::size_t primitive;
    glm::mat4 world;
    float distance;
  };

  /// The attachments of the second pass.
  struct Canvas {
    tenon::Texture samples;
    tenon::Texture depth;
    tenon::Texture light;
  };

  void add_materials();
  void fit_canvas(std::uint32_t width, std::uint32_t height);
  [[nodiscard]] Frame frame_for(const View& view, float aspect) const;
  /// The solid ones by their primitives, so that their draws merge. Then the transparent ones, farthest first.
  [[nodiscard]] std::vector<Part> parts_seen_from(const glm::vec3& eye) const;
  void place(tenon::Model& model, const Part& part) const;
  [[nodiscard]] std::size_t look_of(const Part& part) const { return scene_.primitives[part.primitive].look; }
  [[nodiscard]] bool is_transparent(const Part& part) const { return scene_.looks.at(look_of(part)).is_transparent; }

  tenon::Device device_;
  Scene scene_;
  Sphere bounds_ = scene_.bounds();
  Pose pose_;
  tenon::Model caster_, opaque_, glass_, sky_, tone_;
  std::vector<tenon::VertexArray> meshes_;
  std::vector<tenon::Material> materials_;
  tenon::Texture shadow_map_;
  std::optional<Canvas> canvas_;
};

}  // namespace viewer
