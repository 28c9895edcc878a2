// What a program leaves out is named, and not drawn as zeros.

#include "support/device.hpp"

namespace tenon::test {
namespace {

using Floats = std::vector<float>;

const Twin lamp_twin{
    "struct Lamp { gain: f32, tint: vec3f } "
    "struct Scene { lamp: Lamp, shifts: array<vec4f, 2>, spare: f32, pad0: f32 }"
    "@group(0) @binding(0) var<uniform> scene: Scene;",
    "", "at.x += scene.shifts[1].x; red = scene.lamp.gain + scene.lamp.tint.x;",
    "struct Lamp { float gain; vec3 tint; };"
    "uniform Scene { Lamp lamp; vec4 shifts[2]; float spare; float pad0; };",
    "at.x += shifts[1].x; red = lamp.gain + lamp.tint.x;"};

ON_EVERY_BACKEND(Forgotten);

TEST_P(Forgotten, AUniformsMemberIsNamedUnlessTheShaderCannotReadIt) {
  Model model = points(shader(lamp_twin));
  model.set("lamp.gain", 5.0F);
  EXPECT_REFUSED(draw(model, one_point), Id::member_missing, ".lamp.tint'", ".shifts'", "zero()");
  model.set(model.field<vec3f>("lamp.tint"), {});
  model.set("shifts[0].y", 0.0F);
  EXPECT_EQ(draw(model, one_point), (Reds{5, 0, 0, 0}));

  Twin edited = lamp_twin;
  edited.wgsl_body += "red += scene.spare;";
  edited.glsl_body += "red += spare;";
  model.reload(shader(edited));
  EXPECT_REFUSED(draw(model, one_point), Id::member_missing, ".spare'");
}

TEST_P(Forgotten, ZerosOnPurposeAndSharedBlocks) {
  const Shader code = shader(lamp_twin);
  Model model = points(code);
  model.zero("Scene");
  model.set("lamp.gain", 5.0F);
  EXPECT_EQ(draw(model, one_point), (Reds{5, 0, 0, 0}));

  const SharedBlock shared{device, code.block("Scene")};
  model.set("Scene", shared);
  shared->set("lamp.gain", 6.0F);
  shared->zero("shifts");
  EXPECT_REFUSED(draw(model, one_point), Id::member_missing, ".lamp.tint'");
  shared->set(shared->field<vec3f>("lamp.tint"), {});
  EXPECT_EQ(draw(model, one_point), (Reds{6, 0, 0, 0}));
}

TEST_P(Forgotten, BuffersThatDisagreeNeedACount) {
  Model model = points(pixel_shader());
  model.set_attributes({{"x", Floats{0, 1, 2, 3}}, {"value", Floats{7, 8}}});
  EXPECT_REFUSED(draw(model), Id::draw_range, "'x' holds 4", "'value' holds 2", "vertex_count");
  EXPECT_EQ(draw(model, {.vertex_count = 2}), (Reds{7, 8, 0, 0}));
}

TEST_P(Forgotten, AnInstanceCountCoversTheData) {
  Model model =
      points(pixel_shader(), {{.name = "x", .format = VertexFormat::float32, .step_mode = StepMode::instance},
                              {.name = "value", .format = VertexFormat::float32, .step_mode = StepMode::instance}});
  model.set_attributes({{"x", Floats{0, 1, 2}}, {"value", Floats{7, 8, 9}}});
  EXPECT_EQ(draw(model, one_point), (Reds{7, 8, 9, 0}));
  EXPECT_EQ(draw(model, {.vertex_count = 1, .first_instance = 1}), (Reds{0, 8, 9, 0}));
  model.set_attributes({{"value", Floats{7}}});
  EXPECT_REFUSED(draw(model, one_point), Id::draw_range, "'x' holds 3", "instance_count");
}

TEST_P(Forgotten, AReloadListsAllThatItDrops) {
  Model mesh = points(pixel_shader());
  mesh.set_attributes({{"x", Floats{3}}, {"value", Floats{4}}});
  mesh.reload(shader({"", "@location(0) x: vec2f", "at.x += x.y;", "in vec2 x;", "at.x += x.y;"}));
  EXPECT_TRUE(reports(mesh.diagnostics(), Id::vertex_data_missing, {"'x' is dropped", "'value' is dropped"}));

  Model bound = points(dot_shader());
  bound.set("Dot", Buffer{device, 16});
  bound.reload(dot_shader("value: f32, x: f32", "float value; float x;"));
  EXPECT_TRUE(reports(bound.diagnostics(), Id::block_mismatch, {"buffer", "value"}));
  bound.reload(shader(lamp_twin));
  EXPECT_TRUE(reports(bound.diagnostics(), Id::name_unknown, {is_wgsl() ? "'spot'" : "'Dot'"}));
}

}  // namespace
}  // namespace tenon::test
