#include "hlsl/expand.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "base/rewriter.hpp"
#include "base/text.hpp"
#include "preprocess/glslang.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::hlsl {
namespace {

using Words = std::span<const std::string_view>;

/// glslang's macros have neither `...` nor `#x`, and strings matter to no layout.
void simplify_macro(Words words, Rewriter& text) {
  if (words.size() < 5 || words[3] != "(" || words[3].data() != std::to_address(words[2].end())) return;
  const auto close = std::ranges::find(words, ")");
  if (close == words.end()) return;
  const bool is_variadic = close[-1] == ".";
  for (auto word = words.begin() + 3; word != words.end(); ++word) {
    const bool is_pasting = word[-1] == "#" || (word + 1 != words.end() && word[1] == "#");
    if (word == close && is_variadic) {
      text.replace(*word, fmt::format(" {}", variadic_mark));
    } else if (is_variadic ? word < close || *word == "#" : *word == "#" && !is_pasting) {
      text.replace(*word, " ");
    }
  }
}

std::string for_glslang(std::string_view source) {
  Rewriter text{source};
  GlslLexer lexer{source};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (static_cast<unsigned char>(token[0]) >= 0x80) text.replace(token, fmt::format(" {} ", stray_mark));
    if (token != "#") continue;
    const std::vector<std::string_view> words = lexer.directive(token);
    if (words.size() > 1 && words[1] == "define") simplify_macro(words, text);
    if (words.size() > 2 && words[1] == "include") {
      std::string name{words[2]};
      std::ranges::replace(name, '\\', '/');
      text.replace(words[2], std::move(name));
    }
    if (words.size() > 1 && words[1] == "warning") text.replace(words[1], "pragma warning");
  }
  return text.result() + '\n';
}

/// What DXC defines, unless the user does.
std::string predefined(const GlslOptions& options) {
  std::vector<std::string> defines = options.defines;
  for (const std::string_view define :
       split_words("__hlsl_dx_compiler=1 __HLSL_VERSION=2021 __SHADER_TARGET_MAJOR=6 __SHADER_TARGET_MINOR=6")) {
    const std::string_view name = define.substr(0, define.find('='));
    if (std::ranges::none_of(options.defines, [&](const std::string& own) { return own.starts_with(name); }))
      defines.emplace_back(define);
  }
  defines.emplace_back("true=(1==1)");  // glslang would take it for 0 in an #if.
  if (options.enable_16bit_types) defines.emplace_back("__HLSL_ENABLE_16_BIT");
  return preprocess::definitions(defines);
}

/// The log from its first error on, less those that Microsoft's compilers let pass. Empty if there is none.
std::string_view from_first_fault(std::string_view log) {
  while (!log.empty()) {
    const std::string_view line = log.substr(0, log.find('\n'));
    const auto has = [line](std::string_view words) { return line.contains(words); };
    const bool is_trailing = has("unexpected tokens following") && !has("'#if'") && !has("'#elif'");
    const bool is_allowed = is_trailing || has("Macro redefined") || has("literal too big") || has("Invalid escape");
    if (line.starts_with("ERROR: ") && !is_allowed && !has("compilation errors")) break;
    log.remove_prefix(std::min(line.size() + 1, log.size()));
  }
  return log;
}

}  // namespace

std::shared_ptr<const SourceFile> expand(preprocess::Sources& sources, const GlslOptions& options) {
  if (options.defines.empty() && sources[0].text().find_first_of("#\\") == std::string::npos) return sources.files()[0];
  std::deque<std::string> texts;
  const auto prepare = [&texts](std::string_view text) -> const std::string& {
    return texts.emplace_back(for_glslang(text));
  };
  preprocess::Includer includer{sources, prepare};
  const TBuiltInResource* const limits = preprocess::resources();
  const std::string preamble = predefined(options);
  const char* const main = prepare(sources[0].text()).c_str();
  const auto length = static_cast<int>(texts[0].size());
  const char* const number = "0";
  glslang::TShader shader{EShLangFragment};
  shader.setStringsWithLengthsAndNames(&main, &length, &number, 1);
  shader.setPreamble(preamble.c_str());
  const auto messages = static_cast<EShMessages>(EShMsgReadHlsl | EShMsgCascadingErrors | EShMsgSuppressWarnings);
  std::string text;
  shader.preprocess(limits, 100, ENoProfile, false, false, messages, &text, includer);
  includer.rethrow_fault();
  if (const std::string_view log = from_first_fault(shader.getInfoLog()); !log.empty())
    fail(preprocess::first_error(log, sources, Id::hlsl_syntax).first);
  return std::make_shared<SourceFile>(sources[0].name(), std::move(text));
}

}  // namespace tenon::hlsl
