#include <set>

#include <tenon/verify/verify.hpp>

#include "layout/nodes.hpp"
#include "support/device.hpp"

namespace tenon::test {
namespace {

using Words = std::vector<std::uint32_t>;

struct Tally {
  std::uint32_t calls;
  Words sums;
};
TENON_FIELDS(Tally, calls, sums);

constexpr const char* tally_wgsl = R"(
  struct Tally { calls: atomic<u32>, sums: array<u32> }
  @group(0) @binding(0) var<storage, read_write> tally: Tally;
  @group(0) @binding(1) var<uniform> amount: u32;
  @compute @workgroup_size(1) fn cs(@builtin(global_invocation_id) id: vec3u) {
    atomicAdd(&tally.calls, 1);
    tally.sums[id.x] += amount * arrayLength(&tally.sums);
  })";
constexpr const char* tally_glsl = R"(
  layout(local_size_x = 1) in;
  layout(binding = 0) buffer Tally { uint calls; uint sums[]; } tally;
  uniform uint amount;
  void main() { atomicAdd(tally.calls, 1u); tally.sums[gl_GlobalInvocationID.x] += amount * uint(tally.sums.length()); })";

ON_EVERY_BACKEND(Computing);

TEST_P(Computing, DispatchesKeepTheirOrderAndTheirData) {
  Computation job{device, {.shader = compute(tally_wgsl, tally_glsl)}};
  job.set("tally", Tally{0, {1, 2, 3}});
  job.set("amount", 10);
  job.dispatch(3);
  job.set("tally.calls", 0);  // The CPU's copy is 0 already, but the GPU's is not.
  job.set("amount", 100);
  job.dispatch_indirect(Buffer{device, bytes(Words{2, 1, 1})});
  const auto result = job.read<Tally>("tally");
  EXPECT_EQ(result.calls, 2U);
  EXPECT_EQ(result.sums, (Words{331, 332, 33}));

  job.resize("tally", 4);
  EXPECT_EQ(job.read<Words>("tally.sums"), (Words{331, 332, 33, 0}));
  job.set("tally.sums", Words{7});
  EXPECT_EQ(job.read<std::uint32_t>("calls"), 2U);
  EXPECT_REFUSED(job.dispatch(1, 1U << 31U), Id::target_limit);
}

TEST(ComputingOnOpenGl, SettingAColumnOfARowMajorMatrixKeepsWhatTheShaderWroteToTheOthers) {
  const Shader code = shader_from_source(
      "#version 310 es\nlayout(local_size_x = 1) in; layout(binding = 0, row_major) buffer B { mat2 m; };"
      "void main() { m = mat2(1, 2, 3, 4); }",
      Language::glsl, {.stage = Stage::compute});
  Computation job{gles::open(), {.shader = code}};
  job.set("m", mat2x2f{});
  job.dispatch(1);
  job.set("m[0]", vec2f{5, 6});
  EXPECT_EQ(job.read<mat2x2f>("m"), (mat2x2f{{{5, 6}, {3, 4}}}));
}

TEST_P(Computing, TheShaderSeesTheArrayThatWasGiven) {
  const Shader code = compute(tally_wgsl, tally_glsl);
  Computation strict{device, {.shader = code}};
  Computation padded{device, {.shader = code, .padded_arrays = {"tally"}}};
  for (Computation* job : {&strict, &padded}) {
    job->set("tally", Tally{});
    job->set("amount", 1);
  }
  EXPECT_REFUSED(strict.dispatch(1), Id::array_length, "has 0 elements", "see 1");
  padded.dispatch(1);
  EXPECT_EQ(padded.read<Tally>("tally").calls, 1U);
}

TEST_P(Computing, OneBufferIsStorageVerticesAndIndices) {
  Computation job{device,
                  {.shader = compute("@group(0) @binding(0) var<storage, read_write> data: array<u32>;"
                                     "@compute @workgroup_size(1) fn cs() { data[0] += 1; }",
                                     "layout(local_size_x = 1) in; layout(binding = 0) buffer data { uint words[]; }; "
                                     "void main() { words[0] += 1u; }")}};
  job.set("data", Words{0, 2, 3});
  Model model = points(shader({"", "@location(0) x: u32", "at.x += f32(x);", "in uint x;", "at.x += float(x);"}));
  model.set_buffer("x", job.buffer("data"));
  model.set_indices({job.buffer("data").buffer, 0, 4}, IndexFormat::uint32);
  EXPECT_EQ(render([&](Pass& pass) {
              model.draw(pass);
              job.dispatch(1);
              job.dispatch(1);
              model.draw(pass);
            }),
            (Reds{255, 0, 0, 255}));
}

