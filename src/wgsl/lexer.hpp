#pragma once

#include <memory>

#include "base/file.hpp"
#include "base/report.hpp"
#include "wgsl/words.hpp"

namespace tenon::wgsl {

using TokenIndex = std::uint32_t;
inline constexpr TokenIndex no_token = ~TokenIndex{0};

struct Token {
  std::uint32_t offset;
  std::uint32_t length;
  Symbol symbol;  ///< For a word. For an opening bracket or template list, the index of the token that closes it.
  Tok kind;
};

/// A shader as tokens, with template lists already told from comparisons and shifts. The last token is `end`.
class Tokens {
 public:
  Tokens(std::shared_ptr<const SourceFile> file, std::pmr::memory_resource& memory);

  [[nodiscard]] const Token& operator[](TokenIndex index) const noexcept { return list_[index]; }
  [[nodiscard]] const Word& word(TokenIndex index) const noexcept { return symbols_.word(list_[index].symbol); }
  [[nodiscard]] const Word& word_of(Symbol symbol) const noexcept { return symbols_.word(symbol); }
  [[nodiscard]] std::size_t size() const noexcept { return list_.size(); }

  [[nodiscard]] std::string_view text(TokenIndex index) const noexcept {
    return {file_->text().data() + list_[index].offset, list_[index].length};
  }
  [[nodiscard]] SourceSpan span(TokenIndex index) const {
    SourceSpan here{file_, list_[index].offset, list_[index].length};
    if (!file_->origins().empty()) here = as_written(std::move(here));
    return here;
  }

  /// A table with an entry for each symbol. A `pmr::vector` would fill it several times more slowly.
  template <class T>
  [[nodiscard]] std::span<T> per_symbol(std::pmr::memory_resource& memory, const T& initial) const {
    T* const first = std::pmr::polymorphic_allocator<T>{&memory}.allocate(symbols_.size());
    return {first, std::uninitialized_fill_n(first, symbols_.size(), initial)};
  }

  template <class... Args>
  [[noreturn]] void fail(TokenIndex at, Id id, fmt::format_string<const Args&...> format, const Args&... args) const {
    tenon::fail(span(at), id, format, args...);
  }

 private:
  std::shared_ptr<const SourceFile> file_;
  SymbolTable symbols_;
  std::pmr::vector<Token> list_;
};

}  // namespace tenon::wgsl
