#include "support/device.hpp"

namespace tenon::test {
namespace {

using enum TextureFormat;
using RawBytes = std::vector<std::byte>;

class Formats : public OnDevice {
 protected:
  /// Covers the top half of the target, with these outputs.
  [[nodiscard]] Model top_half(const std::string& wgsl, const std::string& glsl,
                               std::optional<BlendState> blend = {}) const {
    return {device,
            {.shader = raster("@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
                              "return vec4f(f32(i % 2) * 8 - 1, f32(i / 2) * 8, 0, 1); }" +
                                  wgsl,
                              "void main() { gl_Position = vec4(gl_VertexID % 2 * 8 - 1, gl_VertexID / 2 * 8, 0, 1); }",
                              glsl),
             .blend = blend}};
  }
  [[nodiscard]] Model white(std::optional<BlendState> blend = {}) const {
    return top_half("@fragment fn fs() -> @location(0) vec4f { return vec4f(1); }",
                    "out vec4 color; void main() { color = vec4(1); }", blend);
  }
  static void draw_to(const RenderTarget& to, Model model, const PassOptions& options = {}) {
    Pass pass{to, options};
    model.draw(pass, {.vertex_count = 3});
    pass.end();
  }
};

INSTANTIATE_TEST_SUITE_P(, Formats, testing::ValuesIn(every_api), api_name);

TEST_P(Formats, AnAttachmentThatIsNotWrittenStays) {
  const RenderTarget two{device, {1, 2, {rgba8unorm, rgba8unorm}}};
  draw_to(two, white(), {.clear = std::array{0.2F, 0.0F, 0.0F, 0.0F}});
  EXPECT_EQ(reds(two.read_pixels(1)), (Reds{51, 51}));
  draw_to(two,
          top_half("@fragment fn fs() -> @location(1) vec4f { return vec4f(0); }",
                   "layout(location = 0) out vec4 unused; layout(location = 1) out vec4 color;"
                   "void main() { color = vec4(0); }"),
          {.clear = {}});
  EXPECT_EQ(reds(two.read_pixels(0)), (Reds{255, 51}));
  EXPECT_EQ(reds(two.read_pixels(1)), (Reds{0, 51}));
}

TEST_P(Formats, AnOutputOfTheWrongKindIsRefusedInTenonsWords) {
  EXPECT_REFUSED(draw_to(RenderTarget{device, {1, 2, {r32uint}}}, white()), Id::type_mismatch, "r32uint", "u32");
  if (!is_wgsl()) return;
  EXPECT_REFUSED(draw_to(target, top_half("@fragment fn fs() -> @location(0) f32 { return 1; }", "")),
                 Id::type_mismatch, "vec4<f32>");
  EXPECT_REFUSED(draw_to(RenderTarget{device, {1, 2, {r32float}}}, white(alpha_blend)), Id::target_unsupported,
                 "blend");
  EXPECT_REFUSED((RenderTarget{device, {1, 2, {rgba8snorm}}}), Id::target_unsupported, "draw to");
  EXPECT_REFUSED((RenderTarget{device, {1, 2, {r8uint}, {}, 4}}), Id::target_unsupported, "multisample");
  EXPECT_REFUSED((Texture{device, {.format = r8unorm, .storage = true}}), Id::target_unsupported, "r8unorm");
}

TEST_P(Formats, AnIntegerAttachmentIsLeftOutOfBlending) {
  const RenderTarget two{device, {1, 2, {rgba8unorm, r32uint}}};
  draw_to(two, top_half("struct Out { @location(0) color: vec4f, @location(1) id: u32 }"
                        "@fragment fn fs() -> Out { return Out(vec4f(1, 0, 0, 0.2), 7); }",
                        "layout(location = 0) out vec4 color; layout(location = 1) out uint id;"
                        "void main() { color = vec4(1, 0, 0, 0.2); id = 7u; }",
                        alpha_blend));
  EXPECT_EQ(reds(two.read_pixels(0)), (Reds{51, 0}));
  EXPECT_EQ(reds(two.read_pixels(1)), (Reds{7, 0}));
}

TEST_P(Formats, EachReadsBackBitForBit) {
  for (const TextureFormatInfo& format : texture_formats) {
    const bool is_elsewhere =
        format.name.contains("16unorm") || format.name.ends_with("16snorm") || format.format == r64uint ||
        (!is_wgsl() && (format.name.starts_with("bgra") || (is_in_browser && format.name.ends_with("snorm"))));
    if (is_depth(format.format) || is_compressed(format.format) || is_elsewhere) continue;
    RawBytes pixels(std::size_t{3} * 2 * format.size);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<std::byte>(0x80 + (i * 37));
    EXPECT_EQ((Texture{device, {3, 2, format.format}, pixels}.read().pixels), pixels) << format.name;
  }
}

TEST_P(Formats, ATargetsRowsStartAtTheTop) {
  const RenderTarget tall{device, {1, 2}};
  draw_to(tall, white());
  EXPECT_EQ(reds(tall.color().read()), (Reds{255, 0}));
  tall.color().write(bytes(std::array<std::uint8_t, 8>{1, 0, 0, 0, 2, 0, 0, 0}));
  draw_to(tall, white(), {.clear = {}});
  EXPECT_EQ(reds(tall.read_pixels()), (Reds{255, 2}));
}

TEST_P(Formats, MultisampledAttachmentsStartAsZeros) {
  for (int round = 0; round < 4; ++round) {  // A later one may get the memory of an earlier one.
    const RenderTarget smooth{device, {.width = 64, .height = 64, .samples = 4}};
    Pass{smooth, {.clear = {}}}.end();
    EXPECT_EQ(smooth.read_pixels().pixels, RawBytes(std::size_t{64} * 64 * 4));
    Pass{smooth, {.clear = std::array{1.0F, 1.0F, 1.0F, 1.0F}}}.end();
  }
}

TEST_P(Formats, AnIntegerClearIsCutAndClamped) {
  const RenderTarget two{device, {1, 1, {rgba8uint, rgba8sint}}};
  Pass{two, {.clear = std::array{2.7F, -3.7F, 300.0F, -300.0F}}}.end();
  EXPECT_TRUE(std::ranges::equal(two.read_pixels(0).pixels, bytes(std::array<std::uint8_t, 4>{2, 0, 255, 0})));
  EXPECT_TRUE(std::ranges::equal(two.read_pixels(1).pixels, bytes(std::array<std::int8_t, 4>{2, -3, 127, -128})));
}

TEST_P(Formats, AWrongDimensionIsNamed) {
  Model model =
      points(shader({"@group(0) @binding(0) var sky: texture_cube<f32>; @group(0) @binding(1) var how: sampler;", "",
                     "red = textureSampleLevel(sky, how, vec3f(1), 0).r;", "uniform highp samplerCube sky;",
                     "red = textureLod(sky, vec3(1), 0.0).r;"}));
  const std::string message = to_string(thrown_by([&] { model.set("sky", Texture{device, {}}); }));
  EXPECT_NE(message.find("bind a cube texture"), std::string::npos) << message;
  EXPECT_EQ(message.find(".filterable"), std::string::npos);
}

}  // namespace
}  // namespace tenon::test
