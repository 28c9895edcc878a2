#include "preprocess/bounds.hpp"

#include <algorithm>
#include <utility>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "preprocess/sources.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::preprocess {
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

void TextBounds::define(Tokens directive) {
  const std::string_view name = directive[2];
  const Tokens rest = directive.subspan(3);
  const bool has_parameters = !rest.empty() && rest[0] == "(" && rest[0].data() == &name.back() + 1;
  const auto body = has_parameters ? std::ranges::find(rest, ")") : rest.begin();
  Macro macro{{}, {body, rest.end()}};
  std::copy_if(rest.begin(), body, std::back_inserter(macro.parameters),
               [](std::string_view token) { return is_word_character(token[0]); });
  macros_[name] = std::move(macro);
  costs_ = decltype(costs_){};
}

TextBounds::Cost TextBounds::cost_of(std::string_view name) {
  const auto macro = macros_.find(name);
  if (macro == macros_.end()) return {};
  // The first value also stands for a macro inside its own expansion, where it is not expanded again.
  const auto [known, is_new] = costs_.try_emplace(name);
  if (!is_new) return known->second;
  if (++depth_ > limit::syntax_depth)
    fail(place_, Id::limit_exceeded, "macros are nested more than {} deep", limit::syntax_depth);
  Cost cost = measure(macro->second.body, macro->second.parameters);
  cost.growth += macro->second.body.size();
  --depth_;
  return costs_[name] = cost;
}

TextBounds::Cost TextBounds::measure(Tokens tokens, Tokens parameters) {
  const auto capped = [](std::uint64_t count) { return std::min(count, limit::macro_tokens + 1); };
  std::unordered_map<std::string_view, std::uint64_t> uses;
  for (const std::string_view parameter : parameters) uses[parameter] = 0;
  std::vector<std::uint64_t> repeats{1};  // For each open parenthesis, how often macros repeat what is inside it.
  Cost total;
  Cost last;
  for (const std::string_view token : tokens) {
    if (token == "(") repeats.push_back(capped(repeats.back() * last.copies));
    if (token == ")" && repeats.size() > 1) repeats.pop_back();
    if (repeats.size() > limit::syntax_depth)
      fail(place_, Id::limit_exceeded, "brackets are nested more than {} deep", limit::syntax_depth);
    const auto parameter = uses.find(token);
    last = parameter == uses.end() ? cost_of(token) : Cost{};
    if (parameter != uses.end()) total.copies = std::max(total.copies, capped(parameter->second += repeats.back()));
    total.growth = capped(total.growth + (repeats.back() * (last.growth + 1)) - 1);
  }
  return total;
}

void TextBounds::charge(Tokens tokens) {
  if (tokens.empty()) return;
  place_ = span_of(place_.file, tokens[0]);
  growth_ += measure(tokens, {}).growth;
  if (growth_ > limit::macro_tokens)
    fail(place_, Id::limit_exceeded, "macros expand to more than {} tokens", limit::macro_tokens);
}

void TextBounds::check_source(const std::shared_ptr<const SourceFile>& file) {
  if (macros_.empty() && !file->text().contains('#')) return;
  place_ = {file};
  std::vector<std::string_view> run;
  std::vector<std::string_view> defined;
  GlslLexer lexer{file->text()};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token != "#") {
      run.push_back(token);
      continue;
    }
    charge(std::exchange(run, {}));
    const std::vector<std::string_view> directive = lexer.directive(token);
    if (directive.size() < 3) continue;
    if (directive[1] == "define") {
      define(directive);
      defined.push_back(directive[2]);
    } else if (is_one_of(directive[1], "if elif line")) {
      charge(directive);
      Nesting nesting;
      for (const std::string_view operand : directive) nesting.add(operand, place_);
    }
  }
  charge(run);
  // The file that includes this one was checked before these were known, so each counts as used once.
  charge(defined);
}

void check_expanded(std::string_view text, const SourceSpan& file) {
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
}

}  // namespace tenon::preprocess
