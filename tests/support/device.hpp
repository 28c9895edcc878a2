#pragma once

#include <tenon/gles.hpp>
#ifdef TENON_HAS_WEBGPU
#include <tenon/webgpu.hpp>
#endif

#include "support/expect.hpp"

namespace tenon::test {

enum class Api : std::uint8_t { webgpu, gles, adopted_gl };

inline const std::vector<Api> every_api{
#ifdef TENON_HAS_WEBGPU
    Api::webgpu,
#endif
    Api::gles, Api::adopted_gl};

#ifdef __EMSCRIPTEN__
inline constexpr bool is_in_browser = true;
/// Has the test's server bake it, as GLSL ES 3.00 whatever the version asked for.
Shader glsl_es(int version, const std::string& text, Stage stage);
#else
inline constexpr bool is_in_browser = false;
inline Shader glsl_es(int version, const std::string& text, Stage stage) {
  return shader_from_source("#version " + std::to_string(version) + " es\n" + text, Language::glsl, {.stage = stage});
}
#endif

inline Device open_device(Api api) {
#ifdef TENON_HAS_WEBGPU
  if (api == Api::webgpu) return webgpu::open();
#endif
  return api == Api::gles ? gles::open() : gles::adopt();
}

template <class T>
std::span<const std::byte> bytes(const T& range) {
  return std::as_bytes(std::span{range});
}

inline constexpr Draw one_point{.vertex_count = 1};

/// The red byte of each pixel.
inline std::vector<int> reds(const Image& image) {
  std::vector<int> result;
  for (std::size_t i = 0; i < image.pixels.size(); i += 4) result.push_back(std::to_integer<int>(image.pixels[i]));
  return result;
}

/// One shader in both languages, as the parts that differ from test to test. The vertex stage sets `at`, a position
/// in the pixels of a target that is 4 by 1, and `red`, from 0 to 255.
struct Twin {
  std::string wgsl_declarations{};
  std::string wgsl_inputs{};
  std::string wgsl_body{};
  std::string glsl_declarations{};
  std::string glsl_body{};
};

/// Runs a test on every backend.
class OnDevice : public testing::TestWithParam<Api> {
 protected:
  using Reds = std::vector<int>;

  [[nodiscard]] static bool is_wgsl() { return GetParam() == Api::webgpu; }

  [[nodiscard]] static Shader glsl(const std::string& text, Stage stage) {
    return glsl_es(310, "precision highp float;\nprecision highp int;\n" + text, stage);
  }

  [[nodiscard]] static Shader raster(const std::string& wgsl, const std::string& vertex, const std::string& fragment) {
    return is_wgsl() ? read_wgsl(wgsl)
                     : link_shaders(std::array{glsl(vertex, Stage::vertex), glsl(fragment, Stage::fragment)});
  }

  [[nodiscard]] static Shader compute(const std::string& wgsl, const std::string& code) {
    return is_wgsl() ? read_wgsl(wgsl) : glsl(code, Stage::compute);
  }

  [[nodiscard]] static Shader shader(const Twin& twin) {
    return raster(
        twin.wgsl_declarations +
            "struct Out { @builtin(position) clip: vec4f, @location(0) red: f32 }\n"
            "@vertex fn vs(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32, " +
            twin.wgsl_inputs +
            ") -> Out {\n"
            "var at = vec3f(0.5); var red = 255.0;\n" +
            twin.wgsl_body +
            "\nreturn Out(vec4f(at.x / 2 - 1, at.y * 2 - 1, at.z, 1), red); }\n"
            "@fragment fn fs(@location(0) red: f32) -> @location(0) vec4f { return vec4f(red / 255, 0, 0, 1); }",
        twin.glsl_declarations +
            "out float red;\nvoid main() { int vertex = gl_VertexID; int instance = gl_InstanceID;\n"
            "vec3 at = vec3(0.5); red = 255.0;\n" +
            twin.glsl_body +
            "\ngl_PointSize = 1.0; gl_Position = vec4(at.x / 2.0 - 1.0, at.y * 2.0 - 1.0, at.z * 2.0 - 1.0, 1.0); }",
        "in float red; out vec4 color; void main() { color = vec4(red / 255.0, 0.0, 0.0, 1.0); }");
  }

  /// The inputs `x`, a pixel, and `value`, its red.
  [[nodiscard]] static Shader pixel_shader() {
    return shader({"", "@location(0) x: f32, @location(1) value: f32", "at.x += x; red = value;",
                   "in float x; in float value;", "at.x += x; red = value;"});
  }

  /// The same two, as members of the uniform block `Dot`.
  [[nodiscard]] static Shader dot_shader(const std::string& wgsl_members = "x: f32, value: f32",
                                         const std::string& glsl_members = "float x; float value;") {
    return shader({"struct Dot {" + wgsl_members + "} @group(0) @binding(3) var<uniform> spot: Dot;", "",
                   "at.x += spot.x; red = spot.value;", "uniform Dot {" + glsl_members + "} spot;",
                   "at.x += spot.x; red = spot.value;"});
  }

  [[nodiscard]] Model points(const Shader& code, std::vector<BufferLayout> layout = {}) const {
    return {device,
            {.shader = code, .buffer_layout = std::move(layout), .primitive = {.topology = Topology::point_list}}};
  }

  template <class Draws>
  [[nodiscard]] Reds render(const Draws& draws) const {
    Pass pass{target};
    draws(pass);
    pass.end();
    return reds(target.read_pixels());
  }

  [[nodiscard]] Reds draw(Model& model, const Draw& arguments = {}) const {
    return render([&](Pass& pass) { model.draw(pass, arguments); });
  }

  /// Opening leaves this context current, so it stands in for the user's own.
  std::optional<Device> context =
      GetParam() == Api::adopted_gl ? std::optional{gles::open({.desktop = !is_in_browser})} : std::nullopt;
  Device device = open_device(GetParam());
  RenderTarget target{device, {.width = 4, .height = 1}};
};

inline std::string api_name(const testing::TestParamInfo<Api>& api) {
  return std::array{"webgpu", "gles", "adopted_gl"}.at(static_cast<std::size_t>(api.param));
}

}  // namespace tenon::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare.
#define ON_EVERY_BACKEND(Suite) ON_EVERY_BACKEND_AS(Suite, ::tenon::test::OnDevice)
#define ON_EVERY_BACKEND_AS(Suite, Fixture) \
  using Suite = Fixture;                    \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(::tenon::test::every_api), ::tenon::test::api_name)
// NOLINTEND(bugprone-macro-parentheses)
