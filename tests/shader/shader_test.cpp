#include <tenon/glsl/read.hpp>
#include <tenon/wgsl/read.hpp>

#include "shader/glsl_text.hpp"
#include "support/expect.hpp"
#include "support/shader_text.hpp"

namespace tenon::test {
namespace {

Shader stage(const std::string& name, const std::string& declarations, const std::string& body = "") {
  return read_glsl("#version 450\n" + declarations + "\nvoid main() {" + body + "}", name);
}

Shader link(const std::string& vertex, const std::string& fragment, const std::string& fragment_body = "") {
  return link_shaders(std::array{stage("a.vert", vertex), stage("a.frag", fragment, fragment_body)});
}

TEST(ShaderLayout, FindsBindingsByAnyUnambiguousName) {
  const Shader shader = read_wgsl(R"(
    struct Light { power: f32 }
    struct Scene { time: f32 }
    @group(0) @binding(0) var<uniform> key: Light;
    @group(0) @binding(1) var<uniform> fill: Light;
    @group(0) @binding(2) var<uniform> scene: Scene;
    @group(0) @binding(3) var smooth_sampler: sampler;)");
  EXPECT_EQ(shader.block("Scene").name, "scene");
  EXPECT_REFUSED(shader.block("Light"), Id::name_ambiguous, "key", "fill");
  EXPECT_REFUSED(shader.block("scnee"), Id::name_unknown, "did you mean 'scene'");
  EXPECT_REFUSED(shader.block("smooth_sampler"), Id::type_mismatch, "not a block");
  EXPECT_REFUSED(Shader{}.layout(), Id::invalid_argument);
}

TEST(ShaderLayout, NeedsANameToChooseBetweenEntryPoints) {
  const Shader shader = read_wgsl("@fragment fn dark() {} @fragment fn light() {}");
  EXPECT_EQ(shader.layout().entry_point(Stage::fragment, "light").name, "light");
  EXPECT_REFUSED(shader.layout().entry_point(Stage::fragment), Id::entry_point, "dark, light");
  EXPECT_REFUSED(shader.layout().entry_point(Stage::fragment, "lihgt"), Id::entry_point, "did you mean");
  EXPECT_REFUSED(shader.module_for(Stage::vertex), Id::entry_point, "vertex");
}

TEST(Link, MergesBindingsAndRenumbersUses) {
  const Shader shader = link("uniform Scene { float time; }; uniform Mesh { mat4 world; };",
                             "layout(binding = 3) uniform Mesh { mat4 world; };", "gl_FragDepth = world[0][0];");
  EXPECT_EQ(shader.layout().bindings.size(), 2);
  EXPECT_EQ(shader.layout().binding("Mesh").binding, 3);
  EXPECT_EQ(binding_names(shader, shader.layout().entry_point(Stage::fragment).uses), Names{"Mesh"});
  EXPECT_EQ(shader.name(), "a.vert+a.frag");
}

TEST(Link, RefusesBlocksThatDiffer) {
  EXPECT_REFUSED(link("uniform B { float a; vec2 b; };", "uniform B { float a; vec3 b; };"), Id::block_mismatch, "'b'");
  EXPECT_REFUSED(link("uniform B { float a; float b; };", "uniform B { float a; };"), Id::block_mismatch, "'b'");
  EXPECT_REFUSED(link("uniform sampler2D t;", "uniform samplerCube t;"), Id::block_mismatch, "'t'");
}

TEST(Link, LetsAStageDeclareOnlyTheStartOfANumberedBlock) {
  const std::string start = "layout(binding = 0) uniform B { vec4 a; };";
  const std::string whole = "layout(binding = 0) uniform B { vec4 a; vec4 b; };";
  EXPECT_EQ(link(start, whole).block("B").type.size(), 32);
  EXPECT_EQ(link(whole, start).block("B").type.size(), 32);
}

TEST(Link, NeedsAnOutputForEachInputInUse) {
  const std::string use = "gl_FragDepth = float(uv.x);";
  EXPECT_REFUSED(link("out vec2 st;", "in vec2 uv;", use), Id::stage_interface, "'uv'");
  EXPECT_REFUSED(link("out vec2 uv;", "in vec3 uv;", use), Id::stage_interface, "vec3<f32>", "vec2<f32>");
  EXPECT_NO_THROW(link("out vec2 st;", "in vec2 uv;"));
  EXPECT_NO_THROW(link("layout(location = 1) out vec2 st[2];", "layout(location = 2) in vec2 uv;", use));
  EXPECT_NO_THROW(link("out Data { vec2 uv; } to;", "in Data { vec2 uv; };", use));
}

TEST(Link, RefusesWhatIsNotOnePipeline) {
  const Shader vertex = stage("a.vert", "");
  EXPECT_REFUSED((link_shaders(std::array{vertex, vertex})), Id::shader_stage, "same stage");
  EXPECT_REFUSED((link_shaders(std::array{vertex, read_wgsl("")})), Id::shader_language, "GLSL and WGSL");
  EXPECT_REFUSED(link_shaders({}), Id::invalid_argument);
}

TEST(Link, LeavesTheEntryPointsOfOneFileUnpaired) {
  const Shader shader = read_wgsl(R"(
    @vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn other(@location(0) uv: vec2f) {})");
  EXPECT_EQ(link_shaders({&shader, 1}).layout().entry_points.size(), 2);
}

TEST(GlslText, SplitsDirectivesStatementsAndFunctions) {
  const auto parts = split_glsl(
      "#version 450 // a\nuniform B { int a; } b;\nconst float k[] = {1.5, .5}; /* } */ void f() { if (a) { } }");
  ASSERT_EQ(parts.size(), 4);
  EXPECT_EQ(parts[0].tokens, (std::vector<std::string_view>{"#", "version", "450"}));
  EXPECT_EQ(parts[1].text, "uniform B { int a; } b;");
  EXPECT_EQ(parts[2].tokens.at(7), "1.5");
  EXPECT_FALSE(parts[2].is_function);
  EXPECT_EQ(parts[3].text, "void f() { if (a) { } }");
  EXPECT_TRUE(parts[3].is_function);
}

TEST(GlslText, TellsTheStageFromTheName) {
  EXPECT_EQ(glsl_stage_of("a.b/sky.VS"), Stage::vertex);
  EXPECT_EQ(glsl_stage_of("sky.frag.glsl"), Stage::fragment);
  EXPECT_EQ(glsl_stage_of("sky.rcall"), Stage::callable);
  EXPECT_EQ(glsl_stage_of("a.vert/sky.glsl"), std::nullopt);
}

}  // namespace
}  // namespace tenon::test
