#include <tenon/glm.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/type_of.hpp>

#include "pack/bytes.hpp"
#include "support/expect.hpp"

namespace vendor {
struct Point {
  float x, y;
};
struct Size {
  float width, height;
};
}  // namespace vendor

TENON_FIELDS(vendor::Point, x, y);

namespace tenon {
TENON_FIELDS(vendor::Size, width, height);
}

namespace structs_test {
using namespace tenon;
using namespace tenon::test;
using Words = std::vector<std::uint32_t>;

template <class A, class B>
struct Two {
  A a;
  B b;
};
template <class A, class B>
TENON_FIELDS((Two<A, B>), a, b);

template <class B>
struct Between {
  float a;
  B b;
  float c;
};
template <class B>
TENON_FIELDS(Between<B>, a, b, c);

template <class A>
struct One {
  A a;
};
template <class A>
TENON_FIELDS(One<A>, a);

struct RowMajor2x3 {
  float rows[3][2];
};
}  // namespace structs_test

template <>
struct tenon::MathTraits<structs_test::RowMajor2x3> : MatrixShape<float, 2, 3, MatrixOrder::row_major> {};

namespace structs_test {

// The offsets that glslang gives under std140, std430 and scalar.
template <class T>
consteval bool lies_at(std::string_view path, std::size_t in_std140, std::size_t in_std430, std::size_t in_scalar) {
  return offset_of<std140, T>(path) == in_std140 && offset_of<std430, T>(path) == in_std430 &&
         offset_of<scalar, T>(path) == in_scalar && offset_of<wgsl_storage, T>(path) == in_std430;
}
static_assert(lies_at<Two<vec3f, float>>("b", 12, 12, 12));
static_assert(lies_at<Two<float, vec3f>>("b", 16, 16, 4));
static_assert(lies_at<Between<mat2x2f>>("b", 16, 8, 4) && lies_at<Between<mat2x2f>>("b[1]", 32, 16, 12) &&
              lies_at<Between<mat2x2f>>("c", 48, 24, 20));
static_assert(lies_at<Two<mat3x3f, float>>("a[1]", 16, 16, 12) && lies_at<Two<mat3x3f, float>>("b", 48, 48, 36));
static_assert(lies_at<Between<float[3]>>("b[1]", 32, 8, 8) && lies_at<Between<float[3]>>("c", 64, 16, 16));
static_assert(lies_at<Two<std::array<vec3f, 2>, float>>("b", 32, 32, 24));
static_assert(lies_at<Between<One<float>>>("b.a", 16, 4, 4) && lies_at<Between<One<float>>>("c", 32, 8, 8));
static_assert(lies_at<Two<One<vec3f>, float>>("b", 16, 16, 12));
static_assert(lies_at<Two<half, vec3h>>("b", 8, 8, 2) && lies_at<Two<vec3h, half>>("b", 6, 6, 6));
static_assert(lies_at<Two<mat<half, 2, 2>, half>>("b", 32, 8, 8));
static_assert(offset_of<wgsl_uniform, Between<mat2x2f>>("b[1]") == 16);
static_assert(size_of<std140, One<float>> == 16 && size_of<std430, One<float>> == 4);
static_assert(size_of<std430, Two<vec4f, std::vector<float>>> == 32);
static_assert(align_of<std430, vec3f> == 16 && stride_of<std140, float> == 16 && stride_of<scalar, vec3f> == 12);
static_assert(size_of<std430, vendor::Point> == 8 && size_of<std430, vendor::Size> == 8);

struct Scene {
  glm::mat4 world;
  glm::vec3 eye;
  float time;
  glm::mat3 normal;
  bool operator==(const Scene&) const = default;
};
TENON_FIELDS(Scene, world, eye, time, normal);

const Scene scene{glm::mat4{2}, {1, 2, 3}, 4, {5, 6, 7, 8, 9, 10, 11, 12, 13}};
const Floats scene_floats{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2,  0, 0,  0,  0,  2,
                          1, 2, 3, 4, 5, 6, 7, 0, 8, 9, 10, 0, 11, 12, 13, 0};

class Hidden {
 public:
  explicit Hidden(float gain = 0) : gain_(gain) {}
  [[nodiscard]] float gain() const { return gain_; }

