#include <random>

#include "support/device.hpp"

namespace tenon::test {
namespace {

constexpr std::uint32_t side = 64;

struct Spot {
  mat2x2f turn;
  vec2f place;
  std::int32_t sign;
  std::array<vec4f, 2> colors;
};
TENON_FIELDS(Spot, turn, place, sign, colors);

/// Overlapping, blended triangles, so that any change of order or of a value shows.
class Merges : public OnDevice {
 protected:
  /// `spot` is read in both stages, and `gain` in the fragment stage's helper. The instance's number must be 0.
  [[nodiscard]] static Shader spots(const std::string& wgsl_more = {}, const std::string& glsl_more = {}) {
    const std::string block =
        "layout(std140) uniform Spot { layout(row_major) mat2 turn; vec2 place; int sign; vec4 colors[2]; } spot;";
    return raster(R"(
      struct Spot { turn: mat2x2f, place: vec2f, sign: i32, colors: array<vec4f, 2> }
      @group(0) @binding(0) var<uniform> spot: Spot;
      @group(0) @binding(1) var<uniform> gain: f32;
      @group(0) @binding(2) var<uniform> zoom: f32;
      @group(1) @binding(0) var image: texture_2d<f32>;
      @group(1) @binding(1) var how: sampler;
      struct In { @location(0) corner: vec2f, @builtin(instance_index) instance: u32 }
      struct Out { @builtin(position) )" +
                      wgsl_more + R"( clip: vec4f, @location(0) uv: vec2f }
      @vertex fn vs(in: In) -> Out {
        return Out(vec4f(zoom * (spot.turn * in.corner + spot.place) + f32(in.instance), 0, 1), in.corner);
      }
      fn gained(color: vec4f) -> vec4f { return color * gain; }
      @fragment fn fs(in: Out) -> @location(0) vec4f {
        if spot.sign < 0 { return textureSample(image, how, in.uv) * spot.colors[1]; }
        return gained(spot.colors[u32(in.uv.x > 0.5)]);
      })",
                  block + "uniform float unused[2], zoom; in vec2 corner; out vec2 uv;" + glsl_more +
                      "void main() { uv = corner; gl_Position = vec4(zoom * (spot.turn * corner + spot.place) + "
                      "float(gl_InstanceID), 0, 1); }",
                  block + R"(uniform Gain { float gain; }; uniform sampler2D image; in vec2 uv; out vec4 color;
      vec4 gained(vec4 given) { return given * gain; }
      void main() {
        if (spot.sign < 0) { color = texture(image, uv) * spot.colors[1]; return; }
        color = gained(spot.colors[int(uv.x > 0.5)]);
      })");
  }

  [[nodiscard]] Model make_model(const Shader& code = spots(), std::optional<BlendState> blend = alpha_blend) const {
    Model model{device, {.shader = code, .blend = blend}};
    model.set("gain", 1.0F);
    model.set("zoom", 1.0F);
    model.set("image", images[0], Sampler{device});
    return model;
  }

  float any() { return static_cast<float>(random() % 257) / 256; }
  Spot any_spot() {
    return {{{{any() / 2, any() / 4}, {-any() / 4, any() / 2}}},
            {(any() * 2) - 1, (any() * 2) - 1},
            any() < 0.5 ? -7 : 7,
            {{{any(), any(), any(), any()}, {any(), any(), any(), any()}}}};
  }

  /// Draws the same with merging and without, and returns the draws that were issued with it.
  template <class Draws>
  std::uint64_t issued_for(const Draws& draws, Merging merging = Merging::neighbours) {
    std::vector<Image> pictures;
    std::uint64_t issued = 0;
    for (const Merging each : {Merging::none, merging}) {
      random.seed(7);
      const DeviceStatistics before = device.statistics();
      Pass pass{{.colors = {{canvas}}, .merging = each}};
      draws(pass);
      pass.end();
      issued = device.statistics().draws_issued - before.draws_issued;
      EXPECT_TRUE(each != Merging::none || issued == device.statistics().draws - before.draws);
      pictures.push_back(canvas.read());
    }
    EXPECT_TRUE(pictures[0].pixels == pictures[1].pixels);
    EXPECT_LT(std::ranges::count(reds(pictures[0]), 0), side * side);
    return issued;
  }

  std::uint64_t issued_for_spots(Model& model, int count, const Draw& arguments = {}) {
    return issued_for([&](Pass& pass) {
      for (int i = 0; i < count; ++i) {
        model.set("spot", any_spot());
        model.draw(pass, meshes[0], arguments);
      }
    });
  }

