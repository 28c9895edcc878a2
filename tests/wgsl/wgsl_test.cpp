#include <tenon/wgsl/read.hpp>

#include "base/file.hpp"
#include "support/expect.hpp"
#include "support/shader_text.hpp"

namespace tenon::test {
namespace {

std::string storage(const std::string& type) { return "@group(0) @binding(0) var<storage> data: " + type + ";\n"; }

std::uint64_t length_of(const std::string& expression, const std::string& declarations = "") {
  return read_wgsl("enable f16;" + storage("array<f32, (" + expression + ")>") + declarations)
      .block("data")
      .type.count();
}

TEST(WgslConstants, FollowTheSpecification) {
  const std::pair<const char*, std::uint64_t> rows[] = {
      {"1 + 2 * 3 - 8 / 4 % 3", 5},
      {"-7 / 2 + 10", 7},
      {"-7 % 3 + 10", 9},
      {"2 --1", 3},
      {"(1 << 4) | (0xFu >> 2)", 19},
      {"~0u >> 29", 7},
      {"0xFFFFFFFFu + 3u", 2},
      {"(1 << 40) >> 38", 4},
      {"u32(3.9)", 3},
      {"i32(0x1.8p1)", 3},
      {"u32(1e20f) >> 30", 3},
      {"u32(2049.0h)", 2048},
      {"u32(true) + u32(bool(5))", 2},
      {"select(2, 9, 1 == 1 && !(2 <= 1))", 9},
      {"select(2, 9, false && (1 / 0 == 0))", 2},
      {"vec3(1, 2, 3).zyx[0]", 3},
      {"(vec4u(vec2(1, 2), 3, 4) * 2).w", 8},
      {"array(4, 5, 6)[2]", 6},
      {"array<vec2u, 1000000>()[999999].y + 1", 1},
      {"u32((mat2x2(1, 2, 3, 4) * vec2(5, 6)).y)", 34},
      {"u32((vec2(5, 6) * mat2x2(1, 2, 3, 4)).y)", 39},
      {"u32(-determinant(mat2x2f(1, 2, 3, 4)))", 2},
      {"clamp(20, 1, max(3, abs(-7)))", 7},
      {"u32(round(2.5) + ceil(0.1) + pow(2, 5) + log2(8))", 38},
      {"u32(length(vec2(3, 4)))", 5},
      {"dot(vec2(1, 2), vec2(3, 4))", 11},
      {"u32(cross(vec3f(2, 0, 0), vec3f(0, 3, 0)).z)", 6},
      {"frexp(8.0).exp + i32(modf(2.5).whole)", 6},
      {"countOneBits(0xF0u) + firstLeadingBit(0xF0u) + countTrailingZeros(0xF0u)", 15},
      {"extractBits(0xABCu, 4, 4) + insertBits(0u, 1u, 4, 1)", 27},
      {"reverseBits(0x80000000u)", 1},
      {"bitcast<u32>(1.0f) >> 23", 127},
      {"pack4x8unorm(vec4(1, 0, 0, 0)) + unpack4xU8(0x0200u).y", 257},
      {"pack2x16float(vec2(1, 0))", 0x3C00},
  };
  for (const auto& [expression, value] : rows) EXPECT_EQ(length_of(expression), value) << expression;
  EXPECT_EQ(length_of("tile.sides[1]", "const tile = Tile(array(2, 5)); struct Tile { sides: array<u32, 2> }"), 5);
}

TEST(WgslConstants, AreRefusedWhereTheyHaveNoValue) {
  for (const char* expression : {"1 / 0", "1u % 0u", "0", "-1", "2.0", "true", "1u << 32", "1u + 1i", "u32(-1)",
                                 "0x7FFFFFFFFFFFFFFF + 1", "4294967296u", "vec2(1, 2).z", "array(1)[1]",
                                 "u32(sqrt(-1))", "dpdx(1)", "max(1)", "vec3(1, 2).x", "99999999999999999999"})
    EXPECT_REFUSED(length_of(expression), Id::wgsl_constant) << expression;
  EXPECT_REFUSED(read_wgsl("const_assert 1 > 2;"), Id::wgsl_constant, "const_assert");
}

TEST(WgslConstants, AreEvaluatedOnlyWhenNeeded) { EXPECT_EQ(length_of("2", "const unused = futureBuiltin(1);"), 2); }

TEST(Wgsl, RefusesWithThePlaceAndTheName) {
  const struct {
    std::string text;
    Id id;
    const char* place;
    const char* word;
  } rows[] = {
      {"fn f() {\n  let é = 1\n}", Id::wgsl_syntax, ":3:1:", "';'"},
      {"/* /* */", Id::wgsl_syntax, ":1:1:", "never closed"},
      {"const a = 1 & 2 | 3;", Id::wgsl_syntax, ":1:17:", "parentheses"},
      {"const a = 012;", Id::wgsl_syntax, ":1:11:", "'012'"},
      {"const a = 1;\nenable f16;", Id::wgsl_syntax, ":2:1:", "directives come first"},
      {"\n#import lights", Id::wgsl_preprocessor, ":2:1:", "preprocessor"},
      {"struct Light { a: f32 }\nalias é = Ligth;", Id::wgsl_name, ":2:11:", "did you mean 'Light'"},
      {"const a = 1;\nfn a() {}", Id::wgsl_name, ":2:4:", "twice"},
      {"const class = 1;", Id::wgsl_name, ":1:7:", "reserved"},
      {"struct A { b: B }\nstruct B { a: A }", Id::wgsl_declaration, ":2:15:", "recursive"},
      {"const a = b;\nconst b = a;", Id::wgsl_declaration, ":2:11:", "recursive"},
      {"fn f() { f(); }", Id::wgsl_declaration, ":1:10:", "recursive"},
      {"alias h = vec2h;", Id::wgsl_declaration, ":1:11:", "enable f16"},
      {"struct S { @align(4) a: vec4f }", Id::wgsl_declaration, ":1:22:", "cannot lower"},
      {"struct S { a: f32, a: f32 }", Id::type_invalid, ":1:8:", "two members"},
      {"struct S { on: bool }\n" + storage("array<S>"), Id::wgsl_declaration, ":2:36:", "data[].on"},
      {storage("atomic<u32>"), Id::wgsl_declaration, ":1:36:", "read_write"},
      {"@compute fn c() {}", Id::wgsl_declaration, ":1:13:", "@workgroup_size"},
      {"@fragment fn f(@location(0) a: f32,\n@location(0) b: f32) {}", Id::location_conflict, ":2:14:", "'a'"},
      {storage("f32") + "@group(0) @binding(0) var s: sampler;\n@fragment fn f() { _ = data; _ = s; }",
       Id::binding_conflict, ":2:27:", "'data' and 's'"},
  };
  for (const auto& row : rows) EXPECT_REFUSED(read_wgsl(row.text), row.id, row.place, row.word) << row.text;
}

TEST(Wgsl, ReflectsEntryPointsOverridesAndResources) {
  const Shader shader = read_wgsl(R"(
    @id(7) override side: u32 = 4;
    override depth: u32;
    override gain = f32(side) / 8;
    @group(1) @binding(0) var photo: texture_2d_array<f32>;
    @group(1) @binding(1) var table: texture_2d<u32>;
    @group(1) @binding(2) var blur: sampler;
    @group(1) @binding(3) var image: texture_storage_3d<rgba8unorm, write>;
    fn look(t: texture_2d_array<f32>) -> vec4f { return textureSampleLevel(t, blur, vec2f(), 0, 0); }
    @compute @workgroup_size(side * 2, 3, depth) fn main() { _ = look(photo); _ = textureLoad(table, vec2u(), 0); })");
  const ShaderLayout& layout = shader.layout();
  const EntryPoint& entry = layout.entry_point(Stage::compute);
  EXPECT_EQ(entry.workgroup_size, (std::array<std::uint32_t, 3>{8, 3, 0}));
  EXPECT_EQ(binding_names(shader, entry.uses), (Names{"blur", "photo", "table"}));
  EXPECT_EQ(binding_names(shader, entry.samples), Names{"photo"});
  EXPECT_EQ(layout.overrides.at(0).id, 7);
  EXPECT_FALSE(layout.overrides.at(1).has_default);
  EXPECT_EQ(layout.overrides.at(2).value, 0.5);
  EXPECT_EQ(layout.binding("table").texture.sample_type, SampleType::uint);
  EXPECT_EQ(layout.binding("image").texture.format, TextureFormat::rgba8unorm);
  EXPECT_EQ(layout.binding("image").access, Access::write);
}

TEST(Wgsl, ReadsTheExtensionsOfDawnAndWgpu) {
  const Shader shader = read_wgsl(R"(
    var<immediate> first: vec2u;
    var<push_constant> second: vec3<f64>;
    @group(0) @binding(0) var many: binding_array<texture_2d<f32>, 8>;
    @group(0) @binding(1) var<storage> raw: buffer<64>;
    @group(0) @binding(2) var<storage, read_write> total: atomic<u64>;
    @group(0) @binding(3) var rows: texture_1d_array<f32>;
    @group(0) @binding(4) var layers: texture_multisampled_2d_array<f32>;
    @fragment fn f() -> @builtin(frag_depth, less) f32 { return 0; })");
  const ShaderLayout& layout = shader.layout();
  EXPECT_EQ(layout.binding("first").kind, BindingKind::push_constant);
  EXPECT_EQ(shader.block("second").type.align(), 32);
  EXPECT_EQ(layout.binding("many").count, 8);
  EXPECT_EQ(shader.block("raw").type.size(), 64);
  EXPECT_EQ(shader.block("total").type.size(), 8);
  EXPECT_EQ(layout.binding("rows").texture.dimension, TextureDimension::d1_array);
  EXPECT_TRUE(layout.binding("layers").texture.multisampled);
}

TEST(Wgsl, ReadsOrRefusesEveryTruncation) {
  for (const char* name : {"scenes/cloud.wgsl", "layout/wgsl_directives.wgsl", "layout/wgsl_unicode_names.wgsl",
                           "layout/wgsl_uses_in_control_flow.wgsl", "layout/wgsl_template_or_comparison.wgsl"}) {
    const std::string text = read_file(cases() / name, 1 << 20);
    for (std::size_t length = 0; length < text.size(); ++length) {
      for (const Diagnostic& fault : thrown_by([&] { std::ignore = read_wgsl(text.substr(0, length)); }))
        ASSERT_TRUE(fault.source.has_position()) << name << ' ' << length;
    }
  }
}

constexpr int many = 100'000;

TEST(WgslLimits, RefuseDeepNesting) {
  for (const std::string& text : {"const a = " + repeat(many, "(") + "1" + repeat(many, ")") + ";",
                                  "fn f() " + repeat(many, "{{") + repeat(many, "}}"),
                                  "alias a = " + repeat(many, "array<") + "f32" + repeat(many, ", 1>") + ";",
                                  "alias a0 = f32;" + repeat(100, "alias a{1} = array<a{0}, 1>;"),
                                  "struct S0 { a: f32 }" + repeat(100, "struct S{1} {{ a: S{0} }}")})
    EXPECT_REFUSED(read_wgsl(text), Id::limit_exceeded, "deep");
}

TEST(WgslLimits, AllowLongChains) {
  EXPECT_EQ(length_of("c0", repeat(many, "const c{0} = c{1} + 1;") + "const c100000 = 0;"), many);
  EXPECT_EQ(length_of(repeat(many, "- ") + "1" + repeat(many, "+1")), many + 1);
  const Shader aliased = read_wgsl(storage("a0") + repeat(many, "alias a{0} = a{1};") + "alias a100000 = vec3f;");
  EXPECT_EQ(aliased.block("data").type.size(), 12);
}

TEST(WgslLimits, RefuseSizesThatOverflow) {
  for (const char* type :
       {"array<vec4f, 0x10000000>", "array<f32, 0x100000001>", "array<array<array<f32, 0x20000000>, 0x80000000>, 4>"})
    EXPECT_REFUSED(read_wgsl(storage(type)), Id::limit_exceeded) << type;
  EXPECT_REFUSED(read_wgsl("struct S { @size(0xFFFFFFFC) a: f32, b: f32 }"), Id::limit_exceeded, "4 GiB");
  EXPECT_REFUSED(read_wgsl("alias S0 = f32;" + repeat(40, "struct S{1} {{ a: S{0}, b: S{0} }}")), Id::limit_exceeded);
}

TEST(WgslLimits, NeverExpandWhatIsShared) {
  const Shader calls = read_wgsl(storage("array<vec4f, 1000000>") + "@fragment fn main() { f0(); }" +
                                 repeat(200, "fn f{0}() {{ f{1}(); f{1}(); }}") + "fn f200() { _ = data[0]; }");
  EXPECT_EQ(calls.layout().entry_points[0].uses.size(), 1);
  EXPECT_EQ(calls.block("data").type.size(), 16'000'000);
  EXPECT_EQ(length_of("c40" + repeat(40, "[1]"), "const c0 = 3;" + repeat(40, "const c{1} = array(c{0}, c{0});")), 3);
}

}  // namespace
}  // namespace tenon::test
