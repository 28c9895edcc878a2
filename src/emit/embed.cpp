#include "emit/embed.hpp"

#include "base/report.hpp"
#include "base/text.hpp"
#include "emit/names.hpp"
#include "shader/baked.hpp"

namespace tenon::emit {
namespace {

template <class Word, class Format>
std::string word_list(std::string_view bytes, const Format& format) {
  std::string result = "{";
  for (std::size_t i = 0; i < bytes.size() / sizeof(Word); ++i) {
    result += i % 10 == 0 ? "\n    " : " ";
    result += format(detail::word_at<Word>(bytes, i * sizeof(Word))) + ",";
  }
  return result + "}";
}

std::string hex_words(std::string_view bytes) {
  return word_list<std::uint32_t>(bytes, [](std::uint32_t word) { return fmt::format("0x{:08x}", word); });
}

std::string embedded_text(const std::string& name, std::string_view code) {
  constexpr std::size_t longest_literal = 16'000;  // MSVC's limit for one piece, and well below that for the whole.
  std::string text = with_plain_line_ends(code);
  std::string value;
  if (text.empty() || text.size() > longest_literal) {
    text += '\0';
    value = " " + word_list<unsigned char>(text, [](unsigned char c) { return fmt::format("'\\x{:02x}'", c); });
  } else {
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
      value += "\n    " + string_literal(line);
      rest.remove_prefix(line.size());
    }
  }
  return fmt::format("inline constexpr char {}[] ={};\n", name, value);
}

std::string embedded_code(const Shader& shader) {
  std::string text;
  for (const ShaderModule& module : shader.modules()) {
    const bool is_alone = shader.modules().size() == 1 || module.stages.empty();
    const std::string name =
        is_alone ? "source" : legal_name(Dialect::cpp, fmt::format("{}_source", to_string(module.stages.list()[0])));
    text += shader.language() == Language::spirv
                ? fmt::format("inline constexpr std::uint32_t {}[] = {};\n", name, hex_words(module.code->text()))
                : embedded_text(name, module.code->text());
  }
  return text;
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '\n') {
      result += "\\n";
    } else if (c == '"' || c == '\\' || c == '?') {
      result += {'\\', c};
    } else if (c >= ' ' && c <= '~') {
      result += c;
    } else {
      result += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return result + '"';
}

std::string embedded_shader(const Shader& shader) {
  const bool is_read_again = shader.language() == Language::wgsl && !shader.layout().overrides.empty();
  return embedded_code(shader) +
         fmt::format(
             "inline const ::tenon::Shader& shader() {{\n"
             "  static constexpr std::uint32_t baked[] = {};\n"
             "  static const ::tenon::Shader& only = ::tenon::detail::{}(baked, sizeof(baked) / 4);\n"
             "  return only;\n}}\n",
             hex_words(bake(shader)), is_read_again ? "unbake_with_overrides" : "unbake");
}

}  // namespace tenon::emit