TEST_P(Computing, AShaderWritesATexture) {
  Computation job{device,
                  {.shader = compute(
                       "@group(0) @binding(0) var canvas: texture_storage_2d<rgba8unorm, write>;"
                       "@compute @workgroup_size(1) fn cs() { textureStore(canvas, vec2(1, 0), vec4f(1)); }",
                       "layout(local_size_x = 1) in; layout(binding = 2, rgba8) writeonly uniform highp image2D canvas;"
                       "void main() { imageStore(canvas, ivec2(1, 0), vec4(1)); }")}};
  const Texture canvas{device, {.width = 2, .storage = true}};
  EXPECT_REFUSED(job.set("canvas", Texture{device, {}}), Id::type_mismatch);
  job.set("canvas", canvas);
  job.dispatch(1);
  EXPECT_EQ(reds(canvas.read()), (Reds{0, 255}));
}

TEST_P(Computing, BuffersTakeAnyBytes) {
  Buffer buffer{device, bytes(std::array<std::uint8_t, 7>{1, 2, 3, 4, 5, 6, 7})};
  buffer.write(3, bytes(std::array<std::uint8_t, 2>{8, 9}));
  EXPECT_TRUE(std::ranges::equal(buffer.read(1), bytes(std::array<std::uint8_t, 6>{2, 3, 8, 9, 6, 7})));
}

ON_EVERY_BACKEND(Verifying);

TEST_P(Verifying, EveryValidCaseAgrees) {
  // What the device has no such thing for, or its compiler does not take.
  std::set<std::string> beyond{"glsl_16_bit_members.comp",  "glsl_offsets_out_of_order.comp",
                               "glsl_push_constants.vert",  "glsl_push_constants_offset.frag",
                               "wgsl_directives.wgsl",      "wgsl_predeclared_names_reused.wgsl",
                               "wgsl_trailing_commas.wgsl", "wgsl_uniform_standard_layout.wgsl"};
  if (GetParam() == Api::gles) beyond.insert({"glsl_doubles.comp", "glsl_offset_and_align.frag"});
  for (const auto& entry : std::filesystem::directory_iterator{cases() / "layout"}) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".expect") || name.contains("_error_") || name.starts_with("wgsl") != is_wgsl()) continue;
    const Shader code = load_shader(entry.path());
    const std::vector<BlockVerdict> blocks = verify(device, code);
    EXPECT_EQ(std::ssize(blocks), std::ranges::count_if(code.layout().bindings, &Binding::is_block)) << name;
    for (const BlockVerdict& block : blocks) {
      EXPECT_TRUE(block.verdict == Verdict::agrees || (block.verdict == Verdict::not_run && beyond.contains(name)))
          << name << ": " << testing::PrintToString(block.reasons);
    }
  }
}

TEST_P(Verifying, AFaultAtTheEndOfALongBlockIsCaught) {
  std::string wgsl = "x: f32,";
  std::string glsl = "float x;";
  for (int i = 0; i < 20; ++i) {
    wgsl += "m" + std::to_string(i) + ": mat4x4f,";
    glsl += "mat4 m" + std::to_string(i) + ";";
  }
  const Shader code = dot_shader(wgsl + "value: f32", glsl + "float value;");
  EXPECT_EQ(verify(device, code).at(0).values, 322U);

  ShaderLayout layout = code.layout();
  const Type right = layout.bindings[0].type;
  std::vector<Member> members{right.members().begin(), right.members().end()};
  members.back().offset += 4;
  layout.bindings[0].type = placed_struct(right.name(), members, {right.size(), right.align()});
  EXPECT_EQ(verify(device, {code.language(), layout, {code.modules().begin(), code.modules().end()}}).at(0).verdict,
            Verdict::differs);
}

TEST_P(Verifying, PlantedFaultsAreCaught) {
  const Shader code = dot_shader("x: f32, value: f32, rest: vec4f", "float x; float value; vec4 rest;");
  const auto verdict = [&](std::uint64_t offset, const Type& type) {
    ShaderLayout layout = code.layout();
    const Type& right = layout.bindings[0].type;
    std::vector<Member> members{right.members().begin(), right.members().end()};
    members[1].offset = offset;
    members[1].type = type;
    layout.bindings[0].type = placed_struct(right.name(), members, {right.size(), right.align()});
    return verify(device, {code.language(), layout, {code.modules().begin(), code.modules().end()}}).at(0).verdict;
  };
  EXPECT_EQ(verdict(4, Type::scalar(Scalar::f32)), Verdict::agrees);
  EXPECT_EQ(verdict(8, Type::scalar(Scalar::f32)), Verdict::differs);
  EXPECT_EQ(verdict(4, Type::scalar(Scalar::u32)), Verdict::differs);
  EXPECT_EQ(verdict(4, Type::vector(Scalar::f32, 2)), Verdict::differs);
}

}  // namespace
}  // namespace tenon::test
