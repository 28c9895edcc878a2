#include <tenon/fit/repack.hpp>
#include <tenon/fit/vertex_input.hpp>
#include <tenon/pack/vertices.hpp>

#include "support/expect.hpp"

namespace tenon::test {
namespace {

using enum VertexFormat;
using Layout = std::vector<BufferLayout>;

Type floats(std::uint32_t size) { return Type::vector(Scalar::f32, size); }
Type mat4() { return Type::matrix(Scalar::f32, 4, 4); }
EntryPoint reads(std::vector<Variable> inputs) { return {.name = "main", .inputs = std::move(inputs)}; }

EntryPoint reads_many(std::uint32_t count, const Type& type) {
  EntryPoint entry;
  for (std::uint32_t i = 0; i < count; ++i) entry.inputs.push_back({"a" + std::to_string(i), i, type});
  return entry;
}

Diagnostics check(const EntryPoint& entry, const Layout& layout, Target target = Target::webgpu) {
  return check_vertex_input(entry, layout, {.limits = limits_of(target)});
}

bool only_warns(const Diagnostics& found, Id id) { return reports(found, id) && !has_errors(found); }

TEST(VertexInput, ReportsEveryFaultAtOnce) {
  const Diagnostics found =
      check(reads({{"position", 0, floats(3)}, {"normals", 1, floats(3)}, {"color", 2, floats(4)}}),
            {{.name = "mesh",
              .byte_stride = 30,
              .attributes = {{"position", float32x3, 2}, {"normlas", float32x3, 14}, {"color", uint8x4, 28}}}});
  EXPECT_TRUE(reports(found, Id::vertex_input_unfed, {"'normlas'", "did you mean 'normals'?"}));
  EXPECT_TRUE(reports(found, Id::vertex_stride, {"stride of 30", "32 bytes"}));
  EXPECT_TRUE(reports(found, Id::vertex_offset, {"offset 2", "bytes 28 to 32"}));
  EXPECT_TRUE(reports(found, Id::vertex_format_type, {"'color' of the buffer 'mesh'", "uint8x4"}));
}

TEST(VertexInput, AMatrixIsFedWholeByColumnNamesOrByLocations) {
  const EntryPoint entry = reads({{"model", 2, mat4()}});
  BufferLayout by_name{.name = "b"};
  BufferLayout by_location{.name = "b"};
  for (std::uint32_t i = 0; i < 4; ++i) {
    by_name.attributes.push_back({"model[" + std::to_string(i) + "]", float32x4});
    by_location.attributes.push_back({.format = float32x4, .location = 2 + i});
  }
  for (const BufferLayout& buffer : {BufferLayout{.name = "model", .format = float32x4}, by_name, by_location}) {
    const VertexInput input = resolve_vertex_input(entry, Layout{buffer});
    ASSERT_EQ(input.slots.size(), 1U);
    EXPECT_EQ(input.slots[0].stride, 64U);
    ASSERT_EQ(input.slots[0].attributes.size(), 4U);
    const VertexSlot::Attribute& last = input.slots[0].attributes[3];
    EXPECT_EQ(std::tie(last.name, last.offset, last.location, last.column), std::tuple("model", 48U, 5U, 3U));
  }
  EXPECT_TRUE(
      reports(check(entry, {by_name, {.name = "model", .format = float32x4}}), Id::vertex_duplicate, {"model[0]"}));
  by_name.attributes.pop_back();
  EXPECT_TRUE(reports(check(entry, {by_name}), Id::vertex_input_unfed, {"'model[3]' (location 5)"}));
}

TEST(VertexInput, UnstatedLocationsTakeTheLowestFreeRun) {
  const EntryPoint entry = reads({{"model", {}, mat4()}, {"stated", 2, floats(2)}, {"small", {}, floats(2)}});
  const VertexInput input = resolve_vertex_input(entry, {}, {.buffers_for_unlisted_inputs = true});
  std::vector<std::pair<std::string, std::uint32_t>> firsts;
  firsts.reserve(input.slots.size());
  for (const VertexSlot& slot : input.slots) firsts.emplace_back(slot.attributes[0].name, slot.attributes[0].location);
  EXPECT_EQ(firsts, (decltype(firsts){{"small", 0}, {"stated", 2}, {"model", 3}}));
  EXPECT_TRUE(reports(
      check(reads({{"uv", {}, floats(2)}}), {{.name = "b", .attributes = {{.format = float32x2, .location = 0}}}}),
      Id::vertex_input_unfed, {"states no location"}));
}

TEST(VertexInput, PadsOnlyAStrideThatWasLeftOut) {
  const EntryPoint entry = reads({{"uv", 0, floats(2)}});
  Layout layout{{.name = "uv", .format = unorm8x2}};
  EXPECT_TRUE(reports(check(entry, layout), Id::vertex_stride));
  EXPECT_TRUE(check(entry, layout, Target::gles).empty());
  const VertexInput input = resolve_vertex_input(entry, layout, {.packed_by_tenon = true});
  EXPECT_EQ(input.slots[0].stride, 4U);
  EXPECT_TRUE(input.buffers[0].stride_padded);
  layout[0].byte_stride = 2;
  EXPECT_REFUSED(resolve_vertex_input(entry, layout, {.packed_by_tenon = true}), Id::vertex_stride);
}

TEST(VertexInput, EachTargetHasItsOwnRules) {
  const EntryPoint entry = reads({{"a", 0, floats(4)}});
  const auto on = [&](Target target, VertexFormat format, std::uint32_t stride, std::uint32_t offset = 0) {
    return check(entry, {{.name = "b", .byte_stride = stride, .attributes = {{"a", format, offset}}}}, target);
  };
  using enum Target;
  EXPECT_TRUE(on(webgl2, float32, 252).empty());
  EXPECT_TRUE(reports(on(webgl2, float32, 256), Id::vertex_stride, {"255"}));
  EXPECT_TRUE(on(webgpu, float32, 2048).empty());
  EXPECT_TRUE(reports(on(webgpu, float32, 2052), Id::vertex_stride, {"2048"}));
  EXPECT_TRUE(only_warns(on(webgl2, float32, 0), Id::vertex_stride));
  EXPECT_TRUE(on(webgpu, float32, 0, 2044).empty());
  EXPECT_TRUE(reports(on(webgpu, float32, 0, 2048), Id::vertex_offset));
  EXPECT_TRUE(on(gles, unorm8x4, 5, 1).empty());
  EXPECT_TRUE(reports(on(gles, unorm16x2, 6, 1), Id::vertex_offset, {"multiple of 2"}));
  EXPECT_TRUE(reports(on(gles, unorm10_10_10_2, 6), Id::vertex_stride, {"multiple of 4"}));
  EXPECT_TRUE(only_warns(on(gles, uint8x4, 4), Id::vertex_format_type));
  EXPECT_TRUE(has_errors(on(vulkan, uint8x4, 4)));
  EXPECT_TRUE(on(webgl2, unorm8x3_webgl, 3).empty());
  EXPECT_TRUE(has_errors(on(webgpu, unorm8x3_webgl, 4)));
  EXPECT_TRUE(only_warns(on(vulkan, unorm8x3_webgl, 3), Id::vertex_format_unsupported));
  EXPECT_TRUE(only_warns(on(webgpu, snorm10_10_10_2, 4), Id::vertex_format_unsupported));
  EXPECT_TRUE(only_warns(on(webgl2, unorm8x4_bgra, 4), Id::vertex_format_unsupported));
}

TEST(VertexInput, WarnsOfOverlapsThatTheShaderSees) {
  const EntryPoint entry = reads({{"a", 0, floats(3)}, {"b", 1, floats(2)}});
  const auto with = [&](VertexFormat format, std::uint32_t offset, std::uint32_t stride) {
    return check(entry,
                 {{.name = "mesh", .byte_stride = stride, .attributes = {{"a", format, 0}, {"b", unorm8x2, offset}}}});
  };
  EXPECT_TRUE(only_warns(with(float32x3, 4, 16), Id::vertex_overlap));
  EXPECT_TRUE(reports(with(float32x3, 12, 12), Id::vertex_overlap, {"next record"}));
  EXPECT_TRUE(with(snorm16x4, 6, 8).empty());
}

TEST(VertexInput, NotesAnInferredStepMode) {
  const EntryPoint entry = reads({{"aInstanceColor", 0, floats(4)}});
  EXPECT_TRUE(only_warns(check(entry, {{.name = "aInstanceColor", .format = unorm8x4}}), Id::vertex_step_inferred));
  EXPECT_TRUE(check(entry, {{.name = "aInstanceColor", .format = unorm8x4, .step_mode = StepMode::vertex}}).empty());
}

TEST(VertexInput, UnreadAttributesCountOnlyWhenGivenByLocation) {
  EXPECT_TRUE(check(reads({}), {{.name = "b", .byte_stride = 3, .attributes = {{"x", uint8x3_webgl}}}}).empty());
  const Diagnostics found = check(reads({}), {{.name = "b", .attributes = {{.location = 16}, {.location = 16}}}});
  EXPECT_TRUE(reports(found, Id::target_limit, {"location 16"}));
  EXPECT_TRUE(reports(found, Id::vertex_duplicate));
}

TEST(VertexInput, RefusesInputsThatNothingFeeds) {
  EXPECT_TRUE(reports(check(reads({{"wide", 0, Type::scalar(Scalar::u64)}}), {}), Id::vertex_format_type, {"'wide'"}));
  EXPECT_TRUE(reports(check(reads({{"many", 0, Type::array(floats(4), 1'000'000)}}), {}), Id::limit_exceeded));
  EXPECT_TRUE(reports(check({.stage = Stage::compute}, {}), Id::entry_point));
}

TEST(Repack, WidensAndAlignsAndTheBytesFollow) {
  const EntryPoint entry = reads({{"color", 0, floats(4)}, {"fade", 1, floats(2)}, {"position", 2, floats(3)}});
  const Layout layout{
      {.name = "small", .attributes = {{"color", unorm8x3_webgl, 0}, {"fade", unorm8, 3}, {"unread", uint8, 4}}},
      {.name = "position", .format = float32x3, .byte_stride = 20}};
  const Layout repacked = repack(entry, layout);
  EXPECT_TRUE(check(entry, repacked).empty());
  EXPECT_EQ(repacked.at(1).byte_stride, 20U);

  const std::array<std::uint8_t, 10> old_bytes{1, 2, 3, 4, 99, 5, 6, 7, 8, 99};
  const auto view = [&](std::string_view name) {
    return NamedVertices{name, attribute_view(std::as_bytes(std::span{old_bytes}), place_attributes(layout[0]), name)};
  };
  const std::array<std::uint8_t, 16> expected{1, 2, 3, 255, 4, 0, 0, 0, 5, 6, 7, 255, 8, 0, 0, 0};
  EXPECT_TRUE(std::ranges::equal(interleave(place_attributes(repacked[0]), {view("color"), view("fade")}),
                                 std::as_bytes(std::span{expected})));
}

TEST(Repack, MergesBuffersThatStepAlike) {
  const EntryPoint entry = reads_many(12, floats(2));
  Layout layout;
  for (const Variable& input : entry.inputs) layout.push_back({.name = input.name, .format = float32x2});
  layout[3].step_mode = layout[7].step_mode = StepMode::instance;
  layout[5].byte_stride = 0;
  EXPECT_TRUE(reports(check(entry, layout), Id::target_limit, {"12 vertex buffers", "allows 8"}));
  std::vector<std::pair<StepMode, std::uint32_t>> slots;
  for (const VertexSlot& slot : resolve_vertex_input(entry, repack(entry, layout)).slots)
    slots.emplace_back(slot.step_mode, slot.stride);
  EXPECT_EQ(slots, (decltype(slots){{StepMode::vertex, 72}, {StepMode::instance, 16}, {StepMode::vertex, 0}}));
}

TEST(Repack, SplitsALongRecord) {
  const EntryPoint entry = reads_many(16, floats(4));
  BufferLayout wide{.name = "wide"};
  for (const Variable& input : entry.inputs) wide.attributes.push_back({input.name, float32x4});
  const Layout repacked = repack(entry, Layout{wide}, limits_of(Target::webgl2));
  ASSERT_EQ(repacked.size(), 2U);
  EXPECT_EQ(repacked[0].byte_stride, 240U);
  EXPECT_EQ(repacked[1].name, "wide_2");
}

TEST(Repack, DoesNotHideAMistake) {
  const EntryPoint entry = reads({{"color", 0, floats(4)}});
  EXPECT_REFUSED(repack(entry, Layout{{.name = "color", .format = uint8x4}}), Id::vertex_format_type);
  EXPECT_REFUSED(repack(entry, {}), Id::vertex_input_unfed);
}

}  // namespace
}  // namespace tenon::test
