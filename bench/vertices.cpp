#include <meshoptimizer.h>

#include <algorithm>
#include <random>

#include <tenon/pack/indices.hpp>
#include <tenon/pack/vertices.hpp>

#include "harness.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace tenon::bench {
namespace {

struct Vertex {
  vec3f position;
  std::array<std::int8_t, 4> normal;
  std::array<std::uint16_t, 2> uv;
  std::array<std::uint8_t, 4> color;
};

struct WideVertex {
  vec3f position, normal;
  vec2f uv;
  vec4f color;
};

struct Mesh {
  explicit Mesh(std::size_t count) : positions(count), normals(count), uvs(count), colors(count), out(count) {
    std::minstd_rand random{1};
    const auto fill = [&](auto& vectors) {
      for (auto& vector : vectors) {
        for (float& component : vector.components) component = std::uniform_real_distribution{0.01F, 1.F}(random);
      }
    };
    positions.reserve(count + 1);  // The intrinsics read a number past the last vector.
    normals.reserve(count + 1);
    fill(positions);
    fill(normals);
    fill(uvs);
    fill(colors);
    for (std::size_t i = 0; i < count && count < 100'000; ++i)
      structs.push_back({positions[i], normals[i], uvs[i], colors[i]});
  }

  std::vector<vec3f> positions, normals;
  std::vector<vec2f> uvs;
  std::vector<vec4f> colors;
  std::vector<WideVertex> structs;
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

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): they are the baseline.
/// For this one layout. It counts on the packing to clamp, so it is wrong for NaN, for vast values and below -1.
[[gnu::target("avx2,f16c"), gnu::always_inline]] inline void convert_by_hand(Vertex& out, const vec3f& position,
                                                                             const vec3f& normal, const vec2f& uv,
                                                                             const vec4f& color) {
  const __m128i normals =
      _mm_cvtps_epi32(_mm_mul_ps(_mm_blend_ps(_mm_loadu_ps(&normal[0]), _mm_set1_ps(1), 8), _mm_set1_ps(127)));
  const __m128i colors = _mm_cvtps_epi32(_mm_mul_ps(_mm_loadu_ps(&color[0]), _mm_set1_ps(255)));
  const __m128i shorts = _mm_packs_epi32(normals, colors);
  _mm_storeu_ps(&out.position[0], _mm_loadu_ps(&position[0]));
  out.normal = std::bit_cast<decltype(out.normal)>(_mm_cvtsi128_si32(_mm_packs_epi16(shorts, shorts)));
  out.uv = std::bit_cast<decltype(out.uv)>(
      _mm_cvtsi128_si32(_mm_cvtps_ph(_mm_castsi128_ps(_mm_loadu_si64(&uv)), _MM_FROUND_TO_NEAREST_INT)));
  out.color = std::bit_cast<decltype(out.color)>(_mm_extract_epi32(_mm_packus_epi16(shorts, shorts), 1));
}
// NOLINTEND(portability-simd-intrinsics)

[[gnu::target("avx2,f16c")]] void convert_arrays_by_hand(Mesh& mesh) {
  const vec3f* position = mesh.positions.data();
  const vec3f* normal = mesh.normals.data();
  const vec2f* uv = mesh.uvs.data();
  const vec4f* color = mesh.colors.data();
  for (Vertex& out : mesh.out) convert_by_hand(out, *position++, *normal++, *uv++, *color++);
}

[[gnu::target("avx2,f16c")]] void convert_structs_by_hand(Mesh& mesh) {
  Vertex* out = mesh.out.data();
  for (const WideVertex& in : mesh.structs) convert_by_hand(*out++, in.position, in.normal, in.uv, in.color);
}
#endif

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

Workload add_vertices(const char* name, std::size_t count, double goal, bool from_structs = false) {
  using enum VertexFormat;
  const RecordLayout layout = place_attributes(
      {.name = "mesh",
       .attributes = {{"position", float32x3}, {"normal", snorm8x4}, {"uv", float16x2}, {"color", unorm8x4}}});
  const auto mesh = std::make_shared<Mesh>(count);
  const auto member = [&]<class T>(const T& first) { return Strided<const T>{&first, count, sizeof(WideVertex)}; };
  std::vector<NamedVertices> data{
      {"position", mesh->positions}, {"normal", mesh->normals}, {"uv", mesh->uvs}, {"color", mesh->colors}};
  if (from_structs) {
    const WideVertex& first = mesh->structs[0];
    data = {{"position", member(first.position)},
            {"normal", member(first.normal)},
            {"uv", member(first.uv)},
            {"color", member(first.color)}};
  }
  const Workload workload{name, count,
                          [=] { interleave_into(std::as_writable_bytes(std::span{mesh->out}), layout, data); }};
  const std::vector<Vertex> written = mesh->out;
  const auto against = [&](const char* baseline, double wanted, void (*convert)(Mesh&)) {
    std::ranges::fill(mesh->out, Vertex{});
    workload.against(baseline, wanted, [=] { convert(*mesh); });
    require_same_work(std::ranges::equal(written, mesh->out, within_a_step), name);
  };
  if (!from_structs) against("meshoptimizer", goal, quantize_with_meshoptimizer);
#ifdef __x86_64__
  against("hand-simd", 0.9, from_structs ? convert_structs_by_hand : convert_arrays_by_hand);
#endif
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
      add_vertices("vertex.structs", 4096, 0, true);
      add_vertices("vertex.large", large, 2.5).against("memcpy", 1, copy_of_traffic(large * (48 + sizeof(Vertex))));
      add_indices(large);
    }};

}  // namespace
}  // namespace tenon::bench
