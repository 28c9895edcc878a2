#include "renderer.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <ranges>

#include "sky.hpp"

namespace viewer {
namespace {

using enum tenon::TextureFormat;

constexpr glm::vec3 up{0, 1, 0};
constexpr tenon::Draw whole_screen{.vertex_count = 3};

glm::vec3 direction(float turn, float tilt) {
  return {std::sin(turn) * std::cos(tilt), std::sin(tilt), std::cos(turn) * std::cos(tilt)};
}

tenon::VertexArray make_mesh(const tenon::Device& device, const Primitive& primitive) {
  return {device,
          {},
          {{"position", primitive.positions},
           {"normal", primitive.normals},
           {"uv", primitive.uvs},
           {"color", primitive.colors},
           {"joint", primitive.joints},
           {"weight", primitive.weights}},
          primitive.indices};
}

}  // namespace

Renderer::Renderer(const tenon::Device& device, Scene scene, const Shaders& shaders)
    : device_(device),
      scene_(std::move(scene)),
      caster_(device, {.shader = shaders("shadow"), .depth = {.bias = 64, .bias_slope = 3}}),
      opaque_(device, {.shader = shaders("lit")}),
      glass_(device, {.shader = opaque_.shader(), .depth = {.write = false}, .blend = tenon::alpha_blend}),
      sky_(device, {.shader = shaders("sky"), .depth = {tenon::Compare::less_equal, false}}),
      tone_(device, {.shader = shaders("tone")}),
      shadow_map_(device, {2048, 2048, depth24plus}) {
  const tenon::Texture sky = make_sky(device);
  for (tenon::Model* model : {&opaque_, &glass_, &sky_}) model->set("sky", sky, tenon::Sampler{device});
  for (tenon::Model* model : {&opaque_, &glass_})
    model->set("shadow_map", shadow_map_, tenon::Sampler{device, {.compare = tenon::Compare::less_equal}});
  for (tenon::Model* model : {&opaque_, &glass_, &caster_}) model->zero("joints");
  for (const Primitive& primitive : scene_.primitives) meshes_.push_back(make_mesh(device, primitive));
  add_materials();
}

void Renderer::reload(const Shaders& shaders) {
  caster_.reload(shaders("shadow"));
  opaque_.reload(shaders("lit"));
  glass_.reload(opaque_.shader());
  sky_.reload(shaders("sky"));
  tone_.reload(shaders("tone"));
}

void Renderer::add_materials() {
  const tenon::Image white{1, 1, rgba8unorm, std::vector(4, std::byte{255})};
  std::map<std::pair<const tenon::Image*, tenon::TextureFormat>, tenon::Texture> textures;
  for (const Look& look : scene_.looks) {
    tenon::Material& material = materials_.emplace_back(opaque_);
    const auto set = [&](std::string_view name, const Map& map, tenon::TextureFormat format) {
      const tenon::Image& image = map.image ? scene_.images.at(*map.image) : white;
      const tenon::TextureOptions options{
          .width = image.width, .height = image.height, .format = format, .mip_levels = tenon::all_levels};
      const tenon::Texture& texture =
          textures.try_emplace({&image, format}, device_, options, image.pixels).first->second;
      material.set(name, texture, tenon::Sampler{device_, map.sampler});
    };
    material.set("factors", look.factors);
    set("base_color_map", look.base_color, rgba8unorm_srgb);
    set("metal_rough_map", look.metal_rough, rgba8unorm);
    set("emissive_map", look.emissive, rgba8unorm_srgb);
  }
}

void Renderer::fit_canvas(std::uint32_t width, std::uint32_t height) {
  if (canvas_ && canvas_->light.options().width == width && canvas_->light.options().height == height) return;
  canvas_ = {.samples = {device_, {width, height, rgba16float, 4}},
             .depth = {device_, {width, height, depth24plus, 4}},
             .light = {device_, {width, height, rgba16float}}};
  tone_.set("light", canvas_->light);
}

Frame Renderer::frame_for(const View& view, float aspect) const {
  const auto [center, radius] = bounds_;
  const glm::vec3 eye = center + (direction(view.turn, view.tilt) * view.distance * radius);
  const glm::vec3 to_sun = direction(view.sun_turn, 0.7F);
  const glm::mat4 camera = glm::perspectiveRH_ZO(0.9F, aspect, radius / 50, radius * 20) * glm::lookAt(eye, center, up);
  const float reach = radius * 1.2F;  // An animation may leave the first pose's bounds.
  const glm::mat4 sun_camera =
      glm::orthoRH_ZO(-reach, reach, -reach, reach, -reach, reach) * glm::lookAt(center, center - to_sun, up);
  return {camera, glm::inverse(camera), sun_camera, eye, to_sun};
}

std::vector<Renderer::Part> Renderer::parts_seen_from(const glm::vec3& eye) const {
  std::vector<Part> parts;
  for (std::size_t i = 0; i < scene_.nodes.size(); ++i) {
    for (const std::size_t primitive : scene_.nodes[i].primitives)
      parts.push_back({&scene_.nodes[i], primitive, pose_.nodes[i], glm::distance(eye, glm::vec3{pose_.nodes[i][3]})});
  }
  std::ranges::sort(parts, {}, [this](const Part& part) {
    return std::tuple{is_transparent(part), is_transparent(part) ? -part.distance : 0, part.primitive, part.node};
  });
  return parts;
}

void Renderer::place(tenon::Model& model, const Part& part) const {
  model.set("world", part.world);
  if (part.node->skin) model.set_elements("joints", 0, pose_.skins.at(*part.node->skin));
}

void Renderer::draw(const tenon::RenderTarget& screen, const View& view) {
  fit_canvas(screen.width(), screen.height());
  pose_ = scene_.pose(view.time);
  const Frame frame = frame_for(view, static_cast<float>(screen.width()) / static_cast<float>(screen.height()));
  for (tenon::Model* model : {&caster_, &opaque_, &glass_, &sky_}) model->set("frame", frame);
  const std::vector<Part> parts = parts_seen_from(frame.eye);
  const auto solid = std::views::filter([this](const Part& part) { return !is_transparent(part); });
  const auto clear = std::views::filter([this](const Part& part) { return is_transparent(part); });

  const tenon::Merging merging = view.merges ? tenon::Merging::neighbours : tenon::Merging::none;

  tenon::Pass shadows{{.depth = shadow_map_, .merging = merging}};
  for (const Part& part : parts | solid) {
    place(caster_, part);
    caster_.draw(shadows, meshes_[part.primitive]);
  }
  shadows.end();

  tenon::Pass light{{.colors = {{.texture = canvas_->samples, .store = false, .resolve = canvas_->light}},
                     .depth = canvas_->depth,
                     .store_depth = false,
                     .merging = merging}};
  const auto shade = [&](tenon::Model& model, const Part& part) {
    place(model, part);
    model.draw(light, meshes_[part.primitive], materials_[look_of(part)]);
  };
  for (const Part& part : parts | solid) shade(opaque_, part);
  sky_.draw(light, whole_screen);
  for (const Part& part : parts | clear) shade(glass_, part);
  light.end();

  tenon::Pass last{screen};
  tone_.set("exposure", view.exposure);
  tone_.draw(last, whole_screen);
  last.end();
}

}  // namespace viewer
