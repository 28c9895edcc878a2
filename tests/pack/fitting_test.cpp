// How far a C++ value may differ from the shader's type, and what a handle may be used on.

#include <tenon/eigen.hpp>
#include <tenon/layout/struct_builder.hpp>
#include <tenon/pack/block.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/type_of.hpp>

#include "bytes.hpp"
#include "support/expect.hpp"

namespace fitting_test {

struct Lamp {
  tenon::vec3f color;
  float range;
};
TENON_FIELDS(Lamp, color, range);

struct Lamps {
  std::uint32_t count;
  std::vector<Lamp> lamps;
};
TENON_FIELDS(Lamps, count, TENON_ZERO_FILLED(lamps));

struct ShortLamps {
  std::uint32_t count;
  std::array<Lamp, 1> lamps;
};
TENON_FIELDS(ShortLamps, count, TENON_ZERO_FILLED(lamps));

struct Point {
  float x, y, z;
};
TENON_FIELDS(Point, x, y, z);

/// Four rows of three, as DirectXMath's XMFLOAT4X3.
struct Rows {
  float m[4][3];
};

}  // namespace fitting_test

template <>
struct tenon::MathTraits<fitting_test::Rows> : tenon::MatrixShape<float, 3, 4, tenon::MatrixOrder::row_major> {};

