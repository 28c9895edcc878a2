#pragma once

#include "frames.hpp"

// A scene of textured meshes, each object with its own matrix and colour. All depths differ, so any order gives one
// picture.

namespace tenon::bench {

struct SceneVertex {
  glm::vec2 position;
  glm::vec2 uv;
};

struct SceneMesh {
  std::vector<SceneVertex> vertices;
  std::vector<std::uint16_t> indices;  ///< An even number of them.
};

struct SceneMaterial {
  static constexpr std::uint32_t side = 4;

  glm::vec4 tint;
  std::array<std::uint32_t, std::size_t{side} * side> texels;
};

struct Placed {
  std::uint32_t material;
  std::uint32_t mesh;

  friend auto operator<=>(const Placed&, const Placed&) = default;
};

struct Scene {
  enum class Order : std::uint8_t { sorted, shuffled };
  static constexpr std::size_t count = 8000;

  /// `size` is an object's radius, where the picture is 2 across.
  Scene(Order order, float size);

  [[nodiscard]] Objects objects(unsigned frame) const { return frames.at(frame % 2); }
  [[nodiscard]] static glm::mat4 camera(unsigned frame) { return glm::mat4{frame % 2 == 0 ? 1.F : 2.F}; }

  /// Calls `material` and `mesh` when they change, and `draw(first, count)` for each run of objects that share both.
  template <class SetMaterial, class SetMesh, class Draw>
  void walk(const SetMaterial& material, const SetMesh& mesh, const Draw& draw) const {
    for (std::uint32_t first = 0, end = 0; first < count; first = end) {
      while (end < count && placed[end] == placed[first]) ++end;
      if (first == 0 || placed[first].material != placed[first - 1].material) material(placed[first].material);
      if (first == 0 || placed[first].mesh != placed[first - 1].mesh) mesh(placed[first].mesh);
      draw(first, end - first);
    }
  }

  std::vector<SceneMesh> meshes;
  std::vector<SceneMaterial> materials;
  std::vector<Placed> placed;
  std::array<std::vector<DrawnObject>, 2> frames;
};

using SharedScene = std::shared_ptr<const Scene>;

inline const RenderTargetOptions scene_target{
    .width = picture_side, .height = picture_side, .depth = TextureFormat::depth32float};

[[nodiscard]] Texture texture_of(const Device& device, const SceneMaterial& material);
[[nodiscard]] Sampler scene_sampler(const Device& device);

// The shader has the blocks `camera`, `tint` and `object`, the texture `image`, and the inputs `position` and `uv`.
[[nodiscard]] Frame with_one_model(const Device& device, const Shader& shader, const RenderTarget& target,
                                   const SharedScene& scene, Merging merging = Merging::neighbours);
[[nodiscard]] Frame with_a_model_each(const Device& device, const Shader& shader, const RenderTarget& target,
                                      const SharedScene& scene);

/// Draws a scene with the API's own calls: with an instanced draw for each run, or else one draw for each object.
using HandScene = std::function<Frame(const SharedScene& scene, bool is_instanced)>;

/// Adds the rows that both backends have, and returns the sorted one.
DrawWorkload add_scenes(const std::string& name, const Device& device, const Shader& shader, const RenderTarget& target,
                        const HandScene& by_hand, double instanced_goal);

[[nodiscard]] SharedScene sorted_scene();

/// Adds SDL's GPU API as a baseline for the sorted scene.
void add_sdl(const DrawWorkload& workload);

}  // namespace tenon::bench