  std::minstd_rand random;
  Texture canvas{device, {side, side}};
  std::array<Texture, 2> images{Texture{device, {2, 1}, bytes(std::array{0xFF2080FFU, 0x80FF4010U})},
                                Texture{device, {}, bytes(std::array{0xC01020F0U})}};
  std::array<VertexArray, 2> meshes{VertexArray{device, {}, {{"corner", std::vector<vec2f>{{0, 0}, {1, 0}, {0, 1}}}}},
                                    VertexArray{device,
                                                {},
                                                {{"corner", std::vector<vec2f>{{0, 0}, {1, 0}, {0, 1}, {1, 1}}}},
                                                std::vector<std::uint16_t>{0, 1, 2, 2, 1, 3}}};
};

INSTANTIATE_TEST_SUITE_P(, Merges, testing::ValuesIn(every_api), api_name);

TEST_P(Merges, ARunBecomesAFewDrawsWithTheSamePicture) {
  Model model = make_model();
  EXPECT_LT(issued_for_spots(model, 3000), 60U);
  EXPECT_EQ(model.why_not_merged(), "");
}

TEST_P(Merges, MoreUniformsJoinTheRecordsAsTheyStartToChange) {
  Model model = make_model();
  EXPECT_LT(issued_for([&](Pass& pass) {
              model.set("gain", 1.0F);
              model.set("zoom", 1.0F);
              for (int i = 0; i < 900; ++i) {
                model.set("spot", any_spot());
                if (i > 300) model.set("gain", any());
                if (i > 600 || i == 150) model.set("zoom", any());
                model.draw(pass, meshes[1]);
              }
            }),
            160U);
}

TEST_P(Merges, ModelsOfOneShaderAndStateMerge) {
  const Shader code = spots();
  std::vector<Model> models;
  for (int i = 0; i < 200; ++i) models.emplace_back(make_model(code)).set("spot", any_spot());
  EXPECT_LT(issued_for([&](Pass& pass) {
              for (Model& model : models) model.draw(pass, meshes[0]);
            }),
            40U);
}

TEST_P(Merges, WhatChangesInMidRunBelongsToTheDrawsAfterIt) {
  Model model = make_model();
  Buffer gain{device, 16};
  SharedBlock shared{device, model.shader().block(is_wgsl() ? "gain" : "Gain")};
  const char* const name = is_wgsl() ? "gain" : "Gain";
  const RenderTarget other{device, {1, 1}};
  const auto refuse_draw = [&](Pass& pass) {
    EXPECT_REFUSED(model.draw(pass, meshes[0], {.vertex_count = 4}), Id::draw_range);
  };
  issued_for([&](Pass& pass) {
    Texture image{device, {}, bytes(std::array{UINT32_MAX})};
    model.set("image", image);
    shared->set(1.0F);
    model.set(name, shared);
    const auto write_gain = [&] { gain.write(0, bytes(std::array{any()})); };
    std::uint32_t i = 1;
    const std::array<std::function<void()>, 8> changes{
        [&] { image.write(bytes(std::array{static_cast<std::uint32_t>(random()) | 0xF0000000U})); },
        [&] { shared->set(any()); },
        [&] { write_gain(), model.set(name, gain); },
        write_gain,
        [&] { pass.set_scissor({i % 16, 0, side / 2, side}); },
        [&] { Pass{other}.end(); },
        [&] { model.set(name, shared); },
        [&] { refuse_draw(pass); }};
    for (; i < 2000; ++i) {
      if (i % 50 == 0) changes.at(i / 50 % changes.size())();
      model.set("spot", any_spot());
      model.draw(pass, meshes.at(i / 20 % 2));
    }
  });
}

TEST_P(Merges, ABlockThatIsAssignedToASharedOneIsAChange) {
  Model model = points(dot_shader());
  const SharedBlock shared{device, model.shader().block("Dot")};
  model.set("Dot", shared);
  for (const int red : {10, 20}) {
    Block fresh{shared->layout()};
    fresh.set("value", static_cast<float>(red));
    *shared = fresh;
    EXPECT_EQ(draw(model, {.vertex_count = 1})[0], red);
  }
  EXPECT_REFUSED(*shared = Block{Type::scalar(Scalar::f32)}, Id::block_mismatch, "another layout");
}

TEST_P(Merges, AModelMayDieBeforeItsDrawsAreIssued) {
  EXPECT_LT(issued_for([&](Pass& pass) {
              Model model = make_model();
              for (int i = 0; i < 100; ++i) {
                model.set("spot", any_spot());
                model.draw(pass, meshes[0]);
              }
            }),
            40U);
}

TEST_P(Merges, APassInAnyOrderGroupsItsDraws) {
  // The larger of two colours is the same in any order.
  const BlendComponent larger{BlendFactor::one, BlendFactor::one, BlendOperation::max};
  Model model = make_model(spots(), BlendState{larger, larger});
  std::array materials{Material{model}, Material{model}};
  materials[1].set("image", images[1], Sampler{device});
  const auto shuffled = [&](Pass& pass) {
    for (int i = 0; i < 400; ++i) {
      model.set("spot", any_spot());
      model.draw(pass, meshes.at(i % 2), materials.at(random() % 2), {.instance_count = i % 100 == 0 ? 2 : 1});
    }
  };
  const std::uint64_t pipelines = device.statistics().pipelines_made;
  EXPECT_EQ(issued_for(shuffled), 400U);
  EXPECT_EQ(device.statistics().pipelines_made, pipelines + 1);
  EXPECT_LT(issued_for(shuffled, Merging::any_order), 48U);
  EXPECT_LT(issued_for(shuffled, Merging::any_order), 12U);
}

TEST_P(Merges, DrawsThatStayApartSayWhy) {
  Model model = make_model();
  const auto says = [](const Model& drawn, std::string_view words) {
    return testing::AssertionResult{drawn.why_not_merged().contains(words)} << drawn.why_not_merged();
  };
  for (int frame = 0; frame < 5; ++frame) EXPECT_EQ(issued_for_spots(model, 20), 20U);
  EXPECT_TRUE(says(model, "too few"));
  EXPECT_EQ(device.statistics().pipelines_made, 1U);
  EXPECT_EQ(issued_for_spots(model, 100, {.instance_count = 2}), 100U);
  EXPECT_TRUE(says(model, "instances"));
  EXPECT_EQ(issued_for_spots(model, 100, {.first_instance = 1}), 100U);
  EXPECT_EQ(issued_for([&](Pass& pass) {
              for (int i = 0; i < 100; ++i) {
                model.set("image", images.at(i % 2));
                model.set("spot", any_spot());
                model.draw(pass, meshes[0]);
              }
            }),
            100U);
  EXPECT_TRUE(says(model, "'image' differs"));
  Model exact = make_model(spots("@invariant", "invariant gl_Position;"));
  EXPECT_EQ(issued_for_spots(exact, 100), 100U);
  EXPECT_TRUE(says(exact, "'invariant'"));
}

TEST_P(Merges, EveryFormOfEntryPointAndUniformIsRewritten) {
  const std::vector<Twin> twins{
      {"struct Dot { x: f32, value: f32 } @group(0) @binding(0) var<uniform> spot: Dot;", "",
       "at.x += spot.x + f32(instance); red = spot.value;", "uniform highp float x, value;",
       "at.x += x + float(instance); red = value;"},
      {"struct Dot { value: f32, @align(16) x: f32 } var<immediate> spot: Dot;", "",
       "at.x += spot.x; red = spot.value;",
       "struct Dot { float value; float x; }; layout(location = 2) uniform Dot spot;",
       "at.x += spot.x; red = spot.value;"},
      {"alias F = f32; @binding(0) @group(1) var<uniform> x: F; /* } */ @group(0) @binding(0) var<uniform> value: F;",
       "", "at.x += x; red = value;",
       "layout(row_major) uniform; layout(binding = 1) uniform A { float x; }; uniform B { float main, value; } b;",
       "at.x += x; red = b.value + 0.0 * b.main;"}};
  for (const Twin& twin : twins) {
    Model model = points(shader(twin));
    if (!is_wgsl() && &twin == &twins[2]) model.zero("b");
    EXPECT_EQ(render([&](Pass& pass) {
                for (int i = 0; i < 100; ++i) {
                  model.set("x", static_cast<float>(i % 4));
                  model.set("value", static_cast<float>(i));
                  model.draw(pass, {.vertex_count = 1});
                }
              }),
              (Reds{96, 97, 98, 99}));
    EXPECT_EQ(model.why_not_merged(), "") << twin.glsl_declarations;
  }
}

}  // namespace
}  // namespace tenon::test
