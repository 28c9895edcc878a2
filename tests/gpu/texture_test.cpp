#include <numeric>

#include "support/screen.hpp"

namespace tenon::test {
namespace {

using enum TextureFormat;
using enum TextureDimension;

ON_EVERY_BACKEND_AS(Textures, OnScreen);

Bytes counting(std::size_t count, std::uint8_t first = 1) {
  Bytes values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

TEST_P(Textures, MipsAreAverages) {
  const Bytes rows{0, 40, 80, 120, 0, 40, 80, 120, 200, 200, 0, 0, 200, 200, 0, 0};
  const Texture texture{device, {.width = 4, .height = 4, .format = r8unorm, .mip_levels = all_levels}, bytes(rows)};
  EXPECT_EQ(texture.options().mip_levels, 3U);
  EXPECT_EQ(bytes_of(texture.level(1).read()), (Bytes{20, 100, 200, 0}));
  EXPECT_EQ(bytes_of(texture.level(2).read()), Bytes{80});
}

TEST_P(Textures, SrgbMipsAverageLight) {
  const Texture texture{
      device, {.width = 2, .format = rgba8unorm_srgb, .mip_levels = 2}, bytes(Bytes{0, 0, 0, 0, 255, 255, 255, 255})};
  // Half the light is 1.055 * 0.5^(1 / 2.4) - 0.055 = 0.735 in sRGB. Alpha is linear.
  const Bytes half = bytes_of(texture.level(1).read());
  EXPECT_TRUE(is_near({half[0], half[3]}, {188, 128}));
}

TEST_P(Textures, EachLayerAndAVolumeGetTheirOwnMips) {
  Bytes faces;
  for (std::uint8_t face = 0; face < 6; ++face)
    faces.insert(faces.end(), {0, 0, std::uint8_t(face * 20), std::uint8_t(face * 20)});
  const Texture sky{
      device, {.width = 2, .height = 2, .format = r8unorm, .mip_levels = 2, .dimension = cube}, bytes(faces)};
  EXPECT_EQ(bytes_of(sky.level(1).read()), (Bytes{0, 10, 20, 30, 40, 50}));
  const Texture fog{device,
                    {.width = 2, .height = 2, .format = r8unorm, .mip_levels = 2, .dimension = d3, .layers = 2},
                    bytes(Bytes{0, 0, 0, 0, 40, 40, 120, 120})};
  EXPECT_EQ(bytes_of(fog.level(1).read()), Bytes{40});
}

TEST_P(Textures, MipsOfAViewLeaveTheRestAlone) {
  Texture array{device,
                {.width = 2, .format = r8unorm, .mip_levels = 2, .dimension = d2_array, .layers = 2},
                bytes(Bytes{10, 30, 50, 70, 1, 2})};
  array.layer(1).generate_mips();
  EXPECT_EQ(bytes_of(array.level(1).read()), (Bytes{1, 60}));
}

TEST_P(Textures, SamplersUseMipsUnlessClamped) {
  Bytes levels;
  for (std::uint8_t level = 0; level < 5; ++level) levels.insert(levels.end(), 16U >> level, level * 10);
  const Texture texture{device, {.width = 16, .format = r8unorm, .mip_levels = all_levels}, bytes(levels)};
  Model model = sampling();
  // Four texels to a pixel is level 2.
  EXPECT_TRUE(is_near(sample(model, texture, {}), Reds(4, 20)));
  EXPECT_EQ(sample(model, texture, {.max_level = 1}), Reds(4, 10));
  EXPECT_EQ(sample(model, texture, {.max_level = 0}), Reds(4, 0));
  EXPECT_EQ(sample(model, texture, {.min_level = 3}), Reds(4, 30));
  EXPECT_EQ(sample(model, texture.level(4)), Reds(4, 40));
  EXPECT_EQ(sample(model, texture.view({.mip_levels = 2})), Reds(4, 10));
  EXPECT_EQ(sample(model, texture), Reds(4, 20));
  // Along the other axis a pixel is one texel, which anisotropic filtering may go down to.
  EXPECT_LE(sample(model, texture, {.max_anisotropy = 16})[1], 20);
  EXPECT_REFUSED((Sampler{device, {.min_filter = Filter::nearest, .max_anisotropy = 4}}), Id::invalid_argument,
                 "linear");
}

Texture counted(const Device& device, TextureDimension dimension, std::uint32_t layers) {
  return {device, {.format = r8unorm, .dimension = dimension, .layers = layers}, bytes(counting(layers))};
}

/// The four pixels look towards -x, -z, -z and +x.
const std::string way = "uv.x * 8.0 - 4.0, 0.0, -2.0";

TEST_P(Textures, EachDimensionIsSampled) {
  Model faces = sampling({"texture_cube", "samplerCube"}, {"vec3f(" + way + ")", "vec3(" + way + ")"});
  EXPECT_EQ(sample(faces, counted(device, cube, 6)), (Reds{2, 6, 6, 1}));
  Model layers = sampling({"texture_2d_array", "sampler2DArray"}, {"uv, u32(uv.x * 4)", "vec3(uv, floor(uv.x * 4.0))"});
  EXPECT_EQ(sample(layers, counted(device, d2_array, 4)), (Reds{1, 2, 3, 4}));
  Model volume = sampling({"texture_3d", "sampler3D"}, {"uv.yyx", "uv.yyx"});
  EXPECT_EQ(sample(volume, counted(device, d3, 2)), (Reds{1, 1, 2, 2}));
  Model flat = sampling();
  EXPECT_REFUSED(sample(flat, counted(device, d2_array, 2)), Id::type_mismatch, "bind a 2d texture");
}

TEST_P(Textures, SoAreViewsOfLayersAndArraysOfCubes) {
  Model faces = sampling({"texture_cube", "samplerCube"}, {"vec3f(" + way + ")", "vec3(" + way + ")"});
  EXPECT_EQ(sample(faces, counted(device, d2_array, 8).view({.first_layer = 1, .layers = 6, .dimension = cube})),
            (Reds{3, 7, 7, 2}));
  Model cubes = sampling({"texture_cube_array", "samplerCubeArray"}, {"vec3f(" + way + "), 1", "vec4(" + way + ", 1)"});
  EXPECT_EQ(sample(cubes, counted(device, cube_array, 12)), (Reds{8, 12, 12, 7}));
  Model layers = sampling({"texture_2d_array", "sampler2DArray"}, {"uv, u32(uv.x * 4)", "vec3(uv, floor(uv.x * 4.0))"});
  EXPECT_EQ(sample(layers, counted(device, cube, 6).view({.first_layer = 2})), (Reds{3, 4, 5, 6}));
  Model flat = sampling();
  EXPECT_EQ(sample(flat, counted(device, cube, 6).layer(4)), Reds(4, 5));
}

TEST_P(Textures, RegionsOfLevelsAndLayersAreWrittenAndRead) {
  for (const TextureDimension dimension : {d2_array, d3}) {
    const Texture whole{
        device, {.width = 6, .height = 4, .format = r8uint, .mip_levels = 2, .dimension = dimension, .layers = 4}};
    Texture part = whole.level(1).layer(1);
    part.write(bytes(Bytes{7, 8}), Rect{1, 1, 2, 1});
    EXPECT_EQ(bytes_of(part.read()), (Bytes{0, 0, 0, 0, 7, 8}));
    const Image column = whole.level(1).read(Rect{2, 0, 1, 2});
    EXPECT_EQ(column.layers, dimension == d3 ? 2U : 4U);
    EXPECT_EQ(bytes_of(column), (dimension == d3 ? Bytes{0, 0, 0, 8} : Bytes{0, 0, 0, 8, 0, 0, 0, 0}));
    EXPECT_EQ(bytes_of(whole.read()), Bytes(96));
  }
}

TEST_P(Textures, CompressedBlocksDecodeAsTheirSpecificationsSay) {
  const std::vector<std::tuple<TextureFormat, Bytes, Reds>> blocks{
      // The ends are red and black; each row picks the first, the second, and the two thirds between them.
      {bc1_rgba_unorm, {0, 0xF8, 0, 0, 0xE4, 0xE4, 0xE4, 0xE4}, {255, 0, 170, 85}},
      // Two halves with the base colours 0x44 and 0x88, and the modifier 2.
      {etc2_rgb8unorm, {0x48, 0, 0, 0, 0, 0, 0, 0}, {70, 70, 138, 138}},
      // A block of one colour.
      {astc_4x4_unorm,
       {0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x33, 0x33, 0, 0, 0, 0, 0xFF, 0xFF},
       Reds(4, 51)}};
  Model model = sampling();
  EXPECT_TRUE(std::ranges::any_of(blocks, [&](const auto& each) { return device.has_format(std::get<0>(each)); }));
  for (const auto& each : blocks) {
    const auto& [format, block, row] = each;
    const TextureOptions options{4, 4, format};
    if (!device.has_format(format)) {
      EXPECT_REFUSED((Texture{device, options}), Id::target_unsupported, "has_format");
      continue;
    }
    Texture texture{device, options, bytes(block)};
    EXPECT_TRUE(is_near(sample(model, texture), row)) << to_string(format);
    EXPECT_REFUSED((texture.write(bytes(std::get<1>(each)), Rect{1, 0, 3, 4})), Id::invalid_argument, "whole blocks");
    EXPECT_REFUSED((Texture{device, {6, 4, options.format}}), Id::invalid_argument, "whole blocks");
  }
}

TEST_P(Textures, DepthIsReadBackAndCompared) {
  Model shadowed =
      cover({"@group(0) @binding(0) var image: texture_depth_2d; @group(0) @binding(1) var how: sampler_comparison;",
             "vec4f(textureSampleCompare(image, how, uv.yx, 0.5))", "uniform highp sampler2DShadow image;",
             "vec4(texture(image, vec3(uv.yx, 0.5)))"});
  for (const TextureFormat format : {depth16unorm, depth24plus, depth24plus_stencil8, depth32float}) {
    const Texture depth{device, {1, 2, format}};
    Pass pass{{.depth = depth, .clear_depth = 0.75F}};
    pass.set_scissor({0, 0, 1, 1});
    cover().draw(pass, at_depth(2));
    pass.end();
    const Image image = depth.read();
    std::array<float, 2> values{};
    ASSERT_EQ(image.pixels.size(), sizeof(values));
    std::memcpy(values.data(), image.pixels.data(), sizeof(values));
    EXPECT_NEAR(values[0], 0.25, 1e-4) << to_string(format);
    EXPECT_NEAR(values[1], 0.75, 1e-4);
    EXPECT_EQ(sample(shadowed, depth,
                     {.mag_filter = Filter::nearest, .min_filter = Filter::nearest, .compare = Compare::less}),
              (Reds{0, 0, 255, 255}));
  }
}

TEST_P(Textures, ASamplerThatTwoTexturesShareIsSetByItsOwnName) {
  if (!is_wgsl()) return;
  Model model =
      cover({"@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var b: texture_2d<f32>;"
             "@group(0) @binding(2) var how: sampler;",
             "textureSample(a, how, uv) + textureSample(b, how, uv)"});
  EXPECT_REFUSED((model.set("a", Texture{device, {}}, Sampler{device})), Id::type_mismatch, "'a'", "its own name");
}

TEST_P(Textures, MistakesAreNamed) {
  Texture texture{device, {.width = 4, .height = 2, .format = r8unorm, .mip_levels = 2}};
  EXPECT_REFUSED((texture.write(bytes(Bytes(2)), Rect{3, 0, 2, 1})), Id::index_out_of_range, "outside", "4 by 2");
  EXPECT_REFUSED((texture.read(Rect{0, UINT32_MAX, 1, 2})), Id::index_out_of_range, "outside");
  EXPECT_REFUSED(texture.level(1).write(bytes(Bytes(8))), Id::count_mismatch, "take 2 bytes");
  EXPECT_REFUSED(texture.level(2), Id::index_out_of_range, "levels");
  EXPECT_REFUSED(texture.layer(1), Id::index_out_of_range, "layers");
  EXPECT_REFUSED(texture.view({.dimension = d3}), Id::invalid_argument, "no 3d view");
  EXPECT_REFUSED((Texture{device, {.width = 4, .mip_levels = 4}}), Id::invalid_argument, "all_levels");
  EXPECT_REFUSED((Texture{device, {.width = 2, .dimension = cube}}), Id::invalid_argument, "square");
  EXPECT_REFUSED((Texture{device, {.layers = 2}}), Id::invalid_argument, "d2_array");
  EXPECT_REFUSED((Texture{device, {.width = 2, .format = r8uint, .mip_levels = 2}}.generate_mips()),
                 Id::target_unsupported, "write each level");
}

}  // namespace
}  // namespace tenon::test
