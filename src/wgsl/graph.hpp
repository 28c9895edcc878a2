#pragma once

#include "wgsl/syntax.hpp"

namespace tenon::wgsl {

using DeclarationIndex = std::uint32_t;
inline constexpr DeclarationIndex undeclared = ~DeclarationIndex{0};

/// Which module-scope declaration refers to which. Refuses a name declared twice, and cycles.
class Graph {
 public:
  Graph(const Tokens& tokens, const Outline& outline, std::pmr::memory_resource& memory);

  [[nodiscard]] DeclarationIndex find(Symbol symbol) const noexcept { return by_symbol_[symbol]; }
  [[nodiscard]] DeclarationIndex named_by(TokenIndex name) const noexcept { return find(tokens_[name].symbol); }

  /// Every declaration, each after all that it refers to.
  [[nodiscard]] std::span<const DeclarationIndex> order() const noexcept { return order_; }

  /// Calls `visit` for `root` and all that it leads to, each after all that it refers to, without recursion.
  /// `enter` is asked about each reference, with the token that makes it, and must allow a declaration only once.
  template <class Enter, class Visit>
  void walk(DeclarationIndex root, const Enter& enter, const Visit& visit) const {
    const std::size_t floor = path_.size();
    path_.push_back({root, 0});
    while (path_.size() > floor) {
      const DeclarationIndex current = path_.back().declaration;
      const std::span references = outline_.declarations[current].references.in(outline_.references);
      std::uint32_t next = path_.back().next;
      // Most references are to the language's own words.
      while (next < references.size() && named_by(references[next]) == undeclared) ++next;
      if (next == references.size()) {
        path_.pop_back();
        visit(current);
        continue;
      }
      path_.back().next = next + 1;
      const DeclarationIndex target = named_by(references[next]);
      if (enter(target, references[next])) path_.push_back({target, 0});
    }
  }

  /// Refuses a name that is not declared, with the likeliest spelling.
  [[noreturn]] void unknown(TokenIndex name) const;

 private:
  struct Step {
    DeclarationIndex declaration;
    std::uint32_t next;
  };

  const Tokens& tokens_;
  const Outline& outline_;
  std::span<DeclarationIndex> by_symbol_;
  std::pmr::vector<DeclarationIndex> order_;
  mutable std::pmr::vector<Step> path_;
};

}  // namespace tenon::wgsl
