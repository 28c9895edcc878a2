#include "support/device.hpp"

namespace tenon::test {
namespace {

using Floats = std::vector<float>;

class Meshes : public OnDevice {
 protected:
  [[nodiscard]] Reds draw_mesh(Model& model, const VertexArray& mesh) const {
    return render([&](Pass& pass) { model.draw(pass, mesh); });
  }

  /// Adds `gain` and a texel to the red of the uniform block `spot`.
  [[nodiscard]] static Shader lit(const std::string& more = {}) {
    return shader(
        {"struct Dot { x: f32, value: f32 } @group(0) @binding(0) var<uniform> spot: Dot;"
         "@group(1) @binding(0) var<uniform> gain: f32; @group(1) @binding(1) var image: texture_2d<f32>;",
         "", "at.x += spot.x; red = spot.value + gain + 255 * textureLoad(image, vec2(0), 0).r" + more + ";",
         "uniform Dot { float x, value; } spot; uniform Gain { float gain; }; uniform highp sampler2D image;",
         "at.x += spot.x; red = spot.value + gain + 255.0 * texelFetch(image, ivec2(0), 0).r" + more + ";"});
  }

  [[nodiscard]] Texture texel(std::uint8_t red) const {
    return {device, {.format = TextureFormat::r8unorm}, bytes(std::array{red})};
  }

  [[nodiscard]] static Material material(const Model& model, float gain, const Texture& image) {
    Material made{model};
    made.set("gain", gain);
    made.set("image", image);
    return made;
  }

  [[nodiscard]] Reds draw_each(Model& model, const std::vector<const Material*>& materials) const {
    return render([&](Pass& pass) {
      for (float x = 0; const Material* each : materials) {
        model.set("x", x++);
        model.set("value", 100.0F);
        each != nullptr ? model.draw(pass, *each, {.vertex_count = 1}) : model.draw(pass, {.vertex_count = 1});
      }
    });
  }
};

INSTANTIATE_TEST_SUITE_P(, Meshes, testing::ValuesIn(every_api), api_name);

TEST_P(Meshes, OneServesEveryShaderThatItFeeds) {
  const std::vector<BufferLayout> layout{
      {.name = "records", .attributes = {{"value", VertexFormat::float16x2}, {"x", VertexFormat::float32}}}};
  const VertexArray mesh{
      device,
      layout,
      {{"x", Floats{0, 1, 3}}, {"value", std::vector<vec2f>{{10, 0}, {20, 0}, {30, 0}}}, {"extra", Floats{1, 2, 3}}},
      std::vector<std::uint16_t>{0, 2},
      Topology::point_list};
  Model both = points(pixel_shader());
  Model place_only =
      points(shader({"", "@location(7) x: f32", "at.x += x;", "layout(location = 7) in float x;", "at.x += x;"}));
  Model other = points(shader({"", "@location(0) extra: f32, @location(1) x: f32", "at.x += x; red = extra;",
                               "in float extra, x;", "at.x += x; red = extra;"}));
  Model hungry = points(shader({"", "@location(0) normal: f32", "red = normal;", "in float normal;", "red = normal;"}));
  Model whole = points(shader({"", "@location(0) x: u32", "red = f32(x);", "in uint x;", "red = float(x);"}));
  EXPECT_EQ(draw_mesh(both, mesh), (Reds{10, 0, 0, 30}));
  EXPECT_EQ(draw_mesh(place_only, mesh), (Reds{255, 0, 0, 255}));
  EXPECT_EQ(draw_mesh(other, mesh), (Reds{1, 0, 0, 3}));
  EXPECT_NE(to_string(thrown_by([&] { std::ignore = draw_mesh(hungry, mesh); })).find("'normal'"), std::string::npos);
  EXPECT_NE(to_string(thrown_by([&] { std::ignore = draw_mesh(whole, mesh); })).find("'x'"), std::string::npos);

  Model pairs = points(shader({"", "@location(0) extra: vec2f", "red = extra.y;", "in vec2 extra;", "red = extra.y;"}));
  EXPECT_REFUSED(draw_mesh(pairs, mesh), Id::type_mismatch, "'extra'", "one number");

  both.set_attributes({{"x", Floats{2}}, {"value", Floats{5}}});
  EXPECT_EQ(draw_mesh(place_only, both.vertex_array()), (Reds{0, 0, 255, 0}));
}

TEST_P(Meshes, AMaterialStandsInForSomeBindings) {
  Model model = points(lit());
  Material bare{model};
  Material first = material(model, 1, texel(10));
  const Material second = material(model, 2, texel(20));
  EXPECT_REFUSED(draw_each(model, {&bare}), Id::binding_unset, "'image'", "material");
  model.set("gain", 3.0F);
  model.set("image", texel(30));
  bare.set("gain", 4.0F);
  EXPECT_EQ(draw_each(model, {&first, &second, nullptr, &bare}), (Reds{111, 122, 133, 134}));
  first.set("gain", 5.0F);
  Model sibling = points(lit());
  EXPECT_EQ(draw_each(sibling, {&first}), (Reds{115, 0, 0, 0}));
  Model stranger = points(dot_shader());
  EXPECT_REFUSED(draw_each(stranger, {&first}), Id::invalid_argument, "material");
  model.reload(lit(" + 7.0"));
  EXPECT_EQ(draw_each(model, {&first, &second}), (Reds{122, 129, 0, 0}));
  model.reload(
      shader({"@group(0) @binding(0) var<uniform> gain: f32; @group(0) @binding(1) var<uniform> more: f32;", "",
              "red = gain + more;", "uniform Gain { float gain; }; uniform float more;", "red = gain + more;"}));
  first.set("more", 2.0F);
  EXPECT_EQ(render([&](Pass& pass) { model.draw(pass, first, {.vertex_count = 1}); })[0], 7);
}

TEST_P(Meshes, AChangeOfMaterialCostsOneBindGroup) {
  Model model = points(lit());
  const std::array materials{material(model, 1, texel(10)), material(model, 2, texel(20))};
  model.zero("spot");
  const auto changes_for = [&](std::size_t draws) {
    const std::uint64_t before = device.statistics().state_changes;
    std::ignore = render([&](Pass& pass) {
      for (std::size_t i = 0; i < draws; ++i) model.draw(pass, materials.at(i % 2), {.vertex_count = 1});
    });
    return device.statistics().state_changes - before;
  };
  const std::uint64_t for_two = changes_for(2);
  const std::uint64_t made = device.statistics().bind_groups_made;
  EXPECT_EQ(changes_for(12), for_two + 10);
  EXPECT_EQ(device.statistics().bind_groups_made, made);
}

}  // namespace
}  // namespace tenon::test
