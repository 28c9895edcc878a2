#include "support/device.hpp"

namespace tenon::test {
namespace {

using Words = std::vector<std::uint32_t>;

class Order : public OnDevice {
 protected:
  /// Draws `words[0]` at the pixel of its vertex, and reads that in the fragment stage.
  [[nodiscard]] Model showing() const {
    return points(
        raster("@group(0) @binding(0) var<storage> words: array<u32>;"
               "@vertex fn vs(@builtin(vertex_index) x: u32) -> @builtin(position) vec4f { return vec4f(f32(x) / 4 - "
               "0.875, 0, 0, 1); }"
               "@fragment fn fs() -> @location(0) vec4f { return vec4f(f32(words[0]) / 255); }",
               "void main() { gl_PointSize = 1.0; gl_Position = vec4(float(gl_VertexID) / 4.0 - 0.875, 0, 0, 1); }",
               "layout(binding = 0) readonly buffer words { uint all[]; }; out vec4 color;"
               "void main() { color = vec4(float(all[0]) / 255.0); }"));
  }

  /// Adds to each word of `made` the sum of `given`.
  [[nodiscard]] static Shader adding(const std::string& wgsl = "words: array<u32>",
                                     const std::string& glsl = "uint words[];") {
    return compute(
        "@group(0) @binding(0) var<storage> given: array<u32>; struct Made {" + wgsl +
            "} @group(0) @binding(1) var<storage, read_write> made: Made;"
            "@compute @workgroup_size(1) fn cs(@builtin(global_invocation_id) id: vec3u) {"
            "for (var i = 0u; i < arrayLength(&given); i++) { made.words[id.x] += given[i]; } }",
        "layout(local_size_x = 1) in; layout(binding = 0) readonly buffer given { uint parts[]; };"
        "layout(binding = 1) buffer made {" +
            glsl +
            "}; void main() { for (int i = 0; i < parts.length(); ++i) words[gl_GlobalInvocationID.x] += parts[i]; }");
  }

  template <class Before>
  [[nodiscard]] Reds eight_frames(Model& model, const Before& before) const {
    for (std::uint32_t frame = 0; frame < 8; ++frame) {
      before(frame);
      Pass pass{wide, {.clear = {}}};
      model.draw(pass, {.vertex_count = 1, .first_vertex = frame});
    }
    return reds(wide.read_pixels());
  }

