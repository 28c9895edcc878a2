#include <tenon/glm.hpp>
#include <tenon/pack/block.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/type_of.hpp>
#include <tenon/pack/vertices.hpp>
#include <tenon/pfr.hpp>

#include "pack/bytes.hpp"
#include "support/expect.hpp"

namespace pfr_test {
using namespace tenon;
using namespace tenon::test;

struct Light {
  glm::vec3 color;
  double range;
};

struct Listed {
  float weights[2];
};
TENON_FIELDS(Listed, weights);

template <class T>
struct Renamed {
  T inside;
};
template <class T>
TENON_FIELDS(Renamed<T>, TENON_AS(inside, "value"));

struct Scene {
  float time;
  std::array<Light, 2> lights;
  Listed listed;
  Renamed<float> renamed;
  std::vector<vec2f> points;
};

TEST(Pfr, AnAggregateNeedsNoMacro) {
  const BlockLayout block = wgsl_block(
      "struct Light { range: f32, color: vec3f } struct Listed { weights: array<f32, 2> } struct Value { value: f32 }"
      "struct B { lights: array<Light, 2>, time: f32, listed: Listed, renamed: Value, points: array<vec2f> }");
  const Scene scene{1, {{{{2, 3, 4}, 5}, {{6, 7, 8}, 9}}}, {{10, 11}}, {12}, {{13, 14}}};
  Bytes bytes = dirty(88);
  const Packer<Scene> packer{block};
  ASSERT_EQ(packer.write(bytes, scene), 88);
  EXPECT_EQ(view_as<float>(bytes), (Floats{5, 0, 0, 0, 2, 3, 4, 0, 9, 0, 0, 0, 6, 7, 8, 0, 1, 10, 11, 12, 13, 14}));
  EXPECT_EQ(packer.read(bytes).lights[1].range, 9);
  EXPECT_REFUSED(Packer<Light>{block}, Id::member_missing, "lights");
}

TEST(Pfr, ServesRulesAndVertices) {
  static_assert(offset_of<std140, Light>("range") == 16);
  EXPECT_EQ(type_of<Light>(std430).name(), "Light");
  EXPECT_EQ(buffer_layout_of<Renamed<vec2f>>("mesh").attributes.at(0).attribute, "value");
  EXPECT_EQ(buffer_layout_of<Light>("mesh").attributes.at(0).attribute, "color");
}

#if defined(c_array)
struct Unseen {
  float first, others[1];
};
auto size = size_of<std140, Unseen>;
#elif defined(with_base)
struct Unseen : Light {
  float more;
};
auto size = size_of<std140, Unseen>;
#endif

}  // namespace pfr_test
