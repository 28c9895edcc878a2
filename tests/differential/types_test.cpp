// tenon's layout rules against glslang's offsets, and against what shaders read on the drivers.
#include <functional>

#include <tenon/gles.hpp>
#include <tenon/glsl/read.hpp>
#include <tenon/verify/verify.hpp>
#include <tenon/webgpu.hpp>
#include <tenon/wgsl/read.hpp>

#include "differential/random_types.hpp"

namespace tenon::differential {
namespace {

using enum Scalar;

/// Empty if every component lies at the same byte in both.
std::string difference(const Type& ours, const Type& read, const std::string& path) {
  const auto figures = [](const Type& type) {
    if (type.is_struct()) return fmt::format("{} members", type.members().size());
    if (type.is_array()) return fmt::format("{} elements with a stride of {}", type.count(), type.stride());
    const Shape& shape = type.shape();
    return fmt::format("{} columns {} apart, of {} rows {} apart", shape.columns,
                       type.is_matrix() ? shape.column_step : 0, shape.rows, shape.row_step);
  };
  if (figures(ours) != figures(read))
    return fmt::format("{} has {} by the rules, but {} in the shader", path, figures(ours), figures(read));
  if (ours.is_array()) return difference(ours.element(), read.element(), path + "[0]");
  for (std::size_t i = 0; i < ours.members().size(); ++i) {
    const Member& a = ours.members()[i];
    const Member& b = read.members()[i];
    if (a.offset != b.offset)
      return fmt::format("{}.{} is at {} by the rules, but {} in the shader", path, a.name, a.offset, b.offset);
    if (std::string found = difference(a.type, b.type, path + "." + a.name); !found.empty()) return found;
  }
  return {};
}

using Judge = std::function<std::string(const Shader&)>;

std::string fault_in(const Dialect& dialect, std::span<const RandomBlock> blocks, const Judge& judge) {
  try {
    const RandomShader source{dialect, blocks};
    const Shader shader = dialect.is_wgsl() ? read_wgsl(source.text()) : read_glsl(source.text(), "random.comp");
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const std::string name = fmt::format("b{}", i);
      if (std::string found = difference(source.by_rules()[i], shader.block(name).type, name); !found.empty())
        return found;
    }
    return judge ? judge(shader) : "";
  } catch (const Error& error) {
    return error.what();
  }
}

/// Many blocks share a shader, because starting a compiler costs more than a block does.
void try_types(const Dialect& dialect, Seeds seeds, std::uint32_t batch, const Judge& judge = {}) {
  const auto fault = [&](const RandomBlock& block) { return fault_in(dialect, {&block, 1}, judge); };
  for (std::uint32_t first = seeds.first; first < seeds.end; first += batch) {
    std::vector<RandomBlock> blocks;
    for (std::uint32_t seed = first; seed < std::min(first + batch, seeds.end); ++seed)
      blocks.push_back(random_block(seed, dialect));
    const std::string together = fault_in(dialect, blocks, judge);
    if (together.empty()) continue;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (fault(blocks[i]).empty()) continue;
      const RandomBlock small = shrink(blocks[i], fault);
      FAIL() << "seed " << first + i << ": " << fault(small) << '\n' << RandomShader{dialect, {&small, 1}}.text();
    }
    FAIL() << "the batch from seed " << first << ": " << together << '\n' << RandomShader{dialect, blocks}.text();
  }
}

Dialect vulkan_glsl() {
  return {
      "#version 460\n#extension GL_EXT_scalar_block_layout : require\n"
      "#extension GL_EXT_shader_explicit_arithmetic_types : require\n",
      {std140, std430, scalar},
      {f32, f32, f32, f32, f16, f16, f64, i32, u32, boolean, i8, u8, i16, u16, i64, u64},
      true,
      true};
}

TEST(RandomTypes, AgreeWithGlslang) { try_types(vulkan_glsl(), Seeds{1000}, 50); }

Judge driver_of(const Device& device) {
  return [device](const Shader& shader) {
    const std::vector<BlockVerdict> verdicts = verify(device, shader);
    for (const BlockVerdict& each : verdicts) {
      if (each.verdict != Verdict::agrees || each.values == 0)
        return fmt::format("{} is not confirmed: {}", each.block, fmt::join(each.reasons, "; "));
    }
    return std::string{verdicts.size() == shader.layout().bindings.size() ? "" : "a block was left out"};
  };
}

TEST(RandomTypes, AgreeWithWebGpu) {
  try_types({"enable f16;\n", {wgsl_storage}, {f32, f32, f32, f16, f16, i32, u32}}, Seeds{12}, 4,
            driver_of(webgpu::open()));
}

TEST(RandomTypes, AgreeWithOpenGlEs) {
  try_types({"#version 310 es\n", {std140, std430}, {f32, f32, f32, i32, u32, boolean}, false}, Seeds{12}, 4,
            driver_of(gles::open()));
}

TEST(RandomTypes, AgreeWithDesktopOpenGl) {
  try_types({"#version 450\n", {std140, std430}, {f32, f32, f32, f64, i32, u32, boolean}}, Seeds{12}, 4,
            driver_of(gles::open({.desktop = true})));
}

TEST(RandomTypes, AFailureShrinksToItsCause) {
  const Dialect dialect = vulkan_glsl();
  const auto fault = [&](const RandomBlock& block) {
    return std::string{RandomShader{dialect, {&block, 1}}.text().contains("dmat") ? "planted" : ""};
  };
  std::uint32_t seed = 1;
  while (fault(random_block(seed, dialect)).empty() || random_block(seed, dialect).members.size() < 4) ++seed;
  const RandomBlock small = shrink(random_block(seed, dialect), fault);
  ASSERT_EQ(small.members.size(), 1U);
  EXPECT_TRUE(small.members[0].members.empty() && small.members[0].lengths.empty());
  EXPECT_EQ(small.members[0].component, f64);
}

}  // namespace
}  // namespace tenon::differential