namespace tenon::test {
namespace {

using namespace fitting_test;

const char* const lamps_text =
    "struct Lamp { color: vec3f, range: f32 } struct B { count: u32, lamps: array<Lamp, 3> }";

TEST(Handles, OutliveTheHandleThatTheyWereIndexedFrom) {
  Block block{wgsl_block(lamps_text)};
  const auto range = block.field<float>("lamps[].range")[2];
  const auto converted = block.field<double>("lamps[].range")[1];
  const auto lamp = block.field<Lamp>("lamps[]")[0];
  const auto part = block.field<float>("lamps[].color[]")[1];
  block.set(range, 7);
  block.set(converted, 6);
  block.set(lamp, {{1, 2, 3}, 4});
  block.set(part[2], 5);
  EXPECT_EQ(view_as<float>(block.bytes()), (Floats{0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 5, 6, 0, 0, 0, 7}));
  EXPECT_EQ(block.get(range), 7);
  EXPECT_EQ(range.place().offset, 60);
  EXPECT_REFUSED(range[0], Id::path_invalid, "no open index");
}

TEST(Handles, ServeEveryEqualLayoutAndNoOther) {
  const Block first{wgsl_block(lamps_text)};
  const auto range = first.field<float>("lamps[].range")[2];
  const auto lamp = first.field<Lamp>("lamps[1]");
  Block second{wgsl_block(lamps_text)};
  second.set(range, 7);
  second.set(lamp, {{}, 6});
  EXPECT_EQ(second.get<float>("lamps[2].range"), 7);
  EXPECT_EQ(second.get<float>("lamps[1].range"), 6);
  for (const char* const lamp_members :
       {"range: f32, color: vec3f", "color: vec3f, reach: f32", "color: vec3f, range: u32"}) {
    Block other{
        wgsl_block(std::string{"struct Lamp {"} + lamp_members + "} struct B { count: u32, lamps: array<Lamp, 3> }")};
    EXPECT_REFUSED(other.set(range, 7), Id::handle_foreign) << lamp_members;
    EXPECT_REFUSED(other.set(lamp, {}), Id::handle_foreign) << lamp_members;
  }
}

TEST(Types, KeepTheirLayoutInAnArray) {
  const Type five = StructBuilder{"Five", std140}.add("f", Type::array(Type::scalar(Scalar::f32), 5)).build();
  EXPECT_EQ(Type::array(five, 2).stride(), 80);
  EXPECT_EQ(Type::runtime_array(five).stride(), 80);
  EXPECT_EQ(Type::array(Type::scalar(Scalar::f32, std140), 2).stride(), 16);
  EXPECT_EQ(Type::array(five, 2, std430).stride(), 20);
}

TEST(Types, NeedRulesOnlyWhereTheRulesDiffer) {
  EXPECT_REFUSED(Block{Type::array(Type::scalar(Scalar::f32), 2)}, Id::type_invalid, "rules");
  EXPECT_REFUSED(Block{Type::matrix(Scalar::f32, 3, 3)}, Id::type_invalid, "rules");
  EXPECT_EQ(Block{Type::array(Type::matrix(Scalar::f32, 4, 4), 2)}.bytes().size(), 128);
  EXPECT_EQ(Block{Type::matrix(Scalar::f32, 3, 3).under(scalar)}.bytes().size(), 36);
}

TEST(Floats, ThatWouldBecomeInfiniteAreRefused) {
  Block block{wgsl_block("struct B { f: f32, h: f16, list: array<f32, 5> }")};
  EXPECT_REFUSED(block.set("f", 1e300), Id::value_out_of_range, "1e+300", "'b.f'", "f32");
  EXPECT_REFUSED(block.set("h", 1e5F), Id::value_out_of_range, "f16");
  EXPECT_REFUSED(block.set("h", -65520.0), Id::value_out_of_range);
  EXPECT_REFUSED(block.set("list", std::vector{1.0, 2.0, 3.0, 4.0, -1e39}), Id::value_out_of_range);
  EXPECT_EQ(block.get<float>("list[0]"), 0);
  block.set("h", 65519.0);
  EXPECT_EQ(block.get<float>("h"), 65504);
  block.set("f", std::numeric_limits<double>::infinity());
  EXPECT_EQ(block.get<float>("f"), std::numeric_limits<float>::infinity());
  block.set("f", 3.4028235e38);
  EXPECT_EQ(block.get<float>("f"), std::numeric_limits<float>::max());
}

TEST(ShortArrays, AreRefusedUnlessTheyAreZeroFilled) {
  Block block{wgsl_block(lamps_text)};
  const std::vector<Lamp> one{{{1, 2, 3}, 4}};
  block.set("lamps", std::vector<Lamp>(3, {{9, 9, 9}, 9}));
  EXPECT_REFUSED(block.set("lamps", one), Id::count_mismatch, "zero_filled");
  EXPECT_REFUSED((block.set("lamps", std::array<Lamp, 2>{})), Id::count_mismatch, "zero_filled");
  EXPECT_REFUSED(block.set("lamps", zero_filled(std::vector<Lamp>(4))), Id::count_mismatch, "takes 3 values, not 4");
  block.set("lamps", zero_filled(one));
  const Floats expected{0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0};
  EXPECT_EQ(view_as<float>(block.bytes()), expected);

  Bytes bytes = dirty(64);
  Packer<Lamps>{block.layout()}.write(bytes, Lamps{0, one});
  EXPECT_EQ(view_as<float>(bytes), expected);
  bytes = dirty(64);
  Packer<ShortLamps>{block.layout()}.write(bytes, ShortLamps{0, {one[0]}});
  EXPECT_EQ(view_as<float>(bytes), expected);
  bytes = dirty(64);
  Packer<Lamps>{block.layout()}.write(bytes, Lamps{});
  EXPECT_EQ(bytes, Bytes(64));
}

TEST(Structs, MayHaveMoreThanTheShaderDeclares) {
  const BlockLayout block = wgsl_block("struct B { range: f32 }");
  Bytes bytes = dirty(4);
  Packer<Lamp>{block}.write(bytes, Lamp{{1, 2, 3}, 4});
  EXPECT_EQ(view_as<float>(bytes), Floats{4});
  const Diagnostics found = check_fit<Lamp>(block);
  EXPECT_TRUE(reports(found, Id::member_extra, {"note", "'color'"}));
  EXPECT_FALSE(has_errors(found));

  bytes = dirty(8);
  const std::vector<Lamp> lamps{{{}, 5}, {{}, 6}};
  Packer<Lamp>{wgsl_block("struct L { range: f32 } alias B = array<L>;")}.write(bytes, lamps);
  EXPECT_EQ(view_as<float>(bytes), (Floats{5, 6}));
}

TEST(Addresses, FillTwoWordsLowFirst) {
  Block block{wgsl_block("struct B { at: vec2u, more: array<vec2u, 1>, signed: vec2i }")};
  block.set("at", std::uint64_t{0x1'0000'0002});
  block.set("more", std::array{std::uint64_t{0x3'0000'0004}});
  EXPECT_EQ(view_as<std::uint32_t>(block.bytes()), (std::vector<std::uint32_t>{2, 1, 4, 3, 0, 0}));
  EXPECT_EQ(block.get<std::uint64_t>("at"), 0x1'0000'0002);
  EXPECT_REFUSED(block.set("signed", std::uint64_t{1}), Id::type_mismatch);
}

TEST(Structs, ThatStandForVectorsAreToldOfMathTraits) {
  EXPECT_REFUSED(Block{wgsl_block("struct B { at: vec3f, f: f32 }")}.set("at", Point{}), Id::type_mismatch,
                 "MathTraits<Point>");
}

TEST(Matrices, KeepRowAndColumnWhateverOrderTheLibraryStores) {
  // The element at row r and column c is 10 r + c.
  const Floats by_columns{0, 10, 20, 30, 1, 11, 21, 31, 2, 12, 22, 32};
  const Rows rows{{{0, 1, 2}, {10, 11, 12}, {20, 21, 22}, {30, 31, 32}}};
  const Eigen::Matrix<float, 4, 3, Eigen::RowMajor> eigen_rows{&rows.m[0][0]};
  const Eigen::Matrix<float, 4, 3> eigen_columns = eigen_rows;
  const auto check = [&]<class Matrix>(const Matrix& matrix) {
    Block block{wgsl_block("struct B { m: mat3x4f }")};
    block.set("m", matrix);
    EXPECT_EQ(view_as<float>(block.bytes()), by_columns);
    Bytes bytes = dirty(48);
    write<std430>(bytes, block.get<Matrix>("m"));
    EXPECT_EQ(view_as<float>(bytes), by_columns);
  };
  check(rows);
  check(eigen_rows);
  check(eigen_columns);
  static_assert(shape_of<Eigen::RowVector3f> == shape_of<vec3f> && shape_of<Eigen::Quaternionf> == shape_of<vec4f>);
}

TEST(Paths, LeadToTheSamePlacesAtCompileTimeAndAtRunTime) {
  static_assert(offset_of<std140, ShortLamps>("lamps[0].color.z") == 24);
  static_assert(offset_of<std140, Rows>("[2][1]") == 36);
  EXPECT_EQ(locate(type_of<ShortLamps>(std140), "lamps[0].color.z").offset, 24);
  EXPECT_EQ(locate(type_of<Rows>(std140), "[2][1]").offset, 36);
}

}  // namespace
}  // namespace tenon::test
