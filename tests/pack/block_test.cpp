#include <random>

#include <tenon/layout/struct_builder.hpp>
#include <tenon/pack/block.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/vertices.hpp>

#include "pack/bytes.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"

namespace block_test {
using namespace tenon;
using namespace tenon::test;
using Ranges = std::vector<std::pair<std::size_t, std::size_t>>;

struct Light {
  vec3f color;
  int kind;
  bool operator==(const Light&) const = default;
};
TENON_FIELDS(Light, color, kind);

// time 0, normal 16, lights 64, tail 96.
BlockLayout stage() {
  return wgsl_block(R"(struct Light { color: vec3f, kind: u32 }
      struct B { time: f32, normal: mat3x3f, lights: array<Light, 2>, tail: array<Light> })");
}

Ranges changes(const Block& block, Version since) {
  Ranges found;
  for (const ByteRange& range : block.changes_since(since)) found.emplace_back(range.offset, range.bytes.size());
  return found;
}

TEST(Block, SetsAndReadsByPath) {
  Block block{stage()};
  block.set("time", 1.0);
  block.set("normal", mat3x3f{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}});
  block.set("normal[2]", vec3f{10, 11, 12});
  block.set("normal[0][1]", 13.F);
  block.set("lights[1].color", std::array{14.F, 15.F, 16.F});
  block.set("lights[0].color.z", 17.F);
  EXPECT_EQ(view_as<float>(block.bytes()),
            (Floats{1, 0, 0, 0, 1, 13, 3, 0, 4, 5, 6, 0, 10, 11, 12, 0, 0, 0, 17, 0, 14, 15, 16, 0}));
  block.set("lights[1].kind", 7);
  EXPECT_EQ(block.get<Light>("lights[1]"), (Light{{14, 15, 16}, 7}));
  EXPECT_EQ(block.get<vec3f>("normal[1]"), (vec3f{4, 5, 6}));
  EXPECT_EQ(block.bytes_at(locate(block.layout(), "lights[1]")).data(), &block.bytes()[80]);
}

TEST(Block, AColumnOfARowMajorMatrixLeavesTheOthersAlone) {
  Block block{
      StructBuilder{"B", std430}.add("m", Type::matrix(Scalar::f32, 2, 3, std430, MatrixOrder::row_major)).build()};
  block.set("m", mat2x3f{{{1, 2, 3}, {4, 5, 6}}});
  block.set("m[0]", vec3f{7, 8, 9});
  block.set(block.field<vec3f>("m[]")[1], {10, 11, 12});
  EXPECT_EQ(view_as<float>(block.bytes()), (Floats{7, 10, 8, 11, 9, 12}));
  EXPECT_EQ(block.get<vec3f>("m[0]"), (vec3f{7, 8, 9}));
}

TEST(Block, AFailedCallChangesNothing) {
  Block block{stage()};
  block.set("tail", std::vector<Light>{{{1, 2, 3}, 4}});
  const Bytes before = view_as<std::byte>(block.bytes());
  const Version version = block.version();
  const std::vector<Light> bad{{{5, 5, 5}, 1}, {{6, 6, 6}, -1}};
  EXPECT_REFUSED(block.set("tiem", 1.F), Id::name_unknown, "time");
  EXPECT_REFUSED(block.set("time", 1), Id::type_mismatch, "b.time");
  EXPECT_REFUSED(block.set("time", vec2f{1, 2}), Id::type_mismatch);
  EXPECT_REFUSED(block.set("lights[2].kind", 1), Id::index_out_of_range);
  EXPECT_REFUSED(block.set("tail[1].kind", 1), Id::index_out_of_range, "has 1 element");
  EXPECT_REFUSED(block.set("lights[", 1), Id::path_invalid);
  EXPECT_REFUSED(block.set("lights[0].kind", -1), Id::value_out_of_range, "b.lights[0].kind");
  EXPECT_REFUSED(block.set("lights[1].kind", -1), Id::value_out_of_range, "b.lights[1].kind");
  EXPECT_REFUSED(block.set("lights", bad), Id::value_out_of_range);
  EXPECT_REFUSED(block.set("tail", bad), Id::value_out_of_range);
  EXPECT_REFUSED(block.set("lights", std::vector<Light>(3)), Id::count_mismatch);
  EXPECT_REFUSED(block.set_elements("lights", 0, bad), Id::value_out_of_range);
  EXPECT_REFUSED(block.set_elements("tail", 1, std::vector<Light>(1)), Id::index_out_of_range);
  EXPECT_REFUSED(block.set_bytes(dirty(100)), Id::count_mismatch);
  EXPECT_REFUSED(block.set_bytes(dirty(4)), Id::count_mismatch);
  EXPECT_REFUSED(block.resize(SIZE_MAX), Id::limit_exceeded);
  EXPECT_EQ(view_as<std::byte>(block.bytes()), before);
  EXPECT_EQ(block.version(), version);
}

