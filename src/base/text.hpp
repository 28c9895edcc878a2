#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

[[nodiscard]] constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_word_character(char c) noexcept {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
[[nodiscard]] constexpr bool is_continuation_byte(char c) noexcept {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

/// From the start of one part of a text to the end of a later part.
[[nodiscard]] constexpr std::string_view spanning(std::string_view first, std::string_view last) noexcept {
  return {std::to_address(first.begin()), std::to_address(last.end())};
}

struct CodePoint {
  char32_t value;
  std::uint32_t bytes;
};

/// The first code point, or nothing if the text does not start with valid UTF-8.
[[nodiscard]] std::optional<CodePoint> decode_utf8(std::string_view text) noexcept;
[[nodiscard]] std::size_t count_code_points(std::string_view text) noexcept;

/// Says what a character that is out of place is, and what was probably meant.
[[nodiscard]] std::string describe_stray_character(std::string_view text);

/// Replaces control characters and invalid bytes, so that a terminal shows the text and obeys none of it.
[[nodiscard]] std::string printable(std::string_view text);
/// Replaces only the bytes that are not UTF-8, and null characters.
[[nodiscard]] std::string valid_utf8(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

[[nodiscard]] std::vector<std::string_view> split_words(std::string_view spaced);
/// True if `word` is one of the words, which single spaces separate.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view spaced) noexcept;

/// The candidate that `name` is most likely a misspelling of.
[[nodiscard]] std::optional<std::string> closest(std::string_view name, std::span<const std::string> candidates);

/// A note for an unknown name: "did you mean", or else what there is to choose from.
[[nodiscard]] std::string suggest(std::string_view name, std::span<const std::string> candidates);

template <class Range>
[[nodiscard]] std::vector<std::string> names_of(const Range& items) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// The first item with that name, or null.
template <class Range>
[[nodiscard]] auto find_named(Range& items, std::string_view name) -> decltype(&*std::begin(items)) {
  for (auto& item : items) {
    if (item.name == name) return &item;
  }
  return nullptr;
}

/// With LF for each CRLF.
[[nodiscard]] std::string with_plain_line_ends(std::string_view text);

}  // namespace tenon
