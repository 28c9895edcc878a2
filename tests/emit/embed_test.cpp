#include <tenon/tenon.hpp>

#include "shader/baked.hpp"
#include "support/expect.hpp"
#include "support/shader_text.hpp"

namespace tenon::test {
namespace {

std::vector<std::uint32_t> words_of(const Shader& shader) {
  const std::string bytes = bake(shader);
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

Shader unbaked(std::span<const std::uint32_t> words) {
  return *std::unique_ptr<const Shader>{&detail::unbake(words.data(), words.size())};
}

Shader embedded(const Shader& shader) { return unbaked(words_of(shader)); }

Shader fragment(const std::string& text) { return read_glsl("#version 450\n" + text + "\nvoid main() {}", "a.frag"); }

TEST(Embedded, EveryCaseIsTheShaderThatWasRead) {
  int seen = 0;
  for (const auto& entry : std::filesystem::directory_iterator{cases() / "layout"}) {
    if (entry.path().extension() == ".expect" || entry.path().string().contains("_error_")) continue;
    const Shader read = load_shader(entry.path());
    const Shader baked = embedded(read);
    EXPECT_EQ(emit_cpp(std::array{baked}), emit_cpp(std::array{read})) << entry.path();
    EXPECT_EQ(baked.modules()[0].code->text(), read.modules()[0].code->text());
    for (const Binding& binding : read.layout().bindings)
      if (binding.type) {
        EXPECT_EQ(baked.layout().binding(binding.name).type.fingerprint(), binding.type.fingerprint()) << entry.path();
      }
    ++seen;
  }
  EXPECT_GT(seen, 40);
}

TEST(Embedded, ItIsReadForEachApiAndEachExtensionWithNoCompiler) {
  const Shader shader = embedded(fragment(R"(
    #ifdef VULKAN
    layout(push_constant) uniform Knobs { vec4 first; vec4 second; float gain; };
    #elif defined(GL_ARB_gpu_shader5)
    layout(std140, binding = 1) uniform Knobs { vec4 first; float gain; };
    #else
    layout(std140, binding = 1) uniform Knobs { float gain; };
    #endif)"));
  EXPECT_EQ(offset_in(shader, "Knobs", "gain"), 32);
  EXPECT_EQ(shader.adapted({.pushes_as_uniforms = true}).layout().binding("Knobs").kind, BindingKind::uniform);
  const auto with = [&](const Names& extensions) { return shader.adapted({Target::opengl, extensions}); };
  EXPECT_EQ(offset_in(with({"GL_ARB_gpu_shader5", "GL_other"}), "Knobs", "gain"), 16);
  EXPECT_EQ(offset_in(with({"GL_other"}), "Knobs", "gain"), 0);
}

TEST(Embedded, WhatWouldNeedACompilerIsRefused) {
  const Shader sized = embedded(fragment("layout(constant_id = 0) const int COUNT = 2;"));
  EXPECT_REFUSED(sized.adapted({.overrides = {{"COUNT", 3}}}), Id::target_unsupported, "COUNT", "OVERRIDES");
  const Shader curious = embedded(fragment(repeat(6, "#ifdef GL_EXT_number{0}\n#endif\n")));
  EXPECT_REFUSED((curious.adapted({Target::opengl, Names{}})), Id::limit_exceeded, "extensions");
}

TEST(Embedded, AHeaderOfAnotherVersionOrOneCutShortIsNamed) {
  std::vector<std::uint32_t> words = words_of(read_wgsl("@compute @workgroup_size(1) fn cs() {}"));
  EXPECT_REFUSED(unbaked(std::span{words}.first(words.size() / 2)), Id::invalid_argument, "cut short");
  words[0] ^= 4U;
  EXPECT_REFUSED(unbaked(words), Id::invalid_argument, "another version");
}

}  // namespace
}  // namespace tenon::test
