#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace tenon {
namespace {

/// Edits between two names, where swapping neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

struct Lookalike {
  char32_t value;
  std::string_view name;
  std::string_view meant;
};

constexpr std::array<Lookalike, 14> lookalikes{{
    {0x00A0, "a no-break space", "a plain space"},
    {0x00D7, "a multiplication sign", "'*'"},
    {0x200B, "a zero-width space", "nothing"},
    {0x2013, "an en dash", "a minus sign '-'"},
    {0x2014, "an em dash", "a minus sign '-'"},
    {0x2018, "a curly quote", "a straight quote"},
    {0x2019, "a curly quote", "a straight quote"},
    {0x201C, "a curly quote", "a straight quote"},
    {0x201D, "a curly quote", "a straight quote"},
    {0x2212, "a Unicode minus sign", "'-'"},
    {0x3000, "an ideographic space", "a plain space"},
    {0xFEFF, "a byte order mark", "nothing"},
    {0xFF0C, "a full-width comma", "','"},
    {0xFF1B, "a full-width semicolon", "';'"},
}};

}  // namespace

std::optional<CodePoint> decode_utf8(std::string_view text) noexcept {
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::uint32_t>(std::countl_one(lead));
  if (bytes == 0) return CodePoint{lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t value = lead & (0x7FU >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    if (!is_continuation_byte(c)) return std::nullopt;
    value = (value << 6U) | (static_cast<unsigned char>(c) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  if (value < least[bytes - 2] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return std::nullopt;
  return CodePoint{value, bytes};
}

std::size_t count_code_points(std::string_view text) noexcept {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation_byte));
}

std::string describe_stray_character(std::string_view text) {
  const auto point = decode_utf8(text);
  if (!point) {
    return fmt::format("the byte 0x{:02X}, which is not UTF-8; save the file as UTF-8",
                       static_cast<unsigned char>(text[0]));
  }
  const auto number = static_cast<std::uint32_t>(point->value);
  for (const Lookalike& known : lookalikes) {
    if (known.value == point->value)
      return fmt::format("{} (U+{:04X}); type {} instead", known.name, number, known.meant);
  }
  return fmt::format("the character '{}' (U+{:04X})", printable(text.substr(0, point->bytes)), number);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto point = decode_utf8(text);
    const std::size_t bytes = point ? point->bytes : 1;
    if (text[0] == '\t') {
      result += ' ';
    } else if (!point || (point->value < 0x20 && text[0] != '\n') || (point->value >= 0x7F && point->value < 0xA0)) {
      result += '?';
    } else {
      result += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return result;
}

std::string valid_utf8(std::string_view text) {
  std::string result{text};
  for (std::size_t i = 0; i < text.size();) {
    const auto point = decode_utf8(text.substr(i));
    if (!point || point->value == 0) result[i] = '?';
    i += point ? point->bytes : 1;
  }
  return result;
}

std::string lower_case(std::string_view text) {
  std::string result{text};
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::vector<std::string_view> split_words(std::string_view spaced) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < spaced.size(); start += words.back().size() + 1) {
    words.push_back(spaced.substr(start, spaced.find(' ', start) - start));
  }
  return words;
}

bool is_one_of(std::string_view word, std::string_view spaced) noexcept {
  for (std::size_t at = spaced.find(word); !word.empty() && at != std::string_view::npos;
       at = spaced.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || spaced[at - 1] == ' ') && (end == spaced.size() || spaced[end] == ' ')) return true;
  }
  return false;
}

std::optional<std::string> closest(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t longest = 128;  // The distance is quadratic in the length.
  if (name.size() > longest) return std::nullopt;
  const std::string wanted = lower_case(name);
  std::optional<std::string> best;
  std::size_t bound = ((name.size() + 1) / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= name.size() + bound || name.size() >= candidate.size() + bound) continue;
    if (const std::size_t distance = edit_distance(wanted, lower_case(candidate)); distance < bound) {
      bound = distance;
      best = candidate;
    }
  }
  return best;
}

std::string suggest(std::string_view name, std::span<const std::string> candidates) {
  if (const auto best = closest(name, candidates)) return fmt::format("did you mean '{}'?", *best);
  if (candidates.empty()) return {};
  const std::size_t shown = std::min<std::size_t>(candidates.size(), 20);
  return fmt::format("choose from: {}{}", join(candidates.first(shown)), shown < candidates.size() ? ", ..." : "");
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") plain += text[i];
  }
  return plain;
}

}  // namespace tenon
