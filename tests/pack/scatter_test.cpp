// One struct into random layouts: every order, set of rules and matrix order, with members left out.
#include <cfloat>
#include <cmath>
#include <random>

#include <tenon/layout/struct_builder.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/type_of.hpp>

#include "pack/bytes.hpp"
#include "support/expect.hpp"

namespace scatter_test {
using namespace tenon;
using namespace tenon::test;

template <class Real>
struct Part {
  float first;
  vec<Real, 3> way;
  bool operator==(const Part&) const = default;
};
template <class Real>
TENON_FIELDS(Part<Real>, first, way);

template <class Real>
struct Whole {
  Real weight;
  std::array<Part<Real>, 2> parts;
  vec3f place;
  bool is_on;
  mat3x3f turn;
  std::int32_t count;
  mat2x2f flat;
  std::array<float, 3> list;
  vec3f last;
  bool operator==(const Whole&) const = default;
};
template <class Real>
TENON_FIELDS(Whole<Real>, weight, parts, place, is_on, turn, count, flat, list, last);

/// Stores each number by itself, where the layout says.
template <class T>
void put(std::byte* at, const Type& type, const T& value) {
  if constexpr (Numeric<T>) {
    constexpr Shape shape = shape_of<T>;
    const auto* numbers = reinterpret_cast<const typename MathTraits<T>::Component*>(&value);
    for (std::size_t i = 0; i < std::size_t{shape.columns} * shape.rows; ++i) {
      const auto word = static_cast<std::conditional_t<is_float(shape.component), float, std::int32_t>>(numbers[i]);
      std::memcpy(at + (i / shape.rows * type.shape().column_step) + (i % shape.rows * type.shape().row_step), &word,
                  byte_size(type.shape().component));
    }
  } else if constexpr (Described<T>) {
    detail::fields_of<T>.each([&]<class Field>(Field, std::size_t i) {
      if (const Member* member = type.find_member(detail::fields_of<T>.names[i]))
        put(at + member->offset, member->type, Field::in(value));
    });
  } else {
    for (std::size_t i = 0; i < value.size(); ++i) put(at + (i * type.stride()), type.element(), value[i]);
  }
}

Type random_struct(std::vector<std::pair<std::string, Type>> members, Rules rules, std::size_t dropped,
                   std::mt19937& random) {
  std::ranges::shuffle(members, random);
  StructBuilder builder{"S", rules};
  for (const auto& [name, type] : std::span{members}.subspan(dropped)) builder.add(name, type);
  return builder.build();
}

template <class Real>
Whole<Real> sample() {
  return {1,
          {{{2, {3, 4, 5}}, {6, {7, 8, 9}}}},
          {10, 11, 12},
          true,
          {{{13, 14, 15}, {16, 17, 18}, {19, 20, 21}}},
          22,
          {{{23, 24}, {25, 26}}},
          {27, 28, 29},
          {30, 31, 32}};
}

template <class Real>
void try_layouts() {
  const Whole<Real> value = sample<Real>();
  const Type number = Type::scalar(Scalar::f32);
  const Type three = Type::vector(Scalar::f32, 3);
  std::mt19937 random{1};
  for (int trial = 0; trial < 600; ++trial) {
    const Rules rules = all_rules[random() % std::size(all_rules)];
    const MatrixOrder order =
        random() % 4 == 0 && traits_of(rules).has_row_major ? MatrixOrder::row_major : MatrixOrder::column_major;
    const std::size_t dropped = random() % 3 == 0 ? random() % 6 : 0;
    const Type type =
        random_struct({{"weight", number},
                       {"parts", Type::array(random_struct({{"first", number}, {"way", three}}, rules, 0, random), 2)},
                       {"place", three},
                       {"is_on", Type::scalar(Scalar::u32)},
                       {"turn", Type::matrix(Scalar::f32, 3, 3, rules, order)},
                       {"count", Type::scalar(random() % 2 == 0 ? Scalar::i32 : Scalar::u32)},
                       {"flat", Type::matrix(Scalar::f32, 2, 2, rules, order)},
                       {"list", Type::array(number, 3)},
                       {"last", three}},
                      rules, dropped, random);
    const Type array = Type::runtime_array(type);
    Bytes wanted(array.stride() * 3);
    const std::vector<Whole<Real>> values(3, value);
    put(wanted.data(), array, values);

    Bytes found = dirty(wanted.size());
    Packer<Whole<Real>>{array}.write(found, values);
    ASSERT_EQ(found, wanted) << trial;
    if (dropped == 0) {
      ASSERT_TRUE(Packer<std::vector<Whole<Real>>>{array}.read(found) == values) << trial;
    }
    found = dirty(type.size());
    Packer<Whole<Real>>{type}.write(found, value);
    ASSERT_TRUE(std::ranges::equal(found, std::span{wanted}.first(type.size()))) << trial;
  }
}

template <Rules R>
void try_static_writer() {
  const Whole<float> value = sample<float>();
  const Type type = type_of<Whole<float>>(R);
  Bytes wanted(type.size());
  put(wanted.data(), type, value);
  Bytes found = dirty(type.size());
  EXPECT_EQ(write<R>(found, value), type.size());
  EXPECT_EQ(found, wanted) << to_string(R);
  EXPECT_TRUE((read<R, Whole<float>>(found) == value));
  Packer<Whole<float>>{type}.write(found = dirty(type.size()), value);
  EXPECT_EQ(found, wanted) << to_string(R);
}

TEST(Scatter, AgreesWithTheCompileTimeWriter) {
  try_static_writer<d3d_constant>();
  try_static_writer<d3d_structured>();
  try_static_writer<metal>();
  Bytes last_row = dirty(48);
  EXPECT_EQ(write<d3d_constant>(last_row, mat3x3f{}), 44);
  EXPECT_EQ(last_row[44], dirty(1)[0]);
  static_assert(size_of<metal, bool[3]> == 3 && size_of<metal, vec3f> == 16);
}

TEST(Scatter, FillsAnyLayout) { try_layouts<float>(); }
TEST(Scatter, NarrowsIntoAnyLayout) { try_layouts<double>(); }

TEST(Scatter, RefusesExactlyTheDoublesThatOverflow) {
  const Packer<Part<double>> packer{wgsl_block("struct P { way: vec3f, first: f32 } alias B = array<P>;")};
  std::vector<Part<double>> parts(50, {0, {FLT_MAX, -INFINITY, NAN}});
  Bytes out = dirty(800);
  EXPECT_EQ(packer.write(out, parts), 800U);
  parts.assign(50, {});
  parts[49].way[2] = -0x1.ffffffp127;
  out = dirty(800);
  EXPECT_REFUSED(packer.write(out, parts), Id::value_out_of_range, "way");
  EXPECT_EQ(out, dirty(800));
}

}  // namespace scatter_test
