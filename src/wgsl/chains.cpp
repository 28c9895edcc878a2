#include "wgsl/chains.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "wgsl/graph.hpp"

namespace tenon::wgsl {
namespace {

/// An array of constants that are arrays can double at each step, and states no type that could be measured.
void require_small_constants(const Tokens& tokens, std::pmr::memory_resource& memory) {
  const Outline outline = parse(tokens, memory);
  const Graph graph{tokens, outline, memory};
  std::vector<std::uint64_t> elements(outline.declarations.size());
  for (const DeclarationIndex index : graph.order()) {
    const Declaration& declaration = outline.declarations[index];
    if (declaration.kind != DeclarationKind::constant) continue;
    std::uint64_t sum = 0;
    std::uint64_t largest = 1;
    bool makes_array = false;
    for (TokenIndex at = declaration.initializer; tokens[at].kind != Tok::semicolon; ++at) {
      if (tokens[at].kind != Tok::name || tokens[at + 1].kind == Tok::left_bracket) continue;
      makes_array |= tokens.word(at).meaning == Meaning::array;
      const DeclarationIndex named = graph.named_by(at);
      if (named == undeclared) continue;
      sum += elements[named];
      largest = std::max(largest, elements[named]);
    }
    elements[index] = makes_array ? std::max(sum, largest) : largest;
    if (elements[index] > limit::expanded_members) {
      tokens.fail(declaration.name, Id::limit_exceeded,
                  "a driver cannot compile a constant made of more than {} others", limit::expanded_members);
    }
  }
}

}  // namespace

void require_short_chains(const std::shared_ptr<const SourceFile>& file) {
  struct Bracket {
    std::uint32_t start = 0;    ///< The chain's length where it opens.
    std::uint32_t longest = 0;  ///< Among the items in it that have ended.
  };
  std::pmr::monotonic_buffer_resource memory;
  const Tokens tokens{file, memory};
  require_small_constants(tokens, memory);
  std::vector<Bracket> open(1);
  std::uint32_t length = 0;
  for (TokenIndex i = 0; tokens[i].kind != Tok::end; ++i) {
    if (tokens.text(i) == "->") continue;
    const auto is_any = [&](std::string_view marks) {
      return tokens[i].kind != Tok::floating && marks.find(tokens.text(i).front()) != std::string_view::npos;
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

}  // namespace tenon::wgsl
