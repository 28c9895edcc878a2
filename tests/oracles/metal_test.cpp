// Metal's layout is C++'s, with Clang's vector types. Clang lays out what tenon declares, for Apple's processors.
#include <tenon/emit/declarations.hpp>

#include "differential/random_types.hpp"
#include "support/shader_text.hpp"

namespace tenon::differential {
namespace {

std::string metal_types() {
  std::string text =
      "using uchar = unsigned char; using ushort = unsigned short; using uint = unsigned;\n"
      "using ulong = unsigned long; using half = __fp16;\n";
  for (const char* name : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float"}) {
    for (int rows = 2; rows <= 4; ++rows) {
      // Apple's processors align nothing past 16 bytes. Metal's specification aligns these to 32.
      const bool is_wide = std::string_view{name}.ends_with("long") && rows > 2;
      text += fmt::format("typedef {0} {0}{1} __attribute__((ext_vector_type({1}){2}));\n", name, rows,
                          is_wide ? ", aligned(32)" : "");
      text += fmt::format("struct packed_{0}{1} {{ {0} v[{1}]; }};\n", name, rows);
      for (int columns = 2; columns <= 4; ++columns)
        text += fmt::format("struct {0}{2}x{1} {{ {0}{1} columns[{2}]; }};\n", name, rows, columns);
    }
  }
  return text;
}

/// Asserts the offset of every member, and of every array's last element.
void assert_offsets(const Type& type, const std::string& path, std::uint64_t offset, std::string& text) {
  if (!path.empty()) text += fmt::format("static_assert(__builtin_offsetof(Root, {}) == {});\n", path, offset);
  if (type.is_array()) {
    const std::uint64_t last = std::max<std::uint64_t>(type.count(), 1) - 1;
    assert_offsets(type.element(), fmt::format("{}[{}]", path, last), offset + (last * type.stride()), text);
  }
  for (const Member& member : type.members())
    assert_offsets(member.type, path + (path.empty() ? "" : ".") + member.name, offset + member.offset, text);
}

Type by_columns(const Type& type, Rules rules, const std::string& name) {
  if (type.is_matrix()) return Type::matrix(type.shape().component, type.shape().columns, type.shape().rows, rules);
  if (type.is_numeric()) return type.under(rules);
  if (type.is_array())
    return Type::array(by_columns(type.element(), rules, "S"), std::max<std::uint64_t>(type.count(), 1), rules);
  StructBuilder builder{name, rules};
  for (const Member& member : type.members()) builder.add(member.name, by_columns(member.type, rules, "S"));
  return builder.build();
}

/// Returns how many could be declared.
int compare_with_clang(Rules rules, Seeds seeds) {
  using enum Scalar;
  const Dialect dialect{"", {std430}, {f32, f32, f32, f16, f16, i32, u32, boolean, i8, u8, i16, u16, i64, u64}, false};
  std::string text = metal_types();
  int declared = 0;
  for (std::uint32_t seed = seeds.first; seed < seeds.end; ++seed) {
    const RandomBlock block = random_block(seed, dialect);
    const Type type = by_columns(RandomShader{dialect, {&block, 1}}.by_rules()[0], rules, "Root");
    std::string structs;
    try {
      structs = emit_msl(type);
    } catch (const Error& refusal) {
      EXPECT_TRUE(refusal.has(Id::emit_unsupported));
      continue;
    }
    ++declared;
    text += fmt::format("namespace seed{} {{\n{}", seed, structs);
    assert_offsets(type, "", 0, text);
    if (rules == metal) {
      EXPECT_TRUE(!structs.contains("_pad") && !structs.contains("packed")) << structs;
      text += fmt::format("static_assert(sizeof(Root) == {} && alignof(Root) == {});\n", type.size(), type.align());
    }
    text += "}\n";
  }
  const test::TemporaryFolder folder;
  const std::string command = fmt::format(R"(clang++-22 -std=c++17 -target arm64-apple-macos -fsyntax-only "{}")",
                                          folder.write("structs.cpp", text).string());
  EXPECT_EQ(std::system(command.c_str()), 0) << to_string(rules);
  return declared;
}

TEST(Metal, RandomStructsAgreeWithClang) {
  const Seeds seeds{500};
  EXPECT_EQ(compare_with_clang(metal, seeds), seeds.end - seeds.first);
}

TEST(Metal, OtherLayoutsAreDeclaredExactlyOrRefused) {
  for (const Rules rules : {std140, std430, scalar, d3d_constant, d3d_structured})
    EXPECT_GT(compare_with_clang(rules, Seeds{100}), 10) << to_string(rules);
}

}  // namespace
}  // namespace tenon::differential
