#include "support/device.hpp"

namespace tenon::test {
namespace {

using Floats = std::vector<float>;
using Shorts = std::vector<std::uint16_t>;

ON_EVERY_BACKEND(Drawing);

TEST_P(Drawing, EveryArgumentPicksItsData) {
  Model model = points(pixel_shader());
  model.set_attributes({{"x", Floats{0, 1, 2, 3}}, {"value", Floats{10, 20, 30, 40}}});
  EXPECT_EQ(draw(model), (Reds{10, 20, 30, 40}));
  EXPECT_EQ(draw(model, {.vertex_count = 2, .first_vertex = 1}), (Reds{0, 20, 30, 0}));
  EXPECT_EQ(draw(model, {.instance_count = 0}), (Reds{0, 0, 0, 0}));
  model.set_indices(Shorts{9, 2, 1});
  EXPECT_EQ(draw(model, {.first_index = 1, .base_vertex = 1}), (Reds{0, 0, 30, 40}));
  EXPECT_REFUSED(draw(model), Id::draw_range, "vertex 9", "holds 4");
  EXPECT_REFUSED(draw(model, {.index_count = 4}), Id::draw_range, "4 indices");
  EXPECT_REFUSED(draw(model, {.vertex_count = 1}), Id::invalid_argument);
}

TEST_P(Drawing, ABaseVertexMayBeNegative) {
  Model model = points(pixel_shader());
  model.set_attributes({{"x", Floats{0, 1, 2, 3}}, {"value", Floats{10, 20, 30, 40}}});
  model.set_indices(Shorts{9, 2, 1});
  EXPECT_EQ(draw(model, {.index_count = 1, .base_vertex = -9}), (Reds{10, 0, 0, 0}));
  EXPECT_REFUSED((draw(model, {.first_index = 1, .base_vertex = -2})), Id::draw_range, "-1");
}

TEST_P(Drawing, BuiltInIndicesIncludeTheFirstOnes) {
  Model model =
      points(shader({"", "@location(0) instanceValue: f32", "at.x += f32(instance); red = instanceValue + f32(vertex);",
                     "in float instanceValue;", "at.x += float(instance); red = instanceValue + float(vertex);"}));
  model.set_attributes({{"instanceValue", Floats{10, 20, 30, 40}}});
  EXPECT_EQ((draw(model, {.vertex_count = 1, .instance_count = 2, .first_vertex = 5, .first_instance = 2})),
            (Reds{0, 0, 35, 45}));
  EXPECT_REFUSED((draw(model, {.vertex_count = 1, .instance_count = 3, .first_instance = 2})), Id::draw_range,
                 "instance 4");
  EXPECT_REFUSED(draw(model), Id::draw_range, "vertex count");
}

TEST_P(Drawing, StripsRestartAndListsDoNot) {
  const Shader code =
      shader({"", "@location(0) corner: vec2f", "at = vec3f(corner, 0.5);", "in vec2 corner;", "at.xy = corner;"});
  const std::vector<vec2f> corners{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {3, 0}, {4, 0}, {3, 1}, {4, 1}};
  Model strips{device,
               {.shader = code, .primitive = {.topology = Topology::triangle_strip, .cull_mode = CullMode::back}}};
  strips.set_attributes({{"corner", corners}});
  EXPECT_EQ(draw(strips, {.vertex_count = 4}), (Reds{255, 0, 0, 0}));
  for (const IndexFormat format : {IndexFormat::uint16, IndexFormat::uint32}) {
    strips.set_indices(Shorts{0, 1, 2, 3, 0xFFFF, 4, 5, 6, 7}, format);
    EXPECT_EQ(draw(strips), (Reds{255, 0, 0, 255}));
  }
  strips.set_indices(Shorts{1, 0, 3, 2, 0xFFFF, 4, 5, 6, 7});
  EXPECT_EQ(draw(strips), (Reds{0, 0, 0, 255}));

  Model lines{device, {.shader = code, .primitive = {.topology = Topology::line_strip}}};
  lines.set_attributes({{"corner", std::vector<vec2f>{{-1, 0.5}, {1, 0.5}, {3, 0.5}, {5, 0.5}}}});
  lines.set_indices(Shorts{0, 1, 0xFFFF, 2, 3});
  EXPECT_EQ(draw(lines), (Reds{255, 0, 0, 255}));
  Model segments{device, {.shader = code, .primitive = {.topology = Topology::line_list}}};
  segments.set_attributes({{"corner", std::vector<vec2f>{{-1, 0.5}, {1, 0.5}, {3, 0.5}, {5, 0.5}}}});
  EXPECT_EQ(draw(segments), (Reds{255, 0, 0, 255}));

  Model list = points(pixel_shader());
  list.set_attributes({{"x", Floats(0x10000, 2)}, {"value", Floats(0x10000, 7)}});
  list.set_indices(Shorts{0xFFFF}, IndexFormat::uint16);
  EXPECT_EQ(draw(list), (Reds{0, 0, 7, 0}));
}

TEST_P(Drawing, TheShaderReadsEveryFormatAsItWasPacked) {
  const RenderTarget wide{device, {.width = 4, .height = 1, .colors = {TextureFormat::rgba32float}}};
  for (const FormatInfo& format : vertex_formats) {
    if (format.encoding == Encoding::float64) continue;  // Neither WGSL nor GLSL ES has doubles.
    SCOPED_TRACE(format.name);
    const std::string scalar_name{to_string(shader_scalar_of(format.encoding))};
    const std::string prefix = scalar_name == "f32" ? "" : scalar_name.substr(0, 1);
    const Shader code = raster(
        "struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) seen: vec4f }"
        "@vertex fn vs(@location(0) given: vec4<" +
            scalar_name +
            ">) -> Out { return Out(vec4f(-0.75, 0, 0, 1), vec4f(given)); }"
            "@fragment fn fs(in: Out) -> @location(0) vec4f { return in.seen; }",
        "in " + prefix +
            "vec4 given; flat out vec4 seen; void main() { seen = vec4(given); gl_PointSize = 1.0; gl_Position = "
            "vec4(-0.75, 0, 0, 1); }",
        "flat in vec4 seen; out vec4 color; void main() { color = seen; }");
    const bool has_sign = is_signed(storage_of(format.encoding)) || is_float(storage_of(format.encoding));
    Floats given = is_normalized(format.encoding) ? Floats{0.2F, 0.6F, 0.4F, 1} : Floats{3, 100, 7, 42};
    if (has_sign) given[0] = -given[0];
    given.resize(format.components);
    Floats seen(4);
    const Diagnostics refusal = thrown_by([&] {
      Model model = points(code, {{"given", format.format}});
      model.set_attributes({{"given", given}});
      Pass pass{wide};
      model.draw(pass);
      pass.end();
      std::memcpy(seen.data(), wide.read_pixels().pixels.data(), 16);
    });
    if (is_wgsl() && (format.webgl_only() || format.encoding == Encoding::snorm10)) {
      EXPECT_TRUE(reports(refusal, Id::vertex_format_unsupported));
      continue;
    }
    EXPECT_EQ(to_string(refusal), "");
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(seen[i], i < given.size() ? given[i] : float(i == 3), 0.5 / 127);
  }
}

TEST_P(Drawing, PlanesConstantsAndReadyBytes) {
  using enum VertexFormat;
  Model planar = points(
      pixel_shader(), {{.name = "planes", .byte_stride = 4, .attributes = {{"x", float32, 0}, {"value", float32, 8}}}});
  planar.set_buffer("planes", bytes(Floats{1, 3, 50, 60}));
  EXPECT_EQ(draw(planar), (Reds{0, 50, 0, 60}));
  planar.set_attributes({{"value", Floats{70, 80}}});
  EXPECT_EQ(draw(planar), (Reds{0, 70, 0, 80}));
  EXPECT_REFUSED(planar.set_attributes({{"value", Floats{1}}}), Id::vertex_data_missing, "'x'");

  Model model = points(pixel_shader());
  model.set_attributes({{"x", Floats{0, 2}}});
  EXPECT_REFUSED(draw(model), Id::vertex_data_missing, "'value'");
  model.set_constant("value", 99.0F);
  EXPECT_EQ(draw(model), (Reds{99, 0, 99, 0}));
  EXPECT_REFUSED(model.set_attributes({{"valeu", Floats{1}}}), Id::name_unknown, "did you mean 'value'");

  Model swizzled = points(
      shader({"", "@location(0) color: vec4f", "red = color.r * 255;", "in vec4 color;", "red = color.r * 255.0;"}),
      {{"color", unorm8x4_bgra}});
  swizzled.set_buffer("color", bytes(std::array<std::uint8_t, 4>{1, 2, 3, 4}));
  EXPECT_EQ(draw(swizzled), (Reds{3, 0, 0, 0}));
}

TEST_P(Drawing, IndirectArgumentsComeFromTheGpu) {
  Model model = points(pixel_shader());
  model.set_attributes({{"x", Floats{0, 1, 2, 3}}, {"value", Floats{10, 20, 30, 40}}});
  const Buffer arguments{device, bytes(std::array<std::uint32_t, 9>{2, 1, 1, 0, /* indexed: */ 1, 1, 1, 1, 0})};
  EXPECT_EQ(render([&](Pass& pass) { model.draw_indirect(pass, arguments); }), (Reds{0, 20, 30, 0}));
  EXPECT_EQ(render([&](Pass& pass) {
              model.set_indices(Shorts{0, 2});
              model.draw_indirect(pass, {arguments, 16});
              model.set_indices(Shorts{2, 0});
              model.draw_indirect(pass, {arguments, 16});
            }),
            (Reds{0, 20, 0, 40}));
  EXPECT_REFUSED(render([&](Pass& pass) { model.draw_indirect(pass, {arguments, 20}); }), Id::binding_range,
                 "20 bytes");
}

TEST_P(Drawing, DepthBlendingAndMultisampling) {
  const Shader code = shader({"", "@location(0) spot: vec2f", "at.z = spot.x; red = spot.y;", "in vec2 spot;",
                              "at.z = spot.x; red = spot.y;"});
  const auto first_red = [&](const RenderTargetOptions& options, ModelOptions model_options, const char* input,
                             const std::vector<vec2f>& data) {
    const RenderTarget own{device, options};
    Model model{device, std::move(model_options)};
    model.set_attributes({{input, data}});
    Pass pass{own};
    model.draw(pass);
    pass.end();
    return reds(own.read_pixels())[0];
  };
  const std::vector<vec2f> dots{{0.5, 10}, {0.25, 20}, {0.75, 40}};
  const RenderTargetOptions deep{.width = 4, .height = 1, .depth = TextureFormat::depth24plus_stencil8};
  const PrimitiveState as_points{Topology::point_list};
  EXPECT_EQ(first_red(deep, {.shader = code, .primitive = as_points}, "spot", dots), 20);
  EXPECT_EQ(first_red(deep, {.shader = code, .primitive = as_points, .depth = {.write = false}}, "spot", dots), 40);
  EXPECT_EQ(first_red({4, 1}, {.shader = code, .primitive = as_points, .blend = additive_blend}, "spot", dots), 70);
  const Shader flat =
      shader({"", "@location(0) corner: vec2f", "at = vec3f(corner, 0.5);", "in vec2 corner;", "at.xy = corner;"});
  EXPECT_NEAR(
      first_red({.width = 4, .height = 1, .samples = 4}, {.shader = flat}, "corner", {{0.5, -9}, {0.5, 9}, {-9, 0}}),
      128, 1);
}

TEST_P(Drawing, TheFirstRowIsTheTop) {
  const RenderTarget tall{device, {.width = 4, .height = 2}};
  Model model = points(shader({"", "", "at.y = 0.75;", "", "at.y = 0.75;"}));
  Pass pass{tall};
  model.draw(pass, {.vertex_count = 1});
  pass.end();
  EXPECT_EQ(reds(tall.read_pixels()), (Reds{255, 0, 0, 0, 0, 0, 0, 0}));
}

TEST_P(Drawing, OneModelDrawsSeveralMeshes) {
  Model model = points(pixel_shader());
  const std::vector<BufferLayout> layout{
      {.name = "both", .attributes = {{"value", VertexFormat::float16x2}, {"x", VertexFormat::float32}}}};
  VertexArray other{device, model.shader().layout(), layout, {.topology = Topology::point_list}};
  model.set_attributes({{"x", Floats{0}}, {"value", Floats{1}}});
  other.set_attributes({{"x", Floats{3}}, {"value", Floats{4, 0}}});
  EXPECT_EQ(render([&](Pass& pass) {
              model.draw(pass, other);
              model.draw(pass);
            }),
            (Reds{1, 0, 0, 4}));
}

TEST_P(Drawing, MisuseIsAnErrorAndTheDeviceGoesOn) {
  Model model = points(dot_shader());
  EXPECT_REFUSED(draw(model, {.vertex_count = 1}), Id::binding_unset, is_wgsl() ? "'spot'" : "'Dot'");
  model.zero("Dot");
  model.set("value", 5.0F);
  Pass ended{target};
  ended.end();
  EXPECT_REFUSED(model.draw(ended, {.vertex_count = 1}), Id::pass_ended);
  EXPECT_REFUSED((RenderTarget{device, {.width = 0}}), Id::target_limit);
  EXPECT_REFUSED((Buffer{device, std::uint64_t{1} << 60U}), Id::target_limit);
  const Device other = open_device(every_api.front());
  EXPECT_REFUSED(model.set("Dot", Buffer{other, 256}), Id::device_mismatch);
  EXPECT_REFUSED(points(is_wgsl() ? glsl("void main() {}", Stage::vertex)
                                  : read_wgsl("@vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }")),
                 Id::shader_language);
  EXPECT_EQ(draw(model, {.vertex_count = 1}), (Reds{5, 0, 0, 0}));
}

TEST_P(Drawing, ObjectsCanBeDestroyedInAnyOrder) {
  std::array order{0, 1, 2, 3};
  const Shader code = dot_shader();
  for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
    auto own = std::make_unique<Device>(open_device(GetParam()));
    auto picture = std::make_unique<RenderTarget>(*own, RenderTargetOptions{4, 1});
    auto model = std::make_unique<Model>(*own, ModelOptions{.shader = code, .primitive = {Topology::point_list}});
    auto pass = std::make_unique<Pass>(*picture);
    const Texture result = picture->color();
    model->zero("Dot");
    model->set("value", 9.0F);
    model->draw(*pass, {.vertex_count = 1});
    const std::array<std::function<void()>, 4> destroy{[&] { own.reset(); }, [&] { picture.reset(); },
                                                       [&] { model.reset(); }, [&] { pass.reset(); }};
    for (const int next : order) destroy.at(next)();
    EXPECT_EQ(reds(result.read()), (Reds{9, 0, 0, 0}));
  }
}

}  // namespace
}  // namespace tenon::test
