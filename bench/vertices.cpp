#include <meshoptimizer.h>

#include <algorithm>
#include <random>

#include <tenon/pack/indices.hpp>
#include <tenon/pack/vertices.hpp>

#include "harness.hpp"

namespace tenon::bench {
namespace {

struct Vertex {
  vec3f position;
  std::array<std::int8_t, 4> normal;
  std::array<std::uint16_t, 2> uv;
  std::array<std::uint8_t, 4> color;
};

struct Mesh {
  explicit Mesh(std::size_t count) : positions(count), normals(count), uvs(count), colors(count), out(count) {
    std::minstd_rand random{1};
    const auto fill = [&](auto& vectors) {
      for (auto& vector : vectors) {
        for (float& component : vector.components) component = std::uniform_real_distribution{0.01F, 1.F}(random);
      }
    };
    fill(positions);
    fill(normals);
    fill(uvs);
    fill(colors);
  }

  std::vector<vec3f> positions, normals;
  std::vector<vec2f> uvs;
  std::vector<vec4f> colors;
  std::vector<Vertex> out;
};

void quantize_with_meshoptimizer(Mesh& mesh) {
  const auto snorm = [](float x) { return static_cast<std::int8_t>(meshopt_quantizeSnorm(x, 8)); };
  const auto unorm = [](float x) { return static_cast<std::uint8_t>(meshopt_quantizeUnorm(x, 8)); };
  const vec3f* position = mesh.positions.data();
  const vec3f* normal = mesh.normals.data();
  const vec2f* uv = mesh.uvs.data();
  const vec4f* color = mesh.colors.data();
  Vertex* out = mesh.out.data();
  for (std::size_t i = 0, count = mesh.out.size(); i < count; ++i) {
    out[i] = {position[i],
              {snorm(normal[i][0]), snorm(normal[i][1]), snorm(normal[i][2]), 127},
              {meshopt_quantizeHalf(uv[i][0]), meshopt_quantizeHalf(uv[i][1])},
              {unorm(color[i][0]), unorm(color[i][1]), unorm(color[i][2]), unorm(color[i][3])}};
  }
}

/// meshoptimizer rounds a tie up, where tenon rounds it to even.
bool within_a_step(const Vertex& a, const Vertex& b) {
  const auto close = [](int x, int y) { return std::abs(x - y) <= 1; };
  return a.position == b.position && std::ranges::equal(a.normal, b.normal, close) &&
         std::ranges::equal(a.uv, b.uv, close) && std::ranges::equal(a.color, b.color, close);
}

/// A copy that reads and writes, in all, as many bytes as the workload does.
auto copy_of_traffic(std::size_t bytes) {
  return [from = std::make_shared<Bytes>(bytes / 2, std::byte{1}), to = std::make_shared<Bytes>(bytes / 2)] {
    std::memcpy(to->data(), from->data(), from->size());
  };
}

Workload add_vertices(const char* name, std::size_t count, double goal) {
  using enum VertexFormat;
  const RecordLayout layout = place_attributes(
      {.name = "mesh",
       .attributes = {{"position", float32x3}, {"normal", snorm8x4}, {"uv", float16x2}, {"color", unorm8x4}}});
  const auto mesh = std::make_shared<Mesh>(count);
  const Workload workload{
      name, count, [=] {
        interleave_into(
            std::as_writable_bytes(std::span{mesh->out}), layout,
            {{"position", mesh->positions}, {"normal", mesh->normals}, {"uv", mesh->uvs}, {"color", mesh->colors}});
      }};
  const std::vector<Vertex> written = std::exchange(mesh->out, std::vector<Vertex>(count));
  workload.against("meshoptimizer", goal, [=] { quantize_with_meshoptimizer(*mesh); });
  require_same_work(std::ranges::equal(written, mesh->out, within_a_step), name);
  return workload;
}

void add_indices(std::size_t count) {
  const auto in = std::make_shared<std::vector<std::uint32_t>>(count);
  const auto out = std::make_shared<std::vector<std::uint16_t>>(count);
  std::ranges::generate(
      *in, [random = std::minstd_rand{1}]() mutable { return static_cast<std::uint32_t>(random() % 60'000); });
  const Workload workload{"index.large", count, [=] {
                            write_indices(std::as_writable_bytes(std::span{*out}), IndexFormat::uint16, *in,
                                          {.vertex_count = 60'000});
                          }};
  require_same_work(std::ranges::equal(*in, *out), "index.large");
  workload.against("memcpy", 0.9, copy_of_traffic(count * (4 + 2)));
}

const Suite suite{
    "vertex", [] {
      constexpr std::size_t large = 4'000'000;
      add_vertices("vertex.small", 4096, 5);
      add_vertices("vertex.large", large, 2.5).against("memcpy", 1, copy_of_traffic(large * (48 + sizeof(Vertex))));
      add_indices(large);
    }};

}  // namespace
}  // namespace tenon::bench
