#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>

#include <tenon/base/diagnostic.hpp>

namespace tenon::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_refused = 1;
inline constexpr int exit_usage = 2;

/// Colour only on a terminal, and never where NO_COLOR is set.
[[nodiscard]] Color color_of(std::FILE* stream);

/// Writes a result to standard output. Throws if it does not all arrive.
void print(std::string_view text);

/// Writes diagnostics to standard error.
void report(std::span<const Diagnostic> diagnostics);

/// Throws if the output is one of the inputs, by any name.
void refuse_overwriting(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output);

enum class IfUnchanged : std::uint8_t { rewrite, leave };

/// Writes the file whole or not at all. The path "-" is standard output.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                IfUnchanged if_unchanged = IfUnchanged::rewrite);

}  // namespace tenon::cli
