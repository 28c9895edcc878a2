#include <thread>

#include <tenon/pack/block.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/vertices.hpp>

#include "pack/bytes.hpp"
#include "support/expect.hpp"

namespace sharing_test {
using namespace tenon;
using namespace tenon::test;

struct Light {
  vec3f color;
  float power;
};
TENON_FIELDS(Light, color, power);

constexpr const char* source = R"(struct Light { power: f32, color: vec3f }
    @group(0) @binding(0) var<uniform> lights: array<Light, 8>;)";

/// Calls `work` many times on each of several threads, with a number of the thread's own.
template <class Work>
void on_threads(const Work& work) {
  std::array<std::thread, 4> threads;
  float number = 0;
  for (std::thread& thread : threads) {
    thread = std::thread{[&work, own = ++number] {
      for (int i = 0; i < 50; ++i) work(own);
    }};
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Threads, ShareAShaderAndItsTypes) {
  const Shader shader = read_wgsl(source);
  on_threads([&](float own) {
    const BlockLayout layout = shader.block("lights");
    EXPECT_EQ(layout.type.under(scalar).size(), 128);
    EXPECT_TRUE(check_fit<Light>(layout).empty());
    Block block{layout};
    block.set("[1].color.y", own);
    EXPECT_EQ(view_as<float>(block.bytes())[13], own);
    EXPECT_REFUSED(block.set("[1].colour", own), Id::name_unknown);
  });
}

TEST(Threads, ShareAPacker) {
  const Packer<Light> packer{read_wgsl(source).block("lights")};
  on_threads([&](float own) {
    Bytes bytes = dirty(256);
    packer.write(bytes, std::vector<Light>(8, {{1, 2, 3}, own}));
    EXPECT_EQ(view_as<float>(std::span{bytes}.last(32)), (Floats{own, 0, 0, 0, 1, 2, 3, 0}));
    EXPECT_EQ(packer.read(bytes).power, own);
  });
}

TEST(Threads, ShareAFieldHandle) {
  const Block prototype{read_wgsl(source).block("lights")};
  const Field<float> power = prototype.field<float>("[].power");
  on_threads([&](float own) {
    Block block = prototype;
    block.set(power[2], own);
    EXPECT_EQ(view_as<float>(block.bytes())[16], own);
    EXPECT_EQ(prototype.get(power[2]), 0);
  });
}

TEST(Threads, ReadShadersAndConvertVerticesAtOnce) {
  const RecordLayout layout = place_attributes({.name = "weight", .format = VertexFormat::uint8});
  on_threads([&](float own) {
    EXPECT_EQ(read_wgsl(source).block("lights").type.size(), 256);
    EXPECT_EQ(view_as<std::uint8_t>(interleave(layout, {{"weight", Floats(100, own)}}))[99], own);
  });
}

}  // namespace sharing_test
