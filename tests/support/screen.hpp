#pragma once

#include "support/device.hpp"

namespace tenon::test {

using Bytes = std::vector<std::uint8_t>;

/// A fragment stage in both languages. It sees `uv`, from the top left, and gives `color`.
struct Paint {
  std::string wgsl_declarations{};
  std::string wgsl_color = "vec4f(1)";
  std::string glsl_declarations{};
  std::string glsl_color = "vec4(1)";
};

inline Bytes bytes_of(const Image& image) {
  Bytes result(image.pixels.size());
  std::ranges::transform(image.pixels, result.begin(), std::to_integer<std::uint8_t>);
  return result;
}

inline testing::AssertionResult is_near(const std::vector<int>& given, const std::vector<int>& right, int slack = 1) {
  if (std::ranges::equal(given, right, [slack](int a, int b) { return std::abs(a - b) <= slack; }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(given) << " is not " << testing::PrintToString(right);
}

/// Tests that cover their targets with one triangle.
class OnScreen : public OnDevice {
 protected:
  /// Its depth is an eighth of the instance's number.
  [[nodiscard]] static Shader painting(const Paint& paint) {
    const auto stage = [](const std::string& text, Stage kind) {
      return glsl_es(320, "precision highp float;\n" + text, kind);
    };
    if (is_wgsl()) {
      return read_wgsl(paint.wgsl_declarations + R"(
        struct Out { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
        @vertex fn vs(@builtin(vertex_index) i: u32, @builtin(instance_index) depth: u32) -> Out {
          let uv = vec2f(f32(i / 2), f32(i % 2)) * 2;
          return Out(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, f32(depth) / 8, 1), uv);
        }
        @fragment fn fs(@location(0) uv: vec2f) -> @location(0) vec4f { return )" +
                       paint.wgsl_color + "; }");
    }
    return link_shaders(std::array{
        stage("out vec2 uv; void main() { uv = vec2(gl_VertexID / 2, gl_VertexID % 2) * 2.0;"
              "gl_Position = vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, float(gl_InstanceID) / 4.0 - 1.0, 1); }",
              Stage::vertex),
        stage(paint.glsl_declarations + "in vec2 uv; out vec4 color; void main() { color = " + paint.glsl_color + "; }",
              Stage::fragment)});
  }

  [[nodiscard]] Model cover(const Paint& paint = {}, ModelOptions options = {}) const {
    options.shader = painting(paint);
    return {device, std::move(options)};
  }

  /// One colour, from the uniform `tint`.
  [[nodiscard]] Model tinted(const vec4f& tint, ModelOptions options = {}) const {
    Model model = cover({"@group(0) @binding(0) var<uniform> tint: vec4f;", "tint", "uniform vec4 tint;", "tint"},
                        std::move(options));
    model.set("tint", tint);
    return model;
  }

  /// Samples `image`. `type` is WGSL's and GLSL's, and so is `place`, the arguments that follow the sampler.
  [[nodiscard]] Model sampling(const std::array<std::string, 2>& type, const std::array<std::string, 2>& place) const {
    return cover({"@group(0) @binding(0) var image: " + type[0] + "<f32>; @group(0) @binding(1) var how: sampler;",
                  "textureSample(image, how, " + place[0] + ")", "uniform highp " + type[1] + " image;",
                  "texture(image, " + place[1] + ")"});
  }
  [[nodiscard]] Model sampling() const { return sampling({"texture_2d", "sampler2D"}, {"uv", "uv"}); }

  [[nodiscard]] Reds sample(Model& model, const Texture& texture, const SamplerOptions& options = nearest) const {
    model.set("image", texture, Sampler{device, options});
    return draw(model, triangle);
  }

  [[nodiscard]] static Draw at_depth(std::uint32_t eighths) { return {.vertex_count = 3, .first_instance = eighths}; }

  static constexpr Draw triangle{.vertex_count = 3};
  static constexpr SamplerOptions nearest{Filter::nearest, Filter::nearest};
};

}  // namespace tenon::test