TEST(Block, HandlesTakeIndicesAtRunTime) {
  Block block{stage()};
  const auto component = block.field<float>("lights[].color[]");
  block.set(component[1][2], 5);
  EXPECT_EQ(view_as<float>(block.bytes())[22], 5);
  EXPECT_EQ(block.get(component[1][2]), 5);
  EXPECT_REFUSED(component[2], Id::index_out_of_range);
  EXPECT_REFUSED(component[0][0][0], Id::path_invalid);
  EXPECT_REFUSED(block.set(component[0], 1), Id::path_invalid);
  EXPECT_REFUSED(block.field<int>("time"), Id::type_mismatch);

  const auto color = block.field<vec3f>("tail[].color");
  EXPECT_REFUSED(block.set(color[0], {}), Id::index_out_of_range);
  block.resize(2);
  block.set(color[1], {1, 2, 3});
  EXPECT_EQ(view_as<float>(block.bytes().subspan(96)), (Floats{0, 0, 0, 0, 1, 2, 3, 0}));
}

TEST(Block, AHandleServesOnlyItsOwnLayout) {
  const BlockLayout layout = stage();
  const auto time = Block{layout}.field<float>("time");
  Block sibling{layout};
  sibling.set(time, 2);
  EXPECT_EQ(sibling.get<float>("time"), 2);
  EXPECT_REFUSED(Block{wgsl_block("struct B { time: f32 }")}.set(time, 1), Id::handle_foreign);
  EXPECT_REFUSED(sibling.set(Field<float>{}, 1), Id::handle_foreign);
  EXPECT_REFUSED(Field<float>{}[0], Id::handle_foreign);
}

TEST(Block, ARuntimeArrayTakesTheLengthOfItsData) {
  Block block{wgsl_block("alias B = array<vec2f>;")};
  EXPECT_EQ(block.length(), 0);
  block.set(std::vector<vec2f>{{1, 2}, {3, 4}, {5, 6}});
  EXPECT_EQ(block.set_elements("", 1, std::array{vec2f{7, 8}}).data(), &block.bytes()[8]);
  EXPECT_EQ(block.get<std::vector<vec2f>>(), (std::vector<vec2f>{{1, 2}, {7, 8}, {5, 6}}));
  block.resize(1);
  const Version shrunk = block.version();
  block.resize(2);
  EXPECT_EQ(view_as<float>(block.bytes()), (Floats{1, 2, 0, 0}));
  EXPECT_EQ(changes(block, shrunk), (Ranges{{0, 16}}));
  block.set_bytes(dirty(40));
  EXPECT_EQ(block.length(), 5);
  block.set(std::vector<vec2f>{});
  EXPECT_TRUE(block.bytes().empty());
  EXPECT_REFUSED(Block{Type::scalar(Scalar::f32)}.resize(1), Id::type_mismatch);
  EXPECT_REFUSED((Block{{"empty", {}}}), Id::invalid_argument);
}

TEST(Block, ReportsChangesForEachReaderAndMergesNearOnes) {
  Block block{wgsl_block("alias B = array<f32, 10000>;")};
  EXPECT_EQ(changes(block, 0), (Ranges{{0, 40000}}));
  const auto at = block.field<float>("[]");
  const Version first = block.version();
  block.set(at[5], 0);
  block.set("[6]", 0.F);
  block.set(Floats(10000));
  EXPECT_EQ(block.version(), first);
  EXPECT_TRUE(block.changes_since(first).empty());

  block.set(at[0], 1);
  block.set(at[48], 1);
  const Version second = block.version();
  block.set(at[9999], 1);
  EXPECT_EQ(changes(block, first), (Ranges{{0, 256}, {39936, 64}}));
  EXPECT_EQ(changes(block, second), (Ranges{{39936, 64}}));
}

