#pragma once

#include "wgsl/syntax.hpp"

namespace tenon::wgsl {

/// The grammar of expressions, types and attributes, and the scopes that decide what a name in them refers to.
class ExpressionParser {
 public:
  ExpressionParser(const Tokens& tokens, Outline& outline, std::pmr::memory_resource& memory);

  [[nodiscard]] Tok peek(TokenIndex ahead = 0) const noexcept { return tokens_[at_ + ahead].kind; }
  [[nodiscard]] TokenIndex here() const noexcept { return at_; }
  [[nodiscard]] const Tokens& tokens() const noexcept { return tokens_; }
  TokenIndex advance() noexcept { return at_++; }

  bool accept(Tok kind) noexcept {
    if (peek() != kind) return false;
    ++at_;
    return true;
  }

  TokenIndex expect(Tok kind, const char* what) {
    if (peek() != kind) unexpected(what);
    return at_++;
  }

  [[noreturn]] void unexpected(const char* what) const;

  /// Each returns the index of its first token.
  TokenIndex expression();
  TokenIndex type();
  TokenIndex new_name();
  TokenIndex unary();
  void template_list();
  Run attributes() { return peek() == Tok::at ? attribute_list() : Run{}; }
  void diagnostic_control();

  /// Counts nesting for as long as it lives, and refuses more than the limit.
  class Nesting {
   public:
    explicit Nesting(ExpressionParser& parser);
    ~Nesting() { --parser_.depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    ExpressionParser& parser_;
  };

  /// What a local name stands for, where that can be a texture.
  struct Origin {
    enum class Kind : std::uint32_t { module, parameter, alias, value } kind = Kind::module;
    std::uint32_t index = 0;
  };

  [[nodiscard]] Origin origin_of(TokenIndex name) const noexcept;
  void declare_local(TokenIndex name, Origin origin);
  [[nodiscard]] std::size_t open_scope() const noexcept { return hidden_.size(); }
  void close_scope(std::size_t mark) noexcept;
  /// References that follow belong to the next declaration.
  void next_declaration() noexcept { ++declaration_; }

 private:
  struct SymbolState {
    Origin origin{};
    std::uint32_t referenced_by = 0;
  };
  struct Hidden {
    Symbol symbol;
    Origin origin;
  };

  Run attribute_list();
  void attribute_arguments(Attribute attribute, TokenIndex name);
  void reference(TokenIndex name);
  void primary();
  void arguments(TokenIndex callee);
  void arithmetic_tail();
  void relational_tail();
  [[nodiscard]] bool peek_in(Tok first, Tok last) const noexcept { return peek() >= first && peek() <= last; }

  const Tokens& tokens_;
  Outline& outline_;
  TokenIndex at_ = 0;
  std::uint32_t depth_ = 0;
  std::uint32_t declaration_ = 1;
  std::span<SymbolState> symbols_;
  std::pmr::vector<Hidden> hidden_;
};

}  // namespace tenon::wgsl
