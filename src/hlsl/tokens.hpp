#pragma once

#include <tenon/base/math_types.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "preprocess/sources.hpp"

namespace tenon::hlsl {

/// A token's number. The first is 1, so that 0 can mean none.
using Place = std::uint32_t;

/// Expanded HLSL as words, numbers, strings and single characters. Refuses brackets that do not match.
class Tokens {
 public:
  Tokens(std::shared_ptr<const SourceFile> expanded, const preprocess::Sources& sources);

  /// Empty at 0, and from the end on.
  [[nodiscard]] std::string_view operator[](Place place) const noexcept { return at(place).text; }
  [[nodiscard]] Place end() const noexcept { return static_cast<Place>(list_.size() - 1); }
  /// The next token that is not inside brackets which this one opens.
  [[nodiscard]] Place after(Place place) const noexcept { return at(place).after; }
  [[nodiscard]] bool is_word(Place place) const noexcept {
    const std::string_view text = at(place).text;
    return !text.empty() && is_word_character(text[0]) && !is_digit(text[0]);
  }
  /// True if the characters from here on are these, with no space between.
  [[nodiscard]] bool spells(Place place, std::string_view symbols) const noexcept;
  /// What `#pragma pack_matrix` has said by here.
  [[nodiscard]] std::optional<MatrixOrder> order_at(Place place) const;
  /// In the file where it was written.
  [[nodiscard]] SourceSpan span(Place place) const;

  template <class... Args>
  [[noreturn]] void fail(Place place, Id id, fmt::format_string<const Args&...> format, const Args&... args) const {
    tenon::fail(span(place), id, format, args...);
  }
  [[noreturn]] void expected(Place place, std::string_view what) const;

 private:
  struct Token {
    std::string_view text;
    Place after;
  };

  /// From `place` on, a line of the expanded text is that of `file`, less `shift`.
  struct LineMark {
    Place place;
    std::size_t file;
    std::int64_t shift;
  };

  [[nodiscard]] const Token& at(Place place) const noexcept { return list_[std::min(place, end())]; }
  [[nodiscard]] std::int64_t line_of(std::string_view token) const;
  void take_directive(std::span<const std::string_view> words);
  void match_brackets();

  std::shared_ptr<const SourceFile> expanded_;
  const preprocess::Sources& sources_;
  std::vector<Token> list_{{{}, 1}};
  std::vector<LineMark> lines_{{0, 0, 0}};
  std::vector<std::pair<Place, std::optional<MatrixOrder>>> orders_{{0, std::nullopt}};
};

}  // namespace tenon::hlsl
