#include "glsl/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::glsl {

std::vector<Dialect> dialects_of(std::string_view source) {
  using enum Api;
  GlslLexer lexer{source};
  std::string_view token = lexer.next();
  std::vector<std::string_view> directive;
  for (; !token.empty() && (directive.size() < 3 || directive[1] != "version"); token = lexer.next())
    directive = token == "#" ? lexer.directive(token) : std::vector<std::string_view>{};
  if (directive.size() < 3 || directive[1] != "version") return {{opengl, {100, true}}, {opengl, {110, false}}};

  Version version;
  std::from_chars(directive[2].data(), directive[2].data() + directive[2].size(), version.number);
  version.is_es = version.number == 100 || directive.back() == "es";
  version.is_compatibility = directive.back() == "compatibility";
  if (version.is_compatibility || version.number < (version.is_es ? 310 : 140)) return {{opengl, version}};
  if (version.is_es || version.number < 450) return {{opengl, version}, {vulkan, version}, {vulkan_relaxed, version}};
  return {{vulkan, version, true},
          {opengl, version},
          {vulkan, version},
          {opengl_spirv, version},
          {vulkan_relaxed, version}};
}

std::string engine_dialect_of(std::string_view source) {
  GlslLexer lexer{source};
  std::array<std::string_view, 3> last{};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    last = {last[1], last[2], token};
    if (last[0] == "#" && last[1] == "[" && is_one_of(token, "compute vertex fragment"))
      return fmt::format(
          "'#[{}]' is Godot's: put each stage in a file of its own without that line, or give the SPIR-V that Godot "
          "compiles",
          token);
    if (last[1] == "@" && is_one_of(token, "vs fs cs block program module ctype header"))
      return fmt::format(
          "'@{}' is sokol-shdc's: run it with --format bare, and give the GLSL or WGSL files that it writes", token);
    if (last[0] == "#" && last[1] == "pragma" && token == "stage")
      return "'#pragma stage' is an engine's way to keep stages in one file: put each in a file of its own, such as "
             ".vert and .frag";
    if (last[0] == "shader_type" && token == ";")
      return "'shader_type' starts Godot's own shading language, which is not GLSL and whose layouts Godot keeps to "
             "itself";
  }
  return {};
}

std::string default_layouts(Version version, std::string_view preprocessed) {
  std::string text;
  const auto add = [&](int es, int desktop, std::string_view extension, std::string_view statement) {
    if (version.number >= (version.is_es ? es : desktop)) {
      text += statement;
    } else if (!version.is_es && preprocessed.contains(fmt::format("#extension {}", extension))) {
      text = fmt::format("#extension {} : enable\n{}{}", extension, text, statement);
    }
  };
  add(300, 140, "GL_ARB_uniform_buffer_object", "layout(std140) uniform;\n");
  add(310, 430, "GL_ARB_shader_storage_buffer_object", "layout(std430) buffer;\n");
  return text;
}

std::string driver_text(Version version, std::string_view preprocessed) {
  std::string version_line = fmt::format("#version {}\n", version.number);
  std::string directives;
  std::string body;
  for (std::string_view rest = preprocessed; !rest.empty();) {
    std::string line{rest.substr(0, rest.find('\n'))};
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    line += '\n';
    GlslLexer lexer{line};
    const std::string_view first = lexer.next();
    const std::string_view directive = first == "#" ? lexer.next() : "";
    if (first.empty() || directive == "line") continue;
    const std::string_view operand = lexer.next();
    if (directive == "version") {
      version_line = line;
    } else if (directive == "extension") {
      if (!operand.starts_with("GL_GOOGLE_") && operand != "GL_ARB_shading_language_include") directives += line;
    } else if (directive == "pragma") {
      if (operand == "once") continue;
      // glslang writes a pragma's words with nothing between them.
      if (operand == "STDGLinvariant") line.insert(line.find("invariant"), " ");
      (body.empty() ? directives : body) += line;
    } else {
      body += line;
    }
  }
  return version_line + directives + default_layouts(version, preprocessed) + body;
}

}  // namespace tenon::glsl
