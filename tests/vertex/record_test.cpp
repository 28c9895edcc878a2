#include <tenon/vertex/record.hpp>

#include <map>

#include "support/expect.hpp"

namespace tenon::test {
namespace {

using enum VertexFormat;

TEST(VertexFormats, HaveTheSizesThatTheirNamesSay) {
  const std::map<std::string, std::uint32_t> component_bytes{
      {"uint8", 1},   {"sint8", 1},   {"unorm8", 1},  {"snorm8", 1},  {"uint16", 2}, {"sint16", 2}, {"unorm16", 2},
      {"snorm16", 2}, {"float16", 2}, {"float32", 4}, {"float64", 8}, {"uint32", 4}, {"sint32", 4}};
  std::map<std::string, std::uint32_t> sizes{{"unorm8x4-bgra", 4}, {"unorm10-10-10-2", 4}, {"snorm10-10-10-2", 4}};
  for (const auto& [name, bytes] : component_bytes) {
    sizes.insert({{name, bytes}, {name + "x2", 2 * bytes}, {name + "x4", 4 * bytes}});
    if (name != "float16") sizes[name + (bytes >= 4 ? "x3" : "x3-webgl")] = 3 * bytes;
  }
  EXPECT_EQ(vertex_formats.size(), sizes.size());
  for (const auto& [name, size] : sizes) {
    const auto format = find_vertex_format(name);
    ASSERT_TRUE(format) << name;
    EXPECT_EQ(info(*format).size, size) << name;
    EXPECT_EQ(info(*format).webgl_only(), name.ends_with("-webgl")) << name;
  }
  EXPECT_EQ(find_vertex_format("snorm16x3"), snorm16x3_webgl);
  EXPECT_FALSE(find_vertex_format("float16x3"));
}

TEST(RecordLayout, OmittedOffsetsFollowAndAlign) {
  const RecordLayout record =
      place_attributes({.name = "mesh", .attributes = {{"a", uint8}, {"b", unorm8x2}, {"c", uint8}, {"d", float32x2}}});
  std::vector<std::uint64_t> offsets;
  offsets.reserve(record.attributes.size());
  for (const RecordLayout::Attribute& attribute : record.attributes) offsets.push_back(attribute.offset);
  EXPECT_EQ(offsets, (std::vector<std::uint64_t>{0, 2, 4, 8}));
  EXPECT_EQ(record.stride, 16U);
}

TEST(RecordLayout, TheLastRecordNeedsNoPadding) {
  const RecordLayout record = place_attributes({.name = "position", .format = float32x3, .byte_stride = 16});
  EXPECT_EQ(record.size_for(3), 48U);
  EXPECT_EQ(record.count_in(44), 3U);
  EXPECT_EQ(record.count_in(43), 2U);
  EXPECT_EQ(record.count_in(11), 0U);
}

TEST(RecordLayout, AnOffsetPastTheStrideIsAPlane) {
  const RecordLayout record = place_attributes(
      {.name = "planes", .byte_stride = 12, .attributes = {{"a", float32x3, 0}, {"b", float32x3, 36}}});
  EXPECT_FALSE(record.is_interleaved());
  EXPECT_EQ(record.size_for(3), 72U);
}

TEST(BufferLayout, RefusesMalformedEntries) {
  EXPECT_REFUSED(place_attributes({.format = float32}), Id::vertex_layout_invalid, "name");
  EXPECT_REFUSED(place_attributes({.name = "mesh"}), Id::vertex_layout_invalid, "neither");
  EXPECT_REFUSED(place_attributes({.name = "mesh", .attributes = {{}}}), Id::vertex_layout_invalid, "location");
  EXPECT_REFUSED(place_attributes({.name = "mesh", .attributes = std::vector<AttributeLayout>(257, {"a"})}),
                 Id::limit_exceeded, "256");
}

TEST(BufferLayout, WebGpuBuffersAreNamedByTheirSlots) {
  const std::vector<VertexBufferLayout> buffers{{}, {8, StepMode::instance, {{float32x2, 0, 3}}}};
  const std::vector<BufferLayout> layout = from_webgpu(buffers);
  ASSERT_EQ(layout.size(), 1U);
  EXPECT_EQ(layout[0].name, "buffer1");
  EXPECT_EQ(layout[0].step_mode, StepMode::instance);
  EXPECT_EQ(layout[0].attributes[0].location, 3U);
}

}  // namespace
}  // namespace tenon::test
