#include "glsl/extension_macros.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::glsl {
namespace {

/// `GL_`, a vendor in capitals, and a name. Google's are the compiler's own.
bool is_extension(std::string_view name) {
  const std::size_t vendor_end = name.find('_', 3);
  return name.starts_with("GL_") && vendor_end != std::string_view::npos && name[3] >= 'A' && name[3] <= 'Z' &&
         std::ranges::all_of(name, is_word_character) &&
         !is_one_of(name.substr(3, vendor_end - 3), "GOOGLE FRAGMENT ES");
}

}  // namespace

bool ExtensionMacros::is_renamed(std::string_view name) const {
  return present_ && (!only_known_ || std::ranges::find(*present_, name) == present_->end());
}

std::string ExtensionMacros::definitions() const {
  std::string text;
  for (const std::string& name : present_.value_or(std::vector<std::string>{})) {
    if (is_extension(name)) text += fmt::format("#define g{} 1\n", name.substr(1));
  }
  return text;
}

std::string_view ExtensionMacros::apply(std::string_view text) {
  if (!text.contains("GL_")) return text;
  std::string* copy = nullptr;
  GlslLexer lexer{text};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token != "#") continue;
    const std::vector<std::string_view> directive = lexer.directive(token);
    if (directive.size() < 3 || !is_one_of(directive[1], "if ifdef ifndef elif define")) continue;
    for (const std::string_view name : std::span{directive}.subspan(directive[1] == "define" ? 3 : 2)) {
      if (!is_extension(name)) continue;
      tested_.emplace(name);
      if (!is_renamed(name)) continue;
      if (copy == nullptr) copy = &texts_.emplace_back(text);
      (*copy)[static_cast<std::size_t>(name.data() - text.data())] = 'g';
    }
  }
  return copy != nullptr ? *copy : text;
}

}  // namespace tenon::glsl
