#include "support/device.hpp"

namespace tenon::test {
namespace {

using Floats = std::vector<float>;

struct Dot {
  float value;
  float x;
};
TENON_FIELDS(Dot, value, x);

/// Reads `table[instance]`, which is a pixel and its red.
const Twin table_twin{"@group(0) @binding(0) var<storage> table: array<vec4f>;", "",
                      "at.x += table[instance].x; red = table[instance].y;",
                      "layout(binding = 0) readonly buffer table { vec4 rows[]; };",
                      "at.x += rows[instance].x; red = rows[instance].y;"};

ON_EVERY_BACKEND(Frames);

TEST_P(Frames, UniformsSetBetweenDrawsReachTheirOwnDraw) {
  Model model = points(dot_shader());
  const auto whole = model.field<Dot>("Dot");
  EXPECT_EQ(render([&](Pass& pass) {
              for (int i = 0; i < 20'000; ++i) {  // More than the first chunk holds.
                model.set(whole, {static_cast<float>(i < 3 ? i + 1 : i % 200), static_cast<float>(std::min(i, 3))});
                model.draw(pass, one_point);
              }
            }),
            (Reds{1, 2, 3, 199}));
}

TEST_P(Frames, SoDoesStorage) {
  Model model = points(shader(table_twin));
  EXPECT_EQ(render([&](Pass& pass) {
              model.set("table", std::vector<vec4f>{{0, 10}});
              model.draw(pass, one_point);
              model.set("table", std::vector<vec4f>{{1, 20}, {2, 30}});
              model.draw(pass, {.vertex_count = 1, .instance_count = 2});
              model.set_elements("table", 0, std::array{vec4f{3, 40}});
              model.draw(pass, one_point);
            }),
            (Reds{10, 20, 30, 40}));
  EXPECT_EQ((draw(model, {.vertex_count = 1, .instance_count = 2})), (Reds{0, 0, 30, 40}));
}

TEST_P(Frames, SoDoVerticesIndicesAndBuffers) {
  Model model = points(pixel_shader());
  Buffer values{device, bytes(Floats{30, 30})};
  EXPECT_EQ(render([&](Pass& pass) {
              model.set_attributes({{"x", Floats{0}}, {"value", Floats{10}}});
              model.draw(pass);
              model.set_attributes({{"x", Floats{1}}, {"value", Floats{20}}});
              model.draw(pass);
              model.set_attributes({{"x", Floats{2, 3}}});
              model.set_buffer("value", values);
              model.set_indices(std::array<std::uint8_t, 1>{0});
              model.draw(pass);
              values.write(0, bytes(Floats{40, 40}));
              model.set_indices(std::array<std::uint8_t, 1>{1});
              model.draw(pass);
            }),
            (Reds{10, 20, 30, 40}));
}

TEST_P(Frames, ModelsShareABlockAndAPipeline) {
  const Shader code = dot_shader();
  Model first = points(code);
  Model second = points(dot_shader());
  const SharedBlock shared{device, code.block("Dot")};
  first.set("Dot", shared);
  second.set("Dot", shared);
  EXPECT_EQ(render([&](Pass& pass) {
              shared->set(Dot{10, 0});
              first.draw(pass, one_point);
              shared->set(Dot{20, 1});
              second.draw(pass, one_point);
            }),
            (Reds{10, 20, 0, 0}));
  EXPECT_EQ(device.statistics().pipelines_made, 1U);
  EXPECT_EQ(device.statistics().bind_groups_made, 1U);
  EXPECT_REFUSED(first.set("Dot.x", 1.0F), Id::invalid_argument, "shared block");
  EXPECT_REFUSED((first.set("Dot", SharedBlock{device, type_of<Dot>(std430)})), Id::block_mismatch, "offset");
}

TEST_P(Frames, OnlyWhatChangedIsUploadedAndNothingIsSetTwice) {
  Model model = points(shader(table_twin));
  model.set("table", std::vector<vec4f>(100'000));
  std::ignore = draw(model, one_point);
  DeviceStatistics before = device.statistics();
  model.set_elements("table", 0, std::array{vec4f{2, 5}});
  EXPECT_EQ(draw(model, one_point), (Reds{0, 0, 5, 0}));
  EXPECT_LE(device.statistics().uploaded_bytes - before.uploaded_bytes, 64U);

  before = device.statistics();
  model.set_elements("table", 0, std::array{vec4f{2, 5}});
  std::ignore = render([&](Pass& pass) {
    for (int i = 0; i < 10; ++i) model.draw(pass, one_point);
  });
  EXPECT_EQ(device.statistics().uploads, before.uploads);
  EXPECT_EQ(device.statistics().state_changes - before.state_changes, 2U);
}

/// Every row has the same pixel and red.
std::vector<vec4f> large_table(float x, float red, std::size_t rows = 10'000) {
  return std::vector<vec4f>(rows, vec4f{x, red});
}
constexpr Draw late_point{.vertex_count = 1, .first_instance = 9000};

TEST_P(Frames, AnArrayThatIsAllNewInEachFrameArrives) {
  Model model = points(shader(table_twin));
  const auto table = model.field<std::vector<vec4f>>(is_wgsl() ? "table" : "rows");
  for (const float red : {1.0F, 2.0F, 3.0F, 1.0F}) {
    model.set(table, large_table(0, red, 10'000 * static_cast<std::size_t>(red)));
    EXPECT_EQ(draw(model, late_point), (Reds{static_cast<int>(red), 0, 0, 0}));
  }
  EXPECT_EQ(render([&](Pass& pass) {
              for (const float x : {0.0F, 1.0F, 2.0F, 3.0F}) {
                model.set("table", large_table(x, x + 10));
                model.draw(pass, late_point);
              }
            }),
            (Reds{10, 11, 12, 13}));
}

TEST_P(Frames, OneThatIsSetAgainUnchangedIsNotUploaded) {
  Model model = points(shader(table_twin));
  for (int i = 0; i < 5; ++i) {
    model.set("table", large_table(0, 1));
    EXPECT_EQ(draw(model, late_point), (Reds{1, 0, 0, 0}));
  }
  EXPECT_EQ(device.statistics().uploaded_bytes, 10'000 * sizeof(vec4f));
}

TEST_P(Frames, AnAllNewArrayCanBeReadEditedAndReloaded) {
  const auto streamed = [&] {
    Model model = points(shader(table_twin));
    for (const float red : {1.0F, 2.0F, 3.0F}) {
      model.set("table", large_table(0, red));
      std::ignore = draw(model, late_point);
    }
    return model;
  };
  EXPECT_EQ(streamed().read<std::vector<vec4f>>("table"), large_table(0, 3));

  Model edited = streamed();
  const std::uint64_t downloaded = device.statistics().downloaded_bytes;
  edited.set(is_wgsl() ? "table[0].x" : "rows[0].x", 2.0F);
  edited.resize("table", 10'001);
  EXPECT_EQ(device.statistics().downloaded_bytes, downloaded);
  EXPECT_EQ(render([&](Pass& pass) {
              edited.draw(pass, late_point);
              edited.set(is_wgsl() ? "table[9000].x" : "rows[9000].x", 2.0F);
              edited.draw(pass, late_point);
            }),
            (Reds{3, 0, 3, 0}));

  Model resized = streamed();
  resized.resize("table", 20'000);
  EXPECT_EQ(draw(resized, late_point), (Reds{3, 0, 0, 0}));

  Model refused = streamed();
  EXPECT_REFUSED(refused.set_bytes("table", std::vector<std::byte>(160'004)), Id::count_mismatch);
  EXPECT_EQ(draw(refused, late_point), (Reds{3, 0, 0, 0}));
  Twin fixed = table_twin;
  fixed.wgsl_declarations = "@group(0) @binding(0) var<storage> table: array<vec4f, 9001>;";
  fixed.glsl_declarations = "layout(binding = 0) readonly buffer table { vec4 rows[9001]; };";
  refused.reload(shader(fixed));
  EXPECT_EQ(draw(refused, late_point), (Reds{3, 0, 0, 0}));
}

TEST_P(Frames, TenThousandFramesMakeNothingNew) {
  Model model = points(dot_shader());
  model.zero("Dot");
  const auto value = model.field<float>("Dot.value");
  const auto frames = [&](int count) {
    for (int frame = 0; frame < count; ++frame) {
      Pass pass{target};
      for (const float red : {1.0F, 2.0F}) {
        model.set(value, red);
        model.draw(pass, one_point);
      }
    }
  };
  frames(2);
  const DeviceStatistics before = device.statistics();
  frames(10'000);
  EXPECT_EQ(device.statistics().buffers_made, before.buffers_made);
  EXPECT_EQ(device.statistics().bind_groups_made, before.bind_groups_made);
  EXPECT_EQ(device.statistics().uploads - before.uploads, 10'000U);
  EXPECT_EQ(reds(target.read_pixels())[0], 2);
}

TEST_P(Frames, RangesAndDynamicOffsets) {
  const std::size_t step = device.limits().uniform_offset_alignment;
  Buffer buffer{device, step * 3};
  buffer.write(step, bytes(Floats{1, 10}));
  buffer.write(step * 2, bytes(Floats{2, 20}));
  Model model = points(dot_shader());
  model.set("Dot", BufferRange{buffer, step, 16});
  EXPECT_EQ(render([&](Pass& pass) {
              model.draw(pass, one_point);
              model.set_dynamic_offset("Dot", step);
              model.draw(pass, one_point);
            }),
            (Reds{0, 10, 20, 0}));
  EXPECT_EQ(device.statistics().bind_groups_made, 1U);
  EXPECT_REFUSED(model.set_dynamic_offset("Dot", step * 2), Id::binding_range);
  EXPECT_REFUSED((model.set("Dot", BufferRange{buffer, 4, 16})), Id::binding_range, "multiple");
  EXPECT_REFUSED((model.set("Dot", BufferRange{buffer, 0, 4})), Id::binding_range, "not 4");
  EXPECT_REFUSED((BufferRange{buffer, step * 3, 4}), Id::binding_range);
}

TEST_P(Frames, ReloadKeepsWhatFits) {
  Model model = points(dot_shader());
  model.set("Dot", Dot{10, 1});
  const auto value = model.field<float>("value");
  EXPECT_EQ(draw(model, one_point), (Reds{0, 10, 0, 0}));
  model.reload(dot_shader("x: f32, value: f32,", "float x, value;"));
  model.set(value, 20.0F);
  model.reload(dot_shader("extra: vec4f, value: f32, x: f32", "vec4 extra; float value; float x;"));
  EXPECT_EQ(draw(model, one_point), (Reds{0, 20, 0, 0}));
  EXPECT_TRUE(reports(model.diagnostics(), Id::block_mismatch, {"extra"}));
  EXPECT_REFUSED(model.set(value, 1.0F), Id::handle_foreign);
  EXPECT_THROW(model.reload(shader({"", "", "red = vec2f();", "", "red = vec2(0);"})), Error);
  EXPECT_EQ(draw(model, one_point), (Reds{0, 20, 0, 0}));

  Model mesh = points(pixel_shader());
  mesh.set_attributes({{"x", Floats{3}}, {"value", Floats{4}}});
  mesh.reload(shader({"", "@location(5) x: f32, @location(1) value: f32", "at.x += x; red = value * 2;",
                      "in float x, value;", "at.x += x; red = value * 2.0;"}));
  EXPECT_EQ(draw(mesh), (Reds{0, 0, 0, 8}));
}

TEST_P(Frames, TexturesAndSamplers) {
  Model model = points(shader(
      {"@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var how: sampler;", "",
       "at.x += f32(vertex); red = 255 * textureSampleLevel(image, how, vec2f(0.25 + 0.25 * f32(vertex), 0.25), 0).r;",
       "uniform highp sampler2D image;",
       "at.x += float(vertex); red = 255.0 * textureLod(image, vec2(0.25 + 0.25 * float(vertex), 0.25), 0.0).r;"}));
  const auto bind = [&](const Texture& texture, const SamplerOptions& options) {
    const Sampler sampler{device, options};
    model.set("image", texture, is_wgsl() ? std::nullopt : std::optional{sampler});
    if (is_wgsl()) model.set("how", sampler);
  };
  const Texture texture{device, {2, 2, TextureFormat::r8unorm}, bytes(std::array<std::uint8_t, 4>{100, 200, 0, 0})};
  bind(texture, {});
  EXPECT_EQ(draw(model, {.vertex_count = 4}), (Reds{100, 150, 200, 200}));
  bind(texture, {.address_u = AddressMode::repeat});
  EXPECT_EQ(draw(model, {.vertex_count = 4})[3], 150);
  EXPECT_REFUSED((bind(Texture{device, {.format = TextureFormat::r32uint}}, {})), Id::type_mismatch, "r32uint");
  const Texture floats{device, {.format = TextureFormat::r32float}, bytes(Floats{0.2F})};
  EXPECT_REFUSED((bind(floats, {}), draw(model, one_point)), Id::type_mismatch, "filter");
  bind(floats, {Filter::nearest, Filter::nearest});
  EXPECT_EQ(draw(model, one_point)[0], 51);
  bind(target.color(), {});
  EXPECT_REFUSED(draw(model, one_point), Id::buffer_in_use, "draws to");
}

}  // namespace
}  // namespace tenon::test