 private:
  std::string label_ = "unused";
  float gain_;
  TENON_FRIEND_FIELDS(Hidden, TENON_SKIP(label_), TENON_AS(gain_, "gain"));
};

struct Derived : vendor::Point {
  float z[2];
};
TENON_FIELDS(Derived, x, y, z);

enum class Mode : std::int8_t { back = -1, forward = 1 };

template <Rules R, class As = float, class T>
std::vector<As> written(const T& value) {
  Bytes bytes = dirty(size_for<R>(value) + 4);
  EXPECT_EQ(write<R>(bytes, value), bytes.size() - 4);
  EXPECT_EQ(view_as<std::uint32_t>(std::span{bytes}.last(4))[0], 0xCDCD'CDCD);
  return view_as<As>(std::span{bytes}.first(bytes.size() - 4));
}

template <Rules R, class T>
T round_trip(const T& value) {
  return read<R, T>(written<R, std::byte>(value));
}

TEST(Structs, WritesGlmTypesWithZeroedPadding) {
  EXPECT_EQ(written<std140>(scene), scene_floats);
  EXPECT_EQ(round_trip<std140>(scene), scene);
  EXPECT_EQ(round_trip<scalar>(scene), scene);
  EXPECT_EQ(written<std430>(glm::quat{4, 1, 2, 3}), (Floats{1, 2, 3, 4}));
}

TEST(Structs, WritesArraysAndNestedStructs) {
  const Between<float[2]> array{1, {2, 3}, 4};
  EXPECT_EQ(written<std140>(array), (Floats{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0}));
  EXPECT_EQ(written<std430>(array), (Floats{1, 2, 3, 4}));
  EXPECT_EQ(round_trip<std140>(array).b[1], 3);
  EXPECT_EQ(written<std430>(Between<One<vec3f>>{1, {{2, 3, 4}}, 5}), (Floats{1, 0, 0, 0, 2, 3, 4, 0, 5, 0, 0, 0}));
  EXPECT_EQ(written<std430>(One<float[2][2]>{{{1, 2}, {3, 4}}}), (Floats{1, 2, 3, 4}));
  EXPECT_EQ(written<std430>(RowMajor2x3{{{1, 2}, {3, 4}, {5, 6}}}), (Floats{1, 3, 5, 0, 2, 4, 6, 0}));
}

TEST(Structs, ScalarRulesLeaveTheLastElementUnpadded) {
  const Two<std::array<Two<double, float>, 2>, float> value{{{{0, 1}, {0, 2}}}, 3};
  EXPECT_EQ(written<scalar>(value), (Floats{0, 0, 1, 0, 0, 0, 2, 3}));
}

TEST(Structs, WidensBoolsAndSmallEnums) {
  const Two<bool, Mode> value{true, Mode::back};
  EXPECT_EQ((written<std430, std::uint32_t>(value)), (Words{1, 0xFFFF'FFFF}));
  EXPECT_EQ(round_trip<std430>(value).b, Mode::back);
  EXPECT_TRUE((read<std430, bool>(written<std430, std::byte>(256U))));
  EXPECT_EQ((written<std430, std::uint32_t>(glm::bvec2{false, true})), (Words{0, 1}));
  EXPECT_EQ((written<wgsl_storage, std::uint32_t>(Two<half, vec2h>{1, {-2, 0.5}})), (Words{0x3C00, 0x3800'C000}));
}

TEST(Structs, ReachesPrivateForeignAndInheritedMembers) {
  EXPECT_EQ(written<std430>(Hidden{3}), Floats{3});
  EXPECT_EQ(round_trip<std430>(Hidden{3}).gain(), 3);
  EXPECT_EQ(written<std430>(vendor::Size{1, 2}), (Floats{1, 2}));
  EXPECT_EQ(written<std430>(Derived{{1, 2}, {3, 4}}), (Floats{1, 2, 3, 4}));
  EXPECT_EQ(type_of<Hidden>(std430).members()[0].name, "gain");
  EXPECT_EQ(type_of<vendor::Point>(std430).name(), "Point");
  EXPECT_EQ((type_of<Two<float, vec3f>>(scalar).members()[1].offset), 4);
}

TEST(Structs, WritesExactlyTheElementsOfATrailingRange) {
  const Two<vec4f, Floats> list{{1, 2, 3, 4}, {5, 6}};
  EXPECT_EQ(written<std430>(list), (Floats{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(round_trip<std140>(list).b, list.b);
  EXPECT_EQ(written<std430>(Two<float, std::span<const vec2f>>{1, {}}), (Floats{1, 0}));
  EXPECT_EQ(written<std430>(std::vector<vec3f>{{1, 2, 3}, {4, 5, 6}}), (Floats{1, 2, 3, 0, 4, 5, 6, 0}));
  EXPECT_EQ(written<std430>(std::vector<vendor::Point>{{1, 2}, {3, 4}}), (Floats{1, 2, 3, 4}));
}

struct Backwards {
  float a, b;
};
TENON_FIELDS(Backwards, b, a);

TEST(Structs, FollowsTheListedOrderEvenWhereTheSizesAgree) {
  EXPECT_EQ(written<std430>(std::vector<Backwards>{{1, 2}, {3, 4}}), (Floats{2, 1, 4, 3}));
}

struct Apart {
  vec3f a;
  float skipped, b;
  vec3f c;
  bool d;
};
TENON_FIELDS(Apart, a, TENON_SKIP(skipped), b, c, d);

TEST(Structs, AScalarAfterAVec3NeedNotFollowItInMemory) {
  EXPECT_EQ(written<std430>(Apart{{1, 2, 3}, 9, 4, {5, 6, 7}, false}), (Floats{1, 2, 3, 4, 5, 6, 7, 0}));
}

TEST(Structs, RefusesAShortSpan) {
  Bytes bytes = dirty(127);
  EXPECT_FALSE(try_write<std140>(bytes, scene));
  EXPECT_REFUSED(write<std140>(bytes, scene), Id::span_too_short, "128", "127");
  EXPECT_REFUSED((read<std140, Scene>(bytes)), Id::span_too_short);
  EXPECT_EQ(bytes, dirty(127));
}

template <class As = float, class T, class Value>
std::vector<As> packed_by(const Packer<T>& packer, const Value& value) {
  Bytes bytes = dirty(packer.size_for(value));
  EXPECT_EQ(packer.write(bytes, value), bytes.size());
  return view_as<As>(bytes);
}

template <class As = float, class T>
std::vector<As> packed(const BlockLayout& block, const T& value) {
  return packed_by<As>(Packer<T>{block}, value);
}

TEST(Packer, MatchesMembersByNameInAnyOrder) {
  EXPECT_EQ(packed(wgsl_block("struct B { world: mat4x4f, eye: vec3f, time: f32, normal: mat3x3f }"), scene),
            scene_floats);
  const Packer<Scene> reordered{wgsl_block("struct B { time: f32, normal: mat3x3f, eye: vec3f, world: mat4x4f }")};
  EXPECT_EQ(packed_by(reordered, scene), (Floats{4, 0, 0, 0, 5, 6, 7, 0, 8, 9, 10, 0, 11, 12, 13, 0, 1, 2,
                                                 3, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0,  0, 2,  0,  0,  0, 0, 2}));
  EXPECT_EQ(reordered.read(packed_by<std::byte>(reordered, scene)), scene);
}

TEST(Packer, FollowsExplicitOffsetsAndZeroesPaddingMembers) {
  EXPECT_EQ(packed(wgsl_block("struct B { @size(8) x: f32, _pad0: f32, @align(16) y: f32 }"), vendor::Point{1, 2}),
            (Floats{1, 0, 0, 0, 2, 0, 0, 0}));
}

TEST(Packer, TakesAListAsTheVectorMatrixOrArrayThatTheShaderHas) {
  const One<float[4]> four{{1, 2, 3, 4}};
  EXPECT_EQ(packed(wgsl_block("struct B { a: vec4f }"), four), (Floats{1, 2, 3, 4}));
  EXPECT_EQ(packed(wgsl_block("struct B { a: array<f32, 4> }"), four), (Floats{1, 2, 3, 4}));
  EXPECT_EQ(packed(Type::matrix(Scalar::f32, 2, 2, std140), Floats{1, 2, 3, 4}), (Floats{1, 2, 0, 0, 3, 4, 0, 0}));
  EXPECT_EQ(packed(Type::matrix(Scalar::f32, 2, 3, std430, MatrixOrder::row_major), mat2x3f{{{1, 2, 3}, {4, 5, 6}}}),
            (Floats{1, 4, 2, 5, 3, 6}));
}

TEST(Packer, ConvertsScalarsAndRefusesAnIntegerThatDoesNotFit) {
  EXPECT_EQ(packed<std::uint32_t>(wgsl_block("struct B { a: f16, b: u32 }"), Two<double, bool>{1, true}),
            (Words{0x3C00, 1}));
  const Packer<Two<float, int>> packer{wgsl_block("struct B { a: f32, b: u32 }")};
  Bytes bytes = dirty(8);
  EXPECT_REFUSED(packer.write(bytes, Two<float, int>{1, -1}), Id::value_out_of_range, "-1", "b.b");
  EXPECT_REFUSED(packer.write(std::span{bytes}.first(7), Two<float, int>{}), Id::span_too_short);
  EXPECT_EQ(bytes, dirty(8));
  EXPECT_REFUSED(packer.read(bytes), Id::value_out_of_range);
  EXPECT_REFUSED(packer.read({}), Id::span_too_short);
}

TEST(Packer, NamesEveryMissingExtraAndMistypedMember) {
  const BlockLayout block = wgsl_block("struct B { world: mat4x4f, eye: vec4f, tiem: f32, normal: mat3x3f }");
  const Diagnostics found = check_fit<Scene>(block);
  EXPECT_EQ(found.size(), 3);
  EXPECT_TRUE(reports(found, Id::type_mismatch, {"b.eye", "vec4", "vec3"}));
  EXPECT_TRUE(reports(found, Id::member_missing, {"b.tiem", "did you mean"}));
  EXPECT_TRUE(reports(found, Id::member_extra, {"'time'"}));
  EXPECT_REFUSED(Packer<Scene>{block}, Id::member_missing);
  EXPECT_TRUE(reports(check_fit<One<float[3]>>(wgsl_block("struct B { a: array<f32, 4> }")), Id::count_mismatch));
  EXPECT_TRUE(reports(check_fit<One<float>>(wgsl_block("struct B { a: i32 }")), Id::type_mismatch));
}

struct Padded {
  float a;
  float pad0[3];
  vec4f b;
};
TENON_FIELDS(Padded, a, pad0, b);

TEST(Packer, ChecksAHandPaddedStructOffsetByOffset) {
  const BlockLayout block = wgsl_block("struct B { a: f32, b: vec4f }");
  EXPECT_EQ(to_string(check_offsets<Padded>(block)), "");
  EXPECT_TRUE(reports(check_offsets<Two<float, vec4f>>(block), Id::offset_mismatch, {"b.b", "16", "4"}));
  EXPECT_TRUE(reports(check_offsets<One<mat3x3f>>(wgsl_block("struct B { a: mat3x3f }")), Id::offset_mismatch));
  EXPECT_TRUE(reports(check_offsets<vec3f>(wgsl_block("alias B = array<vec3f>;")), Id::offset_mismatch, {"stride"}));
  EXPECT_TRUE(reports(check_offsets<One<bool>>(wgsl_block("struct B { a: u32 }")), Id::type_mismatch));
}

TEST(Packer, WritesArraysOfEveryLengthInEitherOrder) {
  using Item = Two<vec3f, vec2f>;
  const Packer<Item> same{wgsl_block("struct I { a: vec3f, b: vec2f } alias B = array<I>;")};
  const BlockLayout block = wgsl_block("struct I { b: vec2f, a: vec3f } struct B { items: array<I> }");
  const Packer<Item> reordered{block};
  for (const std::size_t count : {0, 1, 3, 4, 128, 1000}) {
    std::vector<Item> items;
    Floats in_order, swapped;
    for (float i = 0; items.size() < count; ++i) {
      items.push_back({{i, 1, 2}, {3, -i}});
      in_order.insert(in_order.end(), {i, 1, 2, 0, 3, -i, 0, 0});
      swapped.insert(swapped.end(), {3, -i, 0, 0, i, 1, 2, 0});
    }
    EXPECT_EQ(packed_by(same, items), in_order);
    EXPECT_EQ(packed_by(reordered, items), swapped);
    EXPECT_EQ(packed_by(same, Packer<std::vector<Item>>{block}.read(std::as_bytes(std::span{swapped}))), in_order);
  }
}

struct Wide {
  double weight;
  std::int64_t ids[2];
  bool operator==(const Wide&) const = default;
};
TENON_FIELDS(Wide, weight, ids);

struct Tagged {
  double weight;
  std::int16_t tag;
  bool operator==(const Tagged&) const = default;
};
TENON_FIELDS(Tagged, weight, tag);

TEST(Packer, ConvertsEveryElementOfALongArrayBothWays) {
  const Packer<std::vector<Tagged>> packer{wgsl_block("struct T { tag: u32, weight: f32 } alias B = array<T>;")};
  std::vector<Tagged> values(3000);
  for (std::int16_t i = 0; i < 3000; ++i) values[i] = {i + 0.5, i};
  Bytes out(packer.size_for(values));
  packer.write(out, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(view_as<std::uint32_t>(std::span{out}.subspan(8 * i, 4))[0], i);
    ASSERT_EQ(view_as<float>(std::span{out}.subspan((8 * i) + 4, 4))[0], static_cast<float>(i) + 0.5F);
  }
  EXPECT_EQ(packer.read(out), values);

  const Bytes before = out;
  values[0].tag = 1;
  values[2900].tag = -7;
  EXPECT_REFUSED(packer.write(out, values), Id::value_out_of_range, "-7", "tag");
  EXPECT_EQ(out, before);
  out[(8 * 2900) + 2] = std::byte{1};
  EXPECT_REFUSED(packer.read(out), Id::value_out_of_range, "68436", "i16");
}

TEST(Packer, ChecksArraysInsideTheElementsOfAnArray) {
  const Packer<Wide> packer{wgsl_block("struct W { ids: array<i32, 2>, weight: f32 } alias B = array<W>;")};
  std::vector<Wide> values(1000);
  Bytes out(packer.size_for(values));
  EXPECT_EQ(packer.write(out, values), 12'000);
  values[999].ids[1] = std::int64_t{1} << 31U;
  EXPECT_REFUSED(packer.write(out, values), Id::value_out_of_range, "2147483648", "ids[]");
}

TEST(Packer, HoldsAListToTheShadersLength) {
  const Packer<vec2f> pair{wgsl_block("alias B = array<vec2f, 2>;")};
  Bytes bytes = dirty(64);
  EXPECT_REFUSED(pair.write(bytes, std::vector<vec2f>(3)), Id::count_mismatch, "2", "3");
  EXPECT_REFUSED(Packer<float>{Type::scalar(Scalar::f32)}.write(bytes, Floats{1}), Id::type_mismatch);
  EXPECT_EQ(packed(wgsl_block("struct B { a: vec4f, b: array<f32> }"), Two<vec4f, Floats>{{1, 2, 3, 4}, {5}}),
            (Floats{1, 2, 3, 4, 5}));
}

}  // namespace structs_test
