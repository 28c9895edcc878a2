#include <tenon/glsl/read.hpp>

#include "base/file.hpp"
#include "support/expect.hpp"
#include "support/shader_text.hpp"

namespace tenon::test {
namespace {

Shader vertex(const std::string& version, const std::string& declarations, const std::string& body = "") {
  return read_glsl("#version " + version + "\n" + declarations + "\nvoid main() {" + body + "}\n", "a.vert");
}

Shader es(const std::string& declarations, const std::string& body = "") {
  return vertex("300 es", declarations, body);
}

TEST(Glsl, ReportsOnlyTheNumbersThatAreStated) {
  const Shader shader = vertex("450", R"(
    in vec3 loose; layout(location = 0) in vec2 placed;
    uniform Plain { float a; };
    layout(binding = 0) uniform Zero { float b; } zero;
    layout(set = 2) uniform sampler2D grouped;
    layout(set = 1, binding = 90) uniform sampler2D numbered;)");
  using Number = std::optional<std::uint32_t>;
  const auto numbers = [&](const char* name) {
    return std::pair{shader.layout().binding(name).group, shader.layout().binding(name).binding};
  };
  EXPECT_EQ(numbers("Plain"), (std::pair<Number, Number>{}));
  EXPECT_EQ(numbers("Zero"), (std::pair<Number, Number>{0, 0}));
  EXPECT_EQ(numbers("grouped"), (std::pair<Number, Number>{2, {}}));
  EXPECT_EQ(numbers("numbered"), (std::pair<Number, Number>{1, 90}));
  const auto& inputs = shader.layout().entry_points[0].inputs;
  ASSERT_EQ(inputs.size(), 2);
  EXPECT_EQ(inputs[0].location, std::nullopt);
  EXPECT_EQ(inputs[1].location, 0);
  EXPECT_EQ(inputs[1].source.file->position(inputs[1].source.offset).line, 3);
}

TEST(Glsl, ReadsLooseUniformsTightlyPacked) {
  const Shader shader = es(R"(
    struct Light { bool on; highp sampler2DShadow shadow; mat3 basis; };
    uniform Light lights[2];
    uniform bvec2 flip, mirror;
    uniform sampler2D layers[3];
    vec4 look(sampler2D sampler) { return texture(sampler, vec2(flip)); })",
                           "gl_Position = look(layers[1]) * gl_DepthRange.far;");
  const ShaderLayout& layout = shader.layout();
  EXPECT_EQ(layout.binding("lights").kind, BindingKind::loose_uniform);
  EXPECT_EQ(offset_in(shader, "lights", "[1].basis[1]"), 40 + 4 + 12);
  EXPECT_EQ(layout.binding("lights[1].shadow").kind, BindingKind::combined_sampler);
  EXPECT_EQ(layout.binding("lights[1].shadow").texture.sample_type, SampleType::depth);
  EXPECT_EQ(shader.block("mirror").type.name(), "vec2<bool>");
  EXPECT_EQ(layout.binding("layers").count, 3);
  EXPECT_EQ(binding_names(shader, layout.entry_points[0].uses), (Names{"flip", "layers"}));
  EXPECT_EQ(layout.bindings.size(), 6);
}

TEST(Glsl, KeepsBoolsInBlocks) {
  const Shader shader = es("struct S { uint n; bvec3 mask[2]; }; uniform B { uint a; highp uint b; bool c, d; S s; };");
  EXPECT_EQ(locate(shader.block("B"), "b").type.name(), "u32");
  EXPECT_EQ(locate(shader.block("B"), "d").type.name(), "bool");
  EXPECT_EQ(locate(shader.block("B"), "s.mask").type.name(), "array<vec3<bool>, 2>");
}

TEST(Glsl, ReadsEveryDialect) {
  const auto first = [](const Shader& shader) { return shader.layout().bindings.at(0).kind; };
  using enum BindingKind;
  EXPECT_EQ(first(read_glsl("precision mediump float; uniform sampler2D t; varying vec2 uv;"
                            "void main() { gl_FragColor = texture2D(t, uv); }",
                            "a.frag")),
            combined_sampler);
  EXPECT_EQ(first(vertex("120", "uniform float k = 2.0; uniform sampler2DShadow s;",
                         "gl_Position = k * ftransform() + gl_ModelViewMatrix * gl_Vertex + gl_LightSource[0].position"
                         " + shadow2D(s, vec3(0));")),
            loose_uniform);
  EXPECT_EQ(
      first(vertex("330 core", "#extension GL_ARB_shader_storage_buffer_object : enable\nbuffer B { float a[]; };")),
      storage);
  EXPECT_EQ(first(vertex("310 es", "layout(push_constant) uniform P { int i; };", "int j = gl_VertexIndex;")),
            push_constant);
  EXPECT_EQ(first(vertex("420", "layout(binding = 0) uniform atomic_uint n;", "atomicCounterIncrement(n);")),
            atomic_counter);
  EXPECT_EQ(first(vertex("460", "layout(constant_id = 0) const int N = 2; uniform float a[N];")), loose_uniform);
  EXPECT_EQ(first(vertex("450", "uniform float a;", "gl_Position = vec4(a, gl_VertexIndex, 0, 0);")), uniform);
  EXPECT_EQ(first(read_glsl("#version 460\n#extension GL_EXT_ray_tracing : require\n"
                            "layout(binding = 0) uniform accelerationStructureEXT world; void main() {}",
                            "a.rgen")),
            acceleration_structure);
}

TEST(Glsl, RefusesWithThePlaceFromTheDialectThatGotFurthest) {
  EXPECT_REFUSED(vertex("450", "uniform float a;", "\n  gl_Position = vec4(b);"), Id::glsl_compile,
                 "a.vert:4:22:", "'b'");
  EXPECT_REFUSED(vertex("310 es", "layout(push_constant) uniform P { int i; };", "\nj = i;"), Id::glsl_compile,
                 "a.vert:4:1:", "'j'");
  EXPECT_REFUSED(es("#error too old"), Id::glsl_compile, "a.vert:2:", "too old");
  EXPECT_REFUSED(read_glsl("#version 450\n", "a.vert"), Id::glsl_compile, "entry point");
  EXPECT_REFUSED(read_glsl("layout(location = 0) in vec2 a;", "a.vert"), Id::glsl_compile, "no #version");
}

TEST(Glsl, RefusesBlocksThatTheDriverLaysOut) {
  EXPECT_REFUSED(es("layout(packed) uniform B { float a; };"), Id::glsl_block_layout, "a.vert:2:24:", "std140");
  EXPECT_REFUSED(es("layout(shared) uniform; uniform B { float a; };"), Id::glsl_block_layout, "'B' is shared");
  EXPECT_EQ(es("layout(shared) uniform; layout(std140) uniform B { float a[2]; };").block("B").type.size(), 32);
}

TEST(Glsl, ExpandsIncludesAndDefinitionsForTheDriver) {
  const TemporaryFolder folder;
  const auto block =
      folder.write("lib/block.h", "\xEF\xBB\xBF#pragma once\n#include \"size.h\"\nuniform B { vec4 a[SIZE]; };");
  folder.write("lib/size.h", "#if TWICE\n#define SIZE (2 * COUNT)\n#endif\n");
  const std::string text =
      "#version 310 es\n#extension GL_GOOGLE_include_directive : require\n#include <block.h>\n"
      "#extension GL_EXT_shader_io_blocks : enable\n#include \"lib/block.h\"\nvoid main() { gl_Position = - -a[0]; }";
  const Shader shader = read_glsl(text, path_text(folder.path() / "a.vert"),
                                  {.include_directories = {folder.path() / "lib"}, .defines = {"COUNT=3", "TWICE"}});
  EXPECT_EQ(shader.block("B").type.size(), 96);
  EXPECT_EQ(shader.layout().binding("B").source.file->name(), path_text(block));
  EXPECT_EQ(shader.files().size(), 2);

  const std::string& code = shader.modules()[0].code->text();
  EXPECT_TRUE(code.starts_with("#version 310 es\n#extension GL_EXT_shader_io_blocks : enable\n")) << code;
  EXPECT_LT(code.find("layout(std140) uniform;\nlayout(std430) buffer;\n"), code.find("uniform B")) << code;
  for (const char* gone : {"GOOGLE", "#line", "#include", "SIZE"})
    EXPECT_EQ(code.find(gone), std::string::npos) << code;
  EXPECT_EQ(read_glsl(code, "again.vert").block("B").type.size(), 96);
}

TEST(Glsl, RefusesBadIncludesAndDefinitions) {
  const TemporaryFolder folder;
  const auto including = [&](const std::string& header) {
    return read_glsl("#version 300 es\n#include \"" + header + "\"\nvoid main() {}",
                     path_text(folder.path() / "a.vert"));
  };
  folder.write("bad.h", "\nfloat x = y;\n");
  folder.write("self.h", "#include \"self.h\"\n#include \"self.h\"\n");
  for (int i = 0; i < 30; ++i)
    folder.write(fmt::format("{}.h", i), i == 29 ? "\n" : repeat(2, fmt::format("#include \"{}.h\"\n", i + 1)));
  EXPECT_REFUSED(including("absent.h"), Id::glsl_compile, "a.vert:2:", "absent.h", "-I");
  EXPECT_REFUSED(including("bad.h"), Id::glsl_compile, "bad.h:2:11:");
  EXPECT_REFUSED(including("self.h"), Id::limit_exceeded, "self.h");
  EXPECT_REFUSED(including("0.h"), Id::limit_exceeded, "includes add up");
  EXPECT_REFUSED((read_glsl("", "a.vert", {.defines = {"A=1\n#error"}})), Id::invalid_argument, "NAME=VALUE");
}

TEST(Glsl, ReadsOrRefusesEveryTruncation) {
  const std::string text = read_file(cases() / "layout/glsl_es300_plain.vert", 1 << 20);
  for (std::size_t length = 0; length < text.rfind('}'); ++length)
    EXPECT_FALSE(thrown_by([&] { std::ignore = read_glsl(text.substr(0, length), "a.vert"); }).empty()) << length;
}

constexpr int many = 100'000;

TEST(GlslLimits, RefuseWhatWouldOverflowTheStack) {
  for (const std::string& body :
       {"int a = " + repeat(many, "(") + "1" + repeat(many, ")") + ";", repeat(many, "{{") + repeat(many, "}}"),
        "int a; a = a" + repeat(many, "+a") + ";", "int a; a" + repeat(many, ",a") + ";",
        "vec2 a; a" + repeat(many, ".xy") + ";", "\n#if " + repeat(many, "!") + "1\n#endif\n"})
    EXPECT_REFUSED(es("", body), Id::limit_exceeded) << body.substr(0, 20);
  EXPECT_REFUSED(es("struct S0 { int a; };" + repeat(100, "struct S{1} {{ S{0} a; }};")), Id::limit_exceeded, "deep");
}

TEST(GlslLimits, RefuseWhatWouldTakeExponentialTime) {
  const std::string doubling = "struct S0 { int a; };" + repeat(40, "struct S{1} {{ S{0} a, b; }};");
  EXPECT_REFUSED(es(doubling), Id::limit_exceeded, "members");
  EXPECT_REFUSED(es("", doubling), Id::limit_exceeded, "members");
  EXPECT_REFUSED(es(repeat(40, "#define M{1} M{0} M{0}\n"), "M40"), Id::limit_exceeded, "macros");
  EXPECT_REFUSED(es("#define F(x) x x\n", repeat(40, "F(") + ";" + repeat(40, ")")), Id::limit_exceeded, "macros");
  EXPECT_REFUSED(es("#define F0(x) x x\n" + repeat(8, "#define F{1}(x) F{0}(F{0}(x))\n"), "F8(;)"), Id::limit_exceeded);
  EXPECT_REFUSED(es(repeat(many, "#define M{1} M{0}\n"), "M100000"), Id::limit_exceeded, "macros");
}

TEST(GlslLimits, RefuseSizesThatOverflow) {
  EXPECT_REFUSED(vertex("450", "buffer B { vec4 a[0x10000001]; float b; };"), Id::limit_exceeded);
  EXPECT_REFUSED(vertex("450", "buffer B { vec4 a[0x10000][0x10000][0x10000][0x10000]; };"), Id::limit_exceeded);
  EXPECT_REFUSED(es("uniform B { vec4 a[1 / 0]; };"), Id::limit_exceeded);
}

TEST(GlslLimits, AllowWhatIsMerelyLarge) {
  const Shader shader = es("uniform B { vec4 a[1000000]; }; void f0() { gl_Position = a[0]; }" +
                               repeat(60, "void f{1}() {{ f{0}(); f{0}(); }}") + "const float table[] = float[](" +
                               repeat(5000, "-1.0,") + "0.0);",
                           "f60(); int i; i = i" + repeat(1000, "+i") + ";");
  EXPECT_EQ(shader.block("B").type.size(), 16'000'000);
  EXPECT_EQ(shader.layout().entry_points[0].uses.size(), 1);
}

}  // namespace
}  // namespace tenon::test
