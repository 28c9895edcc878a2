#include <fmt/format.h>

#include <tenon/emit/declarations.hpp>
#include <tenon/emit/header.hpp>
#include <tenon/layout/compare.hpp>
#include <tenon/layout/struct_builder.hpp>
#include <tenon/load/load.hpp>

#include "support/expect.hpp"

namespace tenon {
namespace {

const BlockDeclaration storage{.kind = BindingKind::storage, .access = Access::read_write, .group = 1, .binding = 2};

Type f32() { return Type::scalar(Scalar::f32); }
Type vec3() { return Type::vector(Scalar::f32, 3); }
Type holding(const std::string& name, const Type& type, Rules rules) {
  return StructBuilder{"Holder", rules}.add(name, type).build();
}

Type scene(Rules rules) {
  const Type tiny = StructBuilder{"Tiny", rules}.add("x", f32()).build();
  return StructBuilder{"Scene", rules}
      .add("time", f32())
      .add("one", tiny)
      .add("many", Type::array(tiny, 3))
      .add("eye", vec3())
      .add("on", Type::scalar(Scalar::boolean))
      .add("normal", Type::matrix(Scalar::f32, 3, 3))
      .add("grid", Type::array(Type::array(vec3(), 2), 3))
      .add("glow", Type::vector(Scalar::f16, 3))
      .add("late", f32(), {.offset = 512})
      .build();
}

BlockLayout through_wgsl(const BlockLayout& block) {
  return shader_from_source(emit_wgsl(block, storage), Language::wgsl).block(block.name);
}

/// glslang works out the offsets.
Binding through_glsl(const BlockLayout& block, const BlockDeclaration& declaration) {
  const std::string text = "#version 450\n" + emit_glsl(block, declaration) + "void main() {}\n";
  return shader_from_source(text, Language::glsl, {.stage = Stage::compute}).layout().binding(block.name);
}

const std::vector<std::string> none;

TEST(EmitWgsl, DeclaresDependenciesFirstAndThenTheVariable) {
  const Type light = StructBuilder{"Light", std140}.add("power", f32()).build();
  const Type type = StructBuilder{"Scene", std140}.add("time", f32()).add("sun", light).build();
  EXPECT_EQ(emit_wgsl({"scene", type}, {.group = 1, .binding = 2}),
            "struct Light {\n  @size(16) power: f32,\n}\n"
            "struct Scene {\n  time: f32,\n  @align(16) sun: Light,\n}\n"
            "@group(1) @binding(2) var<uniform> scene: Scene;\n");
}

TEST(EmitWgsl, KeepsTheOffsetsOfOtherRules) {
  for (const Rules rules : {std140, std430, wgsl_storage}) {
    const BlockLayout read = through_wgsl(scene(rules));
    EXPECT_EQ(differences(scene(rules), read), none) << to_string(rules);
    EXPECT_EQ(read.type.size(), scene(rules).size());
  }
}

TEST(EmitWgsl, PadsBeforeAFirstMemberAndSortsByOffset) {
  const Type type =
      StructBuilder{"S", std430}.add("late", vec3(), {.offset = 64}).add("early", f32(), {.offset = 8}).build();
  EXPECT_EQ(differences(type, through_wgsl(type)), none);
}

TEST(EmitWgsl, RefusesWhatWgslCannotSay) {
  EXPECT_REFUSED(emit_wgsl(holding("m", Type::matrix(Scalar::f32, 2, 2), std140)), Id::emit_unsupported, "'m'", "16");
  EXPECT_REFUSED(emit_wgsl(holding("a", Type::array(f32(), 2), std140)), Id::emit_unsupported, "'a'", "stride");
  EXPECT_REFUSED(emit_wgsl(holding("d", Type::scalar(Scalar::f64), std430)), Id::emit_unsupported, "f64");
  EXPECT_REFUSED(emit_wgsl(holding("m", Type::matrix(Scalar::f32, 4, 4, std430, MatrixOrder::row_major), std430)),
                 Id::emit_unsupported, "row-major");
  EXPECT_REFUSED(emit_wgsl(StructBuilder("S", scalar).add("a", f32()).add("v", vec3()).build()), Id::emit_unsupported,
                 "'v'", "offset 4");
}

TEST(EmitGlsl, GlslangAgreesUnderEveryRules) {
  for (const Rules rules : {std140, std430, scalar, wgsl_uniform, wgsl_storage}) {
    for (const BlockDeclaration& declaration : {storage, BlockDeclaration{.instance = "scene"}}) {
      const Binding read = through_glsl(scene(rules), declaration);
      EXPECT_EQ(differences(scene(rules), read.type), none) << to_string(rules);
      EXPECT_EQ(read.kind, declaration.kind);
      EXPECT_EQ(read.group.value_or(0), declaration.group);
      EXPECT_EQ(read.binding, declaration.binding);
    }
  }
}

TEST(EmitGlsl, StatesOrderAlignmentAndGapsInsideStructs) {
  const Type by_rows = Type::matrix(Scalar::f32, 2, 3, std430, MatrixOrder::row_major);
  const Type inner = StructBuilder{"Inner", std430}.add("a", f32(), {.size = 20}).add("m", by_rows).build();
  const Type type = StructBuilder{"Outer", std430}
                        .add("first", f32())
                        .add("aligned", f32(), {.align = 64})
                        .add("tail", Type::runtime_array(inner))
                        .build();
  EXPECT_EQ(differences(type, through_glsl(type, storage).type), none);
  EXPECT_REFUSED(emit_glsl(inner), Id::emit_unsupported, "row_major");
  EXPECT_REFUSED(emit_glsl(type), Id::emit_unsupported, "runtime array");
  EXPECT_REFUSED(emit_glsl(type, {}), Id::emit_unsupported, "storage");
}

TEST(EmitGlsl, CompilesForTheVersionAskedFor) {
  const Type type = StructBuilder{"Knobs", std140}
                        .add("first", f32())
                        .add("aligned", f32(), {.align = 64})
                        .add("placed", Type::vector(Scalar::u32, 2), {.offset = 96})
                        .build();
  for (const GlslVersion version : {GlslVersion{300, true}, {310, true}, {330, false}, {420, false}, {450, false}}) {
    const std::string text =
        fmt::format("#version {}{}\n{}{}void main() {{}}", version.number, version.is_es ? " es" : "",
                    emit_glsl(type, {.binding = 1, .version = version}),
                    emit_glsl({"More", StructBuilder{"More", std140}.add("late", f32(), {.offset = 8}).build()},
                              {.version = version}));
    const Shader shader =
        shader_from_source(text, Language::glsl, {.stage = Stage::fragment, .target = Target::opengl});
    EXPECT_EQ(differences(type, shader.block("Knobs").type), none) << text;
    EXPECT_EQ(shader.layout().binding("Knobs").binding.has_value(), version.number != 300 && version.number != 330);
  }
  EXPECT_REFUSED((emit_glsl(type, {.kind = BindingKind::storage, .version = {300, true}})), Id::emit_unsupported,
                 "300 es has no storage");
  for (const char* keyword : {"nonprivate", "devicecoherent", "pervertexEXT"})
    EXPECT_REFUSED(emit_glsl(StructBuilder{"S", std140}.add(keyword, f32()).build()), Id::emit_unsupported, keyword);
}

TEST(EmitHlsl, KeepsTheOffsetsOfItsOwnRulesAndOfOthers) {
  for (const Rules rules : {d3d_constant, std140}) {
    const Shader read = shader_from_source(emit_hlsl(scene(rules), {.group = 3, .binding = 1}), Language::hlsl);
    EXPECT_EQ(differences(scene(rules), read.block("Scene")), none) << to_string(rules);
    EXPECT_EQ(&read.layout().binding("set3_binding1"), read.layout().bindings.data());
  }
  for (const Rules rules : {d3d_structured, scalar}) {
    const BlockLayout block{"scenes", Type::runtime_array(scene(rules))};
    const Shader read = shader_from_source(emit_hlsl(block, storage), Language::hlsl);
    EXPECT_EQ(differences(block, read.block("scenes")), none) << to_string(rules);
    EXPECT_EQ(read.layout().bindings[0].register_class(), 'u');
  }
  EXPECT_REFUSED(emit_hlsl(holding("a", Type::array(f32(), 2), std430), {}), Id::emit_unsupported, "stride of 4");
  EXPECT_REFUSED(emit_hlsl(holding("linear", f32(), d3d_constant)), Id::emit_unsupported, "'linear'", "HLSL");
  EXPECT_REFUSED(emit_msl(holding("d", Type::scalar(Scalar::f64), std430)), Id::emit_unsupported, "Metal");
}

TEST(EmitMsl, PacksAVectorOnlyWhereItMust) {
  const auto light = [](Rules rules) {
    return StructBuilder{"Light", rules}.add("at", vec3()).add("power", f32()).build();
  };
  EXPECT_EQ(emit_msl(light(metal)), "struct Light {\n  float3 at;\n  float power;\n};\n");
  EXPECT_EQ(emit_msl(light(std430)), "struct Light {\n  packed_float3 at;\n  float power;\n};\n");
}

TEST(Emit, EveryBlockOfTheCasesSurvivesItsOwnLanguage) {
  int blocks = 0;
  for (const auto& file : std::filesystem::directory_iterator{test::cases() / "layout"}) {
    const std::string name = file.path().filename().string();
    if (name.ends_with(".expect") || name.contains("_error_")) continue;
    const Shader shader = load_shader(file.path());
    for (const Binding& binding : shader.layout().bindings) {
      if (!binding.is_block()) continue;
      const BlockLayout block{"Block", binding.type};
      const Type read =
          shader.language() == Language::wgsl ? through_wgsl(block).type : through_glsl(block, storage).type;
      EXPECT_EQ(differences(block, read), none) << name;
      ++blocks;
    }
  }
  EXPECT_GT(blocks, 40);
}

TEST(Emit, IllegalNamesNeverBecomeCode) {
  for (const char* name : {"struct", "a b", "x: f32, y", "1st", "__x", "a\n", "\xFF"}) {
    EXPECT_REFUSED(emit_wgsl(holding(name, f32(), std430)), Id::emit_unsupported, "WGSL");
    EXPECT_REFUSED(emit_glsl(holding(name, f32(), std430)), Id::emit_unsupported, "GLSL");
    EXPECT_REFUSED(emit_wgsl({name, f32()}, storage), Id::emit_unsupported);
    EXPECT_REFUSED(emit_glsl({name, f32()}, storage), Id::emit_unsupported);
  }
  EXPECT_REFUSED(emit_wgsl(holding("target", f32(), std430)), Id::emit_unsupported, "'target_'");
  for (const char* name : {"vec3", "gl_Thing", "sampler2DShadow", "größe"})
    EXPECT_REFUSED(emit_glsl(holding(name, f32(), std430)), Id::emit_unsupported);
  EXPECT_EQ(emit_wgsl(holding("größe", f32(), std430)), "struct Holder {\n  größe: f32,\n}\n");
}

TEST(Emit, StructsAreRenamedWhereTheyMustBe) {
  const Type type = StructBuilder{"game::Pair<float>", std430}
                        .add("a", StructBuilder{"vec3", std430}.add("x", f32()).build())
                        .add("b", StructBuilder{"vec3", std430}.add("y", vec3()).build())
                        .build();
  EXPECT_EQ(differences(type, through_wgsl({"pair", type})), none);
  EXPECT_EQ(differences(type, through_glsl({"Pair", type}, storage).type), none);
}

TEST(Emit, RefusesBadArguments) {
  EXPECT_REFUSED(emit_wgsl(Type{}), Id::invalid_argument);
  EXPECT_REFUSED(emit_glsl(Type{}), Id::invalid_argument);
  EXPECT_REFUSED(emit_wgsl({"x", f32()}, {.kind = BindingKind::sampler}), Id::invalid_argument, "sampler");
  EXPECT_REFUSED(emit_wgsl({"x", f32()}, {.access = Access::read_write}), Id::invalid_argument, "storage");
  for (const char* name : {"", "a::", "a b", "std", "class", "a;int b"})
    EXPECT_REFUSED(emit_cpp({}, {.name_space = name}), Id::invalid_argument, "namespace");
}

TEST(Emit, StructsThatDoubleAtEachLevelAreWrittenOnce) {
  Type type = f32();
  for (int i = 0; i < 25; ++i)
    type = StructBuilder{"S" + std::to_string(i), std430}.add("a", type).add("b", type).build();
  EXPECT_LT(emit_wgsl(type).size(), 2000U);
  EXPECT_LT(emit_glsl(type, storage).size(), 2000U);
}

}  // namespace
}  // namespace tenon
