#include "wgsl/driver_limits.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

namespace tenon::wgsl {
namespace {

/// How many other values the declaration of `name` is made of. `elements` has that for each name so far.
std::uint64_t count_elements(const Tokens& tokens, TokenIndex name, std::span<const std::uint64_t> elements) {
  std::uint64_t sum = 0;
  std::uint64_t largest = 1;
  bool makes_array = false;
  for (TokenIndex at = name + 1; tokens[at].kind != Tok::semicolon && tokens[at].kind != Tok::left_brace; ++at) {
    if (tokens[at].kind != Tok::name) continue;
    const Token& next = tokens[at + 1];
    if (tokens.word(at).meaning == Meaning::array && next.kind == Tok::left_paren) {
      makes_array = true;
    } else if (next.kind == Tok::left_paren || next.kind == Tok::left_bracket) {
      at = next.symbol;  // A call's result and an element do not hold what they came from.
    } else {
      sum += elements[tokens[at].symbol];
      largest = std::max(largest, elements[tokens[at].symbol]);
    }
  }
  if (makes_array && sum > limit::expanded_members) {
    tokens.fail(name, Id::limit_exceeded, "a driver cannot compile an array made of more than {} other values",
                limit::expanded_members);
  }
  return makes_array ? std::max(sum, largest) : largest;
}

/// False if every declaration has too few tokens for a long chain, as in most shaders.
bool has_long_declaration(const Module& shader) {
  TokenIndex start = 0;
  for (const Declaration& declaration : shader.outline.declarations) {
    if (declaration.name - start > limit::expression_operators) return true;
    start = declaration.name;
  }
  return shader.tokens.size() - start > limit::expression_operators;
}

bool makes_inferred_array(const Tokens& tokens) {
  for (TokenIndex at = 0; tokens[at].kind != Tok::end; ++at) {
    if (tokens[at].kind == Tok::name && tokens[at + 1].kind == Tok::left_paren &&
        tokens.word(at).meaning == Meaning::array)
      return true;
  }
  return false;
}

}  // namespace

void require_short_chains(const Module& shader) {
  if (!has_long_declaration(shader)) return;
  const Tokens& tokens = shader.tokens;
  struct Bracket {
    std::uint32_t start = 0;    ///< The chain's length where it opens.
    std::uint32_t longest = 0;  ///< Among the items in it that have ended.
  };
  std::vector<Bracket> open(1);
  std::uint32_t length = 0;
  for (TokenIndex i = 0; tokens[i].kind != Tok::end; ++i) {
    if (tokens.text(i) == "->") continue;
    const auto is_any = [&](std::string_view marks) {
      return tokens[i].kind != Tok::floating && marks.contains(tokens.text(i).front());
    };
    if (is_any("([{")) {
      open.push_back({length, length});
    } else if (is_any(")]}") && open.size() > 1) {
      length = is_any("}") ? open.back().start : std::max(length, open.back().longest);
      open.pop_back();
      if (is_any("}") && tokens[i + 1].kind != Tok::else_) length = open.back().start;
    } else if (is_any(",;")) {
      open.back().longest = std::max(open.back().longest, length);
      length = open.back().start;
    } else if ((is_any("+-*/%&|^<>!~.") || tokens[i].kind == Tok::else_) && ++length > limit::expression_operators) {
      tokens.fail(i, Id::limit_exceeded,
                  "a driver cannot compile a chain of more than {} operators or 'else' branches; split it",
                  limit::expression_operators);
    }
  }
}

void require_small_values(const Module& shader, std::pmr::memory_resource& memory) {
  const Tokens& tokens = shader.tokens;
  if (!makes_inferred_array(tokens)) return;
  const std::span elements = tokens.per_symbol<std::uint64_t>(memory, 0);
  for (const DeclarationIndex index : shader.graph.order()) {
    const Declaration& declaration = shader.outline.declarations[index];
    if (declaration.kind == DeclarationKind::constant)
      elements[tokens[declaration.name].symbol] = count_elements(tokens, declaration.name, elements);
  }
  std::vector<std::pair<Symbol, std::uint64_t>> hidden;  // By the locals of the current function.
  std::size_t depth = 0;
  for (TokenIndex at = 0; tokens[at].kind != Tok::end; ++at) {
    const Tok kind = tokens[at].kind;
    if (kind == Tok::left_brace) ++depth;
    if (kind == Tok::right_brace && --depth == 0) {
      for (; !hidden.empty(); hidden.pop_back()) elements[hidden.back().first] = hidden.back().second;
    }
    if (depth == 0 || (kind != Tok::const_ && kind != Tok::let && kind != Tok::var)) continue;
    const TokenIndex name = (tokens[at + 1].kind == Tok::template_start ? tokens[at + 1].symbol : at) + 1;
    const Symbol symbol = tokens[name].symbol;
    hidden.emplace_back(symbol, std::exchange(elements[symbol], count_elements(tokens, name, elements)));
  }
}

}  // namespace tenon::wgsl
