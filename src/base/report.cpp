#include "base/report.hpp"

namespace tenon {

void fail(Diagnostic diagnostic) { throw Error(std::move(diagnostic)); }

void fail_formatted(const SourceSpan& source, Id id, fmt::string_view format, fmt::format_args args) {
  fail(Diagnostic{Severity::error, id, fmt::vformat(format, args), source});
}

Diagnostic with_note(Diagnostic diagnostic, std::string note) {
  if (!note.empty()) diagnostic.notes.push_back(std::move(note));
  return diagnostic;
}

Diagnostic with_severity(Diagnostic diagnostic, Severity severity) {
  diagnostic.severity = severity;
  return diagnostic;
}

std::string paint(std::string_view text, std::string_view style, Color color) {
  return color == Color::ansi ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string{text};
}

SourceSpan whole_file(std::string name) { return {std::make_shared<SourceFile>(std::move(name), "")}; }

}  // namespace tenon
