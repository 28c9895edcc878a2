// A shader is read as the device that runs it reads it.

#include <epoxy/gl.h>
#include <fmt/format.h>

#include "support/device.hpp"

namespace tenon::test {
namespace {

using Floats = std::vector<float>;

Shader desktop(const std::string& text, Stage stage = Stage::compute) {
  return shader_from_source("#version 450\n" + text, Language::glsl, {.stage = stage});
}

constexpr const char* results =
    "layout(std430, binding = 0) buffer Results { float results[]; };\nlayout(local_size_x = 1) in;\n";

Floats run(Computation& computation, std::size_t count) {
  computation.resize("Results", count);
  computation.dispatch(1);
  return computation.read<Floats>("Results");
}

TEST(Adapt, OpenGlTakesItsOwnBranch) {
  const Shader shader = desktop(results + std::string{R"(
    #ifdef VULKAN
    layout(push_constant) uniform Knobs { float other; float gain; };
    #else
    layout(std140, binding = 1) uniform Knobs { float gain; };
    #endif
    void main() { results[0] = gain; })"});
  EXPECT_EQ(shader.layout().binding("Knobs").kind, BindingKind::push_constant);
  Computation computation{gles::open({.desktop = true}), {.shader = shader}};
  computation.set("gain", 3.F);
  EXPECT_EQ(run(computation, 1), Floats{3});
}

TEST(Adapt, TheDriversExtensionsChooseTheBranch) {
  const Device device = gles::open({.desktop = true});
  // glslang has the first and Mesa lacks it; with the second it is the other way about.
  for (const char* name : {"GL_NV_mesh_shader", "GL_MESA_shader_integer_functions", "GL_ARB_gpu_shader5"}) {
    Computation computation{device,
                            {.shader = desktop(fmt::format(R"({}
      #ifdef {}
      layout(std140, binding = 1) uniform Knobs {{ vec4 before; float gain; }};
      const float branch = 1;
      #else
      layout(std140, binding = 1) uniform Knobs {{ float gain; }};
      const float branch = 0;
      #endif
      void main() {{ results[0] = gain; results[1] = branch; }})",
                                                           results, name))}};
    computation.set("gain", 3.F);
    EXPECT_EQ(run(computation, 2), (Floats{3, epoxy_has_gl_extension(name) ? 1.F : 0.F})) << name;
  }
}

TEST(Adapt, AnInitialiserIsTheStartingValue) {
  const auto with_gain = [](const std::string& gain) {
    return desktop(results + ("uniform float gain = " + gain) +
                   R"(; uniform float g[2] = float[](4, 5); uniform mat2 m = mat2(6, 7, 8, 9);
      void main() { results[0] = gain; results[1] = g[0]; results[2] = g[1]; results[3] = m[1][0]; })");
  };
  Computation computation{gles::open({.desktop = true}), {.shader = with_gain("1.5")}};
  EXPECT_EQ(run(computation, 4), (Floats{1.5F, 4, 5, 8}));
  computation.set("g[0]", 2.F);
  EXPECT_EQ(run(computation, 4), (Floats{1.5F, 2, 5, 8}));
  computation.reload(with_gain("2.5"));
  EXPECT_EQ(run(computation, 4), (Floats{2.5F, 2, 5, 8}));
}

TEST(Adapt, DesktopOpenGlReadsDoubleInputs) {
  const Device device = gles::open({.desktop = true});
  const Shader shader = link_shaders(
      std::array{desktop(R"(in dvec3 planet; in float near; out float red;
        void main() { red = float(planet.z - 1e12lf) + near; gl_PointSize = 1; gl_Position = vec4(0, 0, 0, 1); })",
                         Stage::vertex),
                 desktop("in float red; out vec4 color; void main() { color = vec4(red / 255); }", Stage::fragment)});
  Model model{device, {.shader = shader, .primitive = {.topology = Topology::point_list}}};
  model.set_attributes({{"planet", std::array{0.0, 0.0, 1e12 + 40}}, {"near", std::array{2.F}}});
  const RenderTarget target{device, {.width = 1, .height = 1}};
  Pass pass{target};
  model.draw(pass);
  pass.end();
  EXPECT_EQ(reds(target.read_pixels()), std::vector{42});
}

TEST(Adapt, OverridesSizeTheWorkgroupAndItsMemory) {
  const Device device = webgpu::open();
  const Shader shader = read_wgsl(R"(override SIDE = 1u; override WORDS = 4u;
    var<workgroup> words: array<u32, WORDS>;
    @group(0) @binding(0) var<storage, read_write> Results: array<f32>;
    @compute @workgroup_size(SIDE) fn cs(@builtin(local_invocation_index) i: u32) { words[i] = i; Results[i] = f32(words[i]); })");
  Computation computation{device, {.shader = shader, .overrides = {{"SIDE", 3}}}};
  EXPECT_EQ(computation.shader().layout().entry_points[0].workgroup_size[0], 3U);
  EXPECT_EQ(run(computation, 4), (Floats{0, 1, 2, 0}));
  EXPECT_REFUSED((Computation{device, {.shader = shader, .overrides = {{"WORDS", 1 << 20}}}}), Id::target_limit,
                 "workgroup memory");
}

TEST(DrawingOnOpenGl, AStageThatWouldBeLeftOutIsRefused) {
  const auto stage = [](const std::string& text, Stage which) {
    return shader_from_source("#version 320 es\n" + text, Language::glsl, {.stage = which});
  };
  const Shader shader = link_shaders(std::array{
      stage("void main() { gl_Position = vec4(0); }", Stage::vertex),
      stage("layout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }", Stage::geometry),
      stage("void main() {}", Stage::fragment)});
  EXPECT_REFUSED((Model{gles::open(), {.shader = shader}}), Id::target_unsupported, "geometry");
}

TEST(DrawingOnWebGpu, StagesThatDoNotMeetAreRefused) {
  const Shader shader = read_wgsl(R"(
    @vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn fs(@location(0) tint: vec4f) -> @location(0) vec4f { return tint; })");
  EXPECT_REFUSED((Model{webgpu::open(), {.shader = shader}}), Id::stage_interface, "tint");
}

}  // namespace
}  // namespace tenon::test
