#include "scene.hpp"

#include <algorithm>
#include <numbers>
#include <random>

namespace tenon::bench {
namespace {

constexpr std::uint32_t material_count = 16;
constexpr std::uint32_t mesh_count = 40;

/// A fan of 2 to 8 triangles.
SceneMesh polygon(std::uint32_t number) {
  SceneMesh mesh;
  const auto corners = static_cast<std::uint16_t>(4 + (number % 4 * 2));
  for (std::uint16_t i = 0; i < corners; ++i) {
    const float angle = (2 * std::numbers::pi_v<float> * static_cast<float>(i) / corners) + static_cast<float>(number);
    const glm::vec2 way{std::cos(angle), std::sin(angle)};
    mesh.vertices.push_back({way, (way / 2.F) + 0.5F});
    if (i >= 2) mesh.indices.insert(mesh.indices.end(), {0, static_cast<std::uint16_t>(i - 1), i});
  }
  return mesh;
}

const std::vector<BufferLayout> layout{
    {.name = "vertices", .attributes = {{"position", VertexFormat::float32x2}, {"uv", VertexFormat::float32x2}}}};

std::vector<VertexArray> meshes_of(const Device& device, const Shader& shader, const Scene& scene) {
  std::vector<VertexArray> meshes;
  for (const SceneMesh& mesh : scene.meshes) {
    meshes.emplace_back(device, shader.layout(), layout)
        .set_buffer("vertices", std::as_bytes(std::span{mesh.vertices}));
    meshes.back().set_indices(mesh.indices);
  }
  return meshes;
}

}  // namespace

Scene::Scene(Order order, float size) {
  std::minstd_rand random;  // Every run draws the same.
  const auto any = [&] { return static_cast<float>(random() % 1024) / 1024; };
  for (std::uint32_t i = 0; i < mesh_count; ++i) meshes.push_back(polygon(i));
  for (std::uint32_t i = 0; i < material_count; ++i) {
    for (std::uint32_t& texel : materials.emplace_back(SceneMaterial{{any(), 1, 1, 1}, {}}).texels)
      texel = static_cast<std::uint32_t>(random()) | 0xFF800000U;
  }
  for (std::size_t i = 0; i < count; ++i) {
    placed.push_back(
        {static_cast<std::uint32_t>(random() % material_count), static_cast<std::uint32_t>(random() % mesh_count)});
    for (std::vector<DrawnObject>& frame : frames) {
      glm::mat4 matrix{size};
      matrix[3] = {(any() * 2) - 1, (any() * 2) - 1, static_cast<float>(i * 2001 % count) / 8192, 1};
      frame.push_back({matrix, {any(), any(), 1, 1}});
    }
  }
  if (order == Order::sorted) std::ranges::sort(placed);
}

SharedScene sorted_scene() { return std::make_shared<Scene>(Scene::Order::sorted, 0.01F); }

Texture texture_of(const Device& device, const SceneMaterial& material) {
  return {device, {SceneMaterial::side, SceneMaterial::side}, std::as_bytes(std::span{material.texels})};
}

Sampler scene_sampler(const Device& device) { return Sampler{device, {Filter::nearest, Filter::nearest}}; }

Frame with_one_model(const Device& device, const Shader& shader, const RenderTarget& target, const SharedScene& scene,
                     Merging merging) {
  struct Renderer {
    Model model;
    std::vector<VertexArray> meshes;
    std::vector<Material> materials{};
  };
  const auto made =
      std::make_shared<Renderer>(Renderer{{device, {.shader = shader}}, meshes_of(device, shader, *scene)});
  for (const SceneMaterial& material : scene->materials) {
    made->materials.emplace_back(made->model).set("tint", material.tint);
    made->materials.back().set("image", texture_of(device, material), scene_sampler(device));
  }
  return [=, object = made->model.field<DrawnObject>("object")](unsigned number) {
    auto& [model, meshes, materials] = *made;
    const Objects objects = scene->objects(number);
    Pass pass{target, {.merging = merging}};
    model.set("camera", Scene::camera(number));
    for (std::size_t i = 0; i < Scene::count; ++i) {
      model.set(object, objects[i]);
      model.draw(pass, meshes[scene->placed[i].mesh], materials[scene->placed[i].material]);
    }
    pass.end();
  };
}

Frame with_a_model_each(const Device& device, const Shader& shader, const RenderTarget& target,
                        const SharedScene& scene) {
  const SharedBlock camera{device, shader.block("camera")};
  std::vector<std::pair<SharedBlock, Texture>> looks;
  for (const SceneMaterial& material : scene->materials)
    looks.emplace_back(SharedBlock{device, shader.block("tint")}, texture_of(device, material))
        .first->set(material.tint);
  const auto models = std::make_shared<std::vector<Model>>();
  for (const Placed& each : scene->placed) {
    Model& model = models->emplace_back(device, ModelOptions{.shader = shader});
    model.set("camera", camera);
    model.set("tint", looks[each.material].first);
    model.set("image", looks[each.material].second, scene_sampler(device));
  }
  return [=, meshes = std::make_shared<std::vector<VertexArray>>(meshes_of(device, shader, *scene)),
          object = models->front().field<DrawnObject>("object")](unsigned number) {
    const Objects objects = scene->objects(number);
    Pass pass{target};
    camera->set(Scene::camera(number));
    for (std::size_t i = 0; i < Scene::count; ++i) {
      (*models)[i].set(object, objects[i]);
      (*models)[i].draw(pass, (*meshes)[scene->placed[i].mesh]);
    }
    pass.end();
  };
}

DrawWorkload add_scenes(const std::string& name, const Device& device, const Shader& shader, const RenderTarget& target,
                        const HandScene& by_hand, double instanced_goal) {
  const auto add = [&](const std::string& row, const SharedScene& scene, Merging merging, double goal) {
    DrawWorkload workload{name + row, Scene::count, target, with_one_model(device, shader, target, scene, merging)};
    workload.against("hand", goal, by_hand(scene, false));
    return workload;
  };
  DrawWorkload sorted = add(".sorted", sorted_scene(), Merging::neighbours, 3);
  sorted.against("instanced", instanced_goal, by_hand(sorted_scene(), true));
  const auto shuffled = std::make_shared<Scene>(Scene::Order::shuffled, 0.01F);
  add(".any_order", shuffled, Merging::any_order, 3);
  add(".shuffled", shuffled, Merging::neighbours, 0.95);
  add(".frame", std::make_shared<Scene>(Scene::Order::sorted, 0.15F), Merging::neighbours, 1);
  return sorted;
}

}  // namespace tenon::bench