  RenderTarget wide{device, {8, 1}};
};

INSTANTIATE_TEST_SUITE_P(, Order, testing::ValuesIn(every_api), api_name);

TEST_P(Order, EachFrameSeesItsOwnStorage) {
  Model model = showing();
  EXPECT_EQ(eight_frames(model, [&](std::uint32_t frame) { model.set("words", Words{frame + 1}); }),
            (Reds{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_P(Order, ADispatchWaitsForTheDrawThatReadsItsResult) {
  Computation job{device, {.shader = adding()}};
  job.set("given", Words{1});
  job.set("made", Words{0});
  Model model = showing();
  model.set("words", job.buffer("made"));
  EXPECT_EQ(eight_frames(model, [&](std::uint32_t) { job.dispatch(1); }), (Reds{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_P(Order, ADrawReadsAsVerticesWhatTheOneBeforeItWrote) {
  Model writer = points(
      raster("@group(0) @binding(0) var<storage, read_write> x: f32;"
             "@vertex fn vs() -> @builtin(position) vec4f { return vec4f(-0.75, 0, 0, 1); }"
             "@fragment fn fs() -> @location(0) vec4f { x = 2; return vec4f(1); }",
             "void main() { gl_PointSize = 1.0; gl_Position = vec4(-0.75, 0, 0, 1); }",
             "layout(binding = 0) buffer X { float x; }; out vec4 color; void main() { x = 2.0; color = vec4(1); }"));
  writer.set("x", 0.0F);
  Model reader = points(pixel_shader());
  reader.set_buffer("x", writer.buffer(is_wgsl() ? "x" : "X"));
  reader.set_constant("value", 9.0F);
  EXPECT_EQ(render([&](Pass& pass) {
              writer.draw(pass, {.vertex_count = 1});
              reader.draw(pass, {.vertex_count = 1});
            }),
            (Reds{255, 0, 9, 0}));
}

TEST_P(Order, TwoRangesOfOneBufferWorkOrOnlyThatCallIsRefused) {
  Computation job{device, {.shader = adding()}};
  Buffer both{device, 512};
  both.write(0, bytes(Words{5}));
  job.set("given", Words{1});
  job.set("made", BufferRange{both, 256, 4});
  job.dispatch(1);
  job.set("given", BufferRange{both, 0, 4});
  if (is_wgsl()) {
    EXPECT_REFUSED(job.dispatch(1), Id::buffer_in_use, "'made' and 'given'");
  } else {
    job.dispatch(1);
  }
  EXPECT_EQ(job.read<Words>("made"), Words{is_wgsl() ? 1U : 6U});
}

TEST_P(Order, WhatIsGivenABlocksBufferFollowsTheBlock) {
  Computation first{device, {.shader = adding()}};
  Computation second{device, {.shader = adding()}};
  Model model = points(shader({"", "@location(0) x: u32", "at.x += f32(x);", "in uint x;", "at.x += float(x);"}));
  first.set("made", Words{1});
  second.set("given", first.buffer("made"));
  model.set_buffer("x", first.buffer("made"));
  const auto sum = [&] {
    second.set("made", Words{0});
    second.dispatch(1);
    return second.read<Words>("made")[0];
  };
  first.set("made", Words{1, 3});
  EXPECT_EQ(sum(), 4U);
  EXPECT_EQ(draw(model), (Reds{0, 255, 0, 255}));
  first.resize("made", 1);
  first.resize("made", 1000);
  EXPECT_EQ(sum(), 1U);
  first.resize("made", 1);
  first.reload(adding("lead: u32, words: array<u32>", "uint lead; uint words[];"));
  first.set("lead", 2);
  EXPECT_EQ(first.read<Words>("words"), Words{1});
  EXPECT_EQ(sum(), 3U);
  EXPECT_EQ(draw(model), (Reds{0, 255, 255, 0}));

  second.set("given", BufferRange{first.buffer("made").buffer, 0, 8});
  first.reload(adding());
  EXPECT_REFUSED(second.dispatch(1), Id::binding_range, "'given'", "shrunk");
}

TEST_P(Order, AReadThatDoesNotWaitKeepsItsMoment) {
  Computation job{device, {.shader = adding()}};
  job.set("given", Words{1});
  job.set("made", Words{0});
  std::vector<Pending<Words>> reads;
  for (int i = 0; i < 3; ++i) {
    job.dispatch(1);
    reads.push_back(job.read_later<Words>("made"));
    std::ignore = job.read_later<Words>("made");
  }
  const Pending<Image> picture = target.color().read_later();
  Pass{target, {.clear = std::array{1.0F, 0.0F, 0.0F, 0.0F}}}.end();
  while (!reads[2].is_ready() || !picture.is_ready()) {
  }
  for (std::uint32_t i = 0; i < 3; ++i) EXPECT_EQ(reads[i].wait(), Words{i + 1});
  EXPECT_EQ(reads[0].wait(), Words{1});
  EXPECT_EQ(reds(picture.wait()), (Reds{0, 0, 0, 0}));
  EXPECT_EQ(device.statistics().waits, 0U);
}

TEST_P(Order, AnyBytesAreWrittenAndCopiedWithNoReadBack) {
  std::vector<std::uint8_t> expected(10'000);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<std::uint8_t>(i * 7 % 251);
  Buffer buffer{device, bytes(expected)};
  for (const auto& [to, from, size] : {std::array<std::ptrdiff_t, 3>{1, 0, 2}, {4, 0, 16}, {6, 2, 13}, {3, 5, 9000}}) {
    buffer.copy(to, {buffer, static_cast<std::uint64_t>(from), size});
    std::memmove(&expected[to], &expected[from], size);
    buffer.write(to + 1, bytes(std::array<std::uint8_t, 1>{200}));
    expected[to + 1] = 200;
  }
  EXPECT_EQ(device.statistics().downloaded_bytes, 0U);
  EXPECT_TRUE(std::ranges::equal(buffer.read(), bytes(expected)));
  EXPECT_REFUSED(buffer.copy(1, buffer), Id::binding_range);
}

}  // namespace
}  // namespace tenon::test