TEST(Block, ReplayingTheChangesRebuildsTheBytes) {
  Block block{wgsl_block("struct B { head: f32, rest: array<vec3f> }")};
  const auto element = block.field<vec3f>("rest[]");
  std::mt19937 random{1};
  std::array<std::pair<Bytes, Version>, 3> frames{};
  for (int step = 0; step < 1500; ++step) {
    const auto value = static_cast<float>(random() % 4);
    if (step % 100 == 0) block.resize(10 + (random() % 2000));
    if (step % 7 == 0) block.set("head", value);
    if (step % 5 == 0) block.set_elements("rest", random() % (block.length() - 9), std::vector(9, vec3f{value, 1, 2}));
    block.set(element[random() % block.length()], {0, 0, value});
    auto& [copy, uploaded] = frames.at(random() % 3);
    copy.resize(block.bytes().size(), std::byte{0xCD});
    for (const ByteRange& range : block.changes_since(uploaded))
      std::memcpy(&copy[range.offset], range.bytes.data(), range.bytes.size());
    uploaded = block.version();
    ASSERT_EQ(std::memcmp(copy.data(), block.bytes().data(), copy.size()), 0) << step;
  }
}

TEST(BlockPaths, AreCheckedAgainEachTimeThatTheyAreUsed) {
  Block block{stage()};
  block.resize(5000);
  for (int round = 1; round <= 2; ++round) {
    for (int i = 0; i < 5000; ++i) block.set("tail[" + std::to_string(i) + "].color.y", static_cast<float>(round * i));
  }
  const auto tail = block.get<std::vector<Light>>("tail");
  for (int i = 0; i < 5000; ++i) ASSERT_EQ(tail[i].color, (vec3f{0, static_cast<float>(2 * i), 0}));

  block.set("tail[1].color.y", 0.5);  // Another type at a path that is known.
  EXPECT_EQ(block.get<float>("tail[1].color.y"), 0.5F);
  EXPECT_REFUSED(block.set("tail[1].color.y", 1), Id::type_mismatch);
  block.resize(1);
  EXPECT_REFUSED(block.set("tail[1].color.y", 1.0F), Id::index_out_of_range);
}

TEST(Allocations, AreCounted) {
  EXPECT_GT(allocations_in([] { Block{stage()}.resize(1); }), 0);
}

TEST(Allocations, AFrameOfSetCallsMakesNone) {
  Block block{stage()};
  const auto time = block.field<float>("time");
  const auto light = block.field<Light>("lights[]");
  std::vector<Light> tail(100);
  std::size_t uploaded = 0;
  const auto frame = [&](float now) {
    const Version before = block.version();
    tail[50].color[0] = now;
    block.set(time, now);
    block.set(light[1], {{now, 0, 0}, 1});
    block.set("time", -now);
    block.set("normal", mat3x3f{{{now}}});
    block.set("normal[1]", vec3f{now});
    block.set("lights[0].color.y", now);
    block.set("tail", tail);
    block.set_elements("tail", 3, std::span{tail}.subspan(50, 2));
    for (const ByteRange& range : block.changes_since(before)) uploaded += range.bytes.size();
  };
  frame(1);
  EXPECT_EQ(allocations_in([&] { frame(2); }), 0);
  EXPECT_GT(uploaded, 0);
}

TEST(Allocations, PackingMakesNone) {
  const Packer<Light> packer{wgsl_block("struct L { kind: u32, color: vec3f } alias B = array<L>;")};
  const RecordLayout layout = place_attributes(
      {.name = "mesh", .attributes = {{"color", VertexFormat::unorm8x4}, {"kind", VertexFormat::uint16}}});
  const std::vector<Light> lights(5000);
  Bytes out(packer.size_for(lights));
  EXPECT_EQ(allocations_in([&] {
              packer.write(out, lights);
              write<std140>(out, lights);
              interleave_into(out, layout,
                              {{"color", strided(lights, &Light::color)}, {"kind", strided(lights, &Light::kind)}});
            }),
            0);
}

}  // namespace block_test
