#include <tenon/base/diagnostic.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon {
namespace {

/// The source line with the span underlined. A minified shader shows only the part near the span.
std::string excerpt(const SourceSpan& source, std::uint32_t line, std::string_view style, Color color) {
  constexpr std::size_t reach = 100;
  const std::string_view text = source.file->text();
  const std::size_t offset = std::min<std::size_t>(source.offset, text.size());
  std::string_view before = text.substr(offset - std::min(offset, reach), std::min(offset, reach));
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  std::string_view after = text.substr(offset, reach);
  after = after.substr(0, after.find_first_of("\r\n"));
  const std::string lead = printable(before);
  const std::size_t width = std::max<std::size_t>(1, count_code_points(after.substr(0, source.length)));
  return fmt::format("{:>5} | {}{}\n      | {}{}\n", line, lead, printable(after),
                     std::string(count_code_points(lead), ' '),
                     paint(fmt::format("{:~<{}}", "^", width), style, color));
}

}  // namespace

std::string to_string(Id id) {
  static constexpr std::array names{
#define TENON_ID(name) #name,
#include <tenon/base/diagnostic_ids.inc>
#undef TENON_ID
  };
  std::string name = names.at(static_cast<std::size_t>(id));
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string_view to_string(Severity severity) {
  return std::array{"note", "warning", "error"}.at(static_cast<std::size_t>(severity));
}

std::string to_string(const Diagnostic& diagnostic, Color color) {
  const std::string_view style = std::array{"1;36", "1;33", "1;31"}.at(static_cast<std::size_t>(diagnostic.severity));
  const SourceSpan& source = diagnostic.source;
  std::string place;
  std::string quoted;
  if (source.has_position()) {
    const auto [line, column] = source.file->position(source.offset);
    place = fmt::format("{}:{}:{}: ", source.file->name(), line, column);
    quoted = excerpt(source, line, style, color);
  } else if (source.file) {
    place = source.file->name() + ": ";
  }
  const std::string label = fmt::format("{}[{}]:", to_string(diagnostic.severity), to_string(diagnostic.id));
  std::string result = fmt::format("{}{} {}\n{}", paint(printable(place), "1", color), paint(label, style, color),
                                   printable(diagnostic.message), quoted);
  for (const std::string& note : diagnostic.notes) {
    result += fmt::format("  {} {}\n", paint("note:", "1;36", color), printable(note));
  }
  return result;
}

std::string to_string(std::span<const Diagnostic> diagnostics, Color color) {
  std::string result;
  for (const Diagnostic& diagnostic : diagnostics) result += to_string(diagnostic, color);
  return result;
}

bool has_errors(std::span<const Diagnostic> diagnostics) noexcept {
  return std::ranges::contains(diagnostics, Severity::error, &Diagnostic::severity);
}

Error::Error(Diagnostic diagnostic) : Error(Diagnostics{std::move(diagnostic)}) {}

Error::Error(Diagnostics diagnostics) : diagnostics_(std::move(diagnostics)), text_(to_string(diagnostics_)) {
  if (!text_.empty()) text_.pop_back();
}

bool Error::has(Id id) const noexcept { return std::ranges::contains(diagnostics_, id, &Diagnostic::id); }

void throw_if_errors(const Diagnostics& diagnostics) {
  if (has_errors(diagnostics)) throw Error(diagnostics);
}

}  // namespace tenon
