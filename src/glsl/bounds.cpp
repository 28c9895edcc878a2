#include "glsl/bounds.hpp"

#include <algorithm>
#include <utility>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::glsl {
namespace {

/// Follows how deep a syntax tree the tokens so far could make.
class Nesting {
 public:
  void add(std::string_view token, const SourceSpan& place) {
    const char c = token[0];
    if (c == '(' || c == '[' || c == '{') {
      // Commas between arguments or initialisers make a list. Any other comma is an operator.
      const bool is_list = c == '{' ? previous_ == "=" || open_.back().is_list : c == '(' && is_callee(previous_);
      if (c == '[') count_operator(place);
      open_.push_back({is_list});
      if (open_.size() > limit::syntax_depth)
        fail(place, Id::limit_exceeded, "brackets are nested more than {} deep", limit::syntax_depth);
    } else if (c == ')' || c == ']' || c == '}') {
      end_expression();
      if (open_.size() > 1) open_.pop_back();
    } else if (c == ';' || (c == ',' && open_.back().is_list)) {
      end_expression();
    } else if (token.size() == 1 && !is_word_character(c)) {
      count_operator(place);
    }
    previous_ = token;
  }

 private:
  struct Bracket {
    bool is_list = false;
    std::uint32_t operators = 0;
  };

  static bool is_callee(std::string_view token) {
    return !token.empty() && (token == "]" || is_word_character(token[0])) &&
           !is_one_of(token, "if for while switch return else do case");
  }

  void count_operator(const SourceSpan& place) {
    ++open_.back().operators;
    if (++operators_ > limit::expression_operators)
      fail(place, Id::limit_exceeded, "an expression has more than {} operators", limit::expression_operators);
  }

  void end_expression() { operators_ -= std::exchange(open_.back().operators, 0); }

  std::vector<Bracket> open_{Bracket{}};
  std::uint32_t operators_ = 0;
  std::string_view previous_;
};

}  // namespace

void TextBounds::define(std::span<const std::string_view> directive) {
  const std::string_view name = directive[2];
  std::span<const std::string_view> body = directive.subspan(3);
  Macro macro{.body = {}, .has_parameters = !body.empty() && body[0] == "(" && body[0].data() == &name.back() + 1};
  std::unordered_map<std::string_view, std::uint64_t> uses;
  for (; macro.has_parameters && !body.empty() && body[0] != ")"; body = body.subspan(1)) {
    if (is_word_character(body[0][0])) uses[body[0]] = 0;
  }
  for (const std::string_view token : body) {
    const auto parameter = uses.find(token);
    if (parameter != uses.end()) macro.copies = std::max(macro.copies, ++parameter->second);
    macro.body.push_back(parameter == uses.end() ? token : "0");
  }
  macros_[name] = std::move(macro);
  sizes_ = {};
}

std::uint64_t TextBounds::expanded_size(std::string_view token, std::uint32_t depth, const SourceSpan& use) {
  const auto macro = macros_.find(token);
  if (macro == macros_.end()) return 1;
  if (depth > limit::syntax_depth)
    fail(use, Id::limit_exceeded, "macros are nested more than {} deep", limit::syntax_depth);
  // The first value also stands for a macro inside its own expansion, where it is not expanded again.
  const auto [known, is_new] = sizes_.try_emplace(token, 1);
  if (!is_new) return known->second;
  std::uint64_t size = 1;
  for (const std::string_view inner : macro->second.body)
    size = std::min(size + expanded_size(inner, depth + 1, use), limit::macro_tokens + 1);
  return sizes_[token] = size;
}

void TextBounds::check_source(const std::shared_ptr<const SourceFile>& file) {
  std::uint64_t expanded = 0;
  std::vector<std::uint64_t> copies{1};  // For each open parenthesis, how often macros repeat what is inside it.
  std::uint64_t next_copies = 1;
  SourceSpan place{file};
  const auto locate = [&](std::string_view token) {
    place.offset = static_cast<std::uint32_t>(token.data() - file->text().data());
    place.length = static_cast<std::uint32_t>(token.size());
  };
  const auto expand = [&](std::string_view token) {
    locate(token);
    if (token == "(") copies.push_back(std::min(copies.back() * next_copies, limit::macro_tokens + 1));
    if (token == ")" && copies.size() > 1) copies.pop_back();
    if (copies.size() > limit::syntax_depth)
      fail(place, Id::limit_exceeded, "brackets are nested more than {} deep", limit::syntax_depth);
    const auto macro = macros_.find(token);
    next_copies = macro == macros_.end() ? 1 : macro->second.copies;
    expanded += (copies.back() * expanded_size(token, 0, place)) - 1;
    if (expanded > limit::macro_tokens)
      fail(place, Id::limit_exceeded, "macros expand to more than {} tokens", limit::macro_tokens);
  };

  std::vector<std::string_view> defined;
  GlslLexer lexer{file->text()};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token != "#") {
      expand(token);
      continue;
    }
    const std::vector<std::string_view> directive = lexer.directive(token);
    if (directive.size() < 3) continue;
    if (directive[1] == "define") {
      define(directive);
      defined.push_back(directive[2]);
    }
    if (!is_one_of(directive[1], "if elif line")) continue;
    Nesting nesting;
    for (const std::string_view operand : directive) {
      expand(operand);
      nesting.add(operand, place);
    }
  }
  // The file that includes this one was checked before these were known, so each counts as used once.
  std::ranges::for_each(defined, expand);
}

void check_expanded(std::string_view text, std::span<const Statement> statements, const SourceSpan& file) {
  if (text.size() > limit::source_bytes)
    fail(file, Id::limit_exceeded, "the preprocessed shader is larger than {} MiB", limit::source_bytes >> 20U);
  Nesting nesting;
  GlslLexer lexer{text};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token == "#") {
      lexer.directive(token);
    } else {
      nesting.add(token, file);
    }
  }

  struct Size {
    std::uint64_t members = 0;
    std::uint32_t depth = 0;
  };
  std::unordered_map<std::string_view, Size> structs;
  for (const Statement& statement : statements) {
    Size size;
    for (const Field& member : statement.members) {
      const Size inner = structs[member.type];
      size = {size.members + inner.members + 1, std::max(size.depth, inner.depth + 1)};
    }
    if (size.depth > limit::type_depth)
      fail(file, Id::limit_exceeded, "types are nested more than {} deep", limit::type_depth);
    if (size.members > limit::expanded_members) {
      fail(file, Id::limit_exceeded, "'{}' has more than {} members when its nested structs are written out",
           statement.aggregate, limit::expanded_members);
    }
    if (!statement.is_block) structs[statement.aggregate] = size;
  }
}

}  // namespace tenon::glsl
