#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include <tenon/base/diagnostic.hpp>

namespace tenon {

template <class... Args>
[[nodiscard]] Diagnostic error(const SourceSpan& source, Id id, fmt::format_string<Args...> format, Args&&... args) {
  return {Severity::error, id, fmt::format(format, std::forward<Args>(args)...), source};
}

template <class... Args>
[[nodiscard]] Diagnostic error(Id id, fmt::format_string<Args...> format, Args&&... args) {
  return error({}, id, format, std::forward<Args>(args)...);
}

[[noreturn]] void fail(Diagnostic diagnostic);
[[noreturn]] void fail_formatted(const SourceSpan& source, Id id, fmt::string_view format, fmt::format_args args);

template <class... Args>
[[noreturn]] void fail(const SourceSpan& source, Id id, fmt::format_string<const Args&...> format,
                       const Args&... args) {
  // Debian's fmt 9 has only the conversion, which fmt 12 deprecates.
#if FMT_VERSION >= 100000
  const fmt::string_view text = format.get();
#else
  const fmt::string_view text = format;
#endif
  fail_formatted(source, id, text, fmt::make_format_args(args...));
}

template <class... Args>
[[noreturn]] void fail(Id id, fmt::format_string<const Args&...> format, const Args&... args) {
  fail(SourceSpan{}, id, format, args...);
}

/// For the end of a switch that names every enumerator.
[[noreturn]] inline void fail_enumerator(std::string_view type) {
  fail(Id::invalid_argument, "a {} is none of its enumerators", type);
}

/// An empty note is left out.
[[nodiscard]] Diagnostic with_note(Diagnostic diagnostic, std::string note);
[[nodiscard]] Diagnostic with_severity(Diagnostic diagnostic, Severity severity);

/// `style` is an ANSI code, such as "1;31".
[[nodiscard]] std::string paint(std::string_view text, std::string_view style, Color color);

/// A span that names a file and no place in it.
[[nodiscard]] SourceSpan whole_file(std::string name);

}  // namespace tenon
