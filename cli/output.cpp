#include "output.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

#include "base/file.hpp"
#include "base/report.hpp"

namespace tenon::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::error_code write_in_place(const fs::path& path, std::string_view bytes, std::ios::openmode mode = {}) {
  errno = 0;
  std::ofstream file{path, std::ios::binary | mode};
  if (!file) return last_error();
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  return file ? std::error_code{} : last_error();
}

/// Writes beside the file and renames. Follows a link, and keeps the permissions of the file that it replaces.
std::error_code replace(const fs::path& path, const fs::file_status& old, std::string_view bytes) {
  std::error_code fault;
  const fs::path target = fs::weakly_canonical(path, fault);
  // Renaming would get past a read-only file.
  if (!fault && fs::exists(old)) fault = write_in_place(target, "", std::ios::app);
  if (fault) return fault;
  std::random_device random;
  const fs::path draft = target.parent_path() / fmt::format(".tenon-{:08x}{:08x}", random(), random());
  fault = write_in_place(draft, bytes);
  std::error_code ignored;
  if (!fault && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!fault) fs::rename(draft, target, fault);
  if (fault) fs::remove(draft, ignored);
  return fault;
}

bool holds(const fs::path& path, std::string_view bytes) {
  std::error_code unsized;
  return fs::file_size(path, unsized) == bytes.size() && read_file(path, bytes.size()) == bytes;
}

}  // namespace

Color color_of(std::FILE* stream) {
#ifdef _WIN32
  const bool terminal = _isatty(_fileno(stream)) != 0;
#else
  const bool terminal = isatty(fileno(stream)) != 0;
#endif
  return terminal && environment("NO_COLOR").empty() && environment("TERM") != "dumb" ? Color::ansi : Color::off;
}

void print(std::string_view text) {
  if (text.empty()) return;
#ifdef _WIN32
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    fail(Id::file_unwritable, "cannot write to standard output: {}", last_error().message());
}

void report(std::span<const Diagnostic> diagnostics) {
  std::fputs(to_string(diagnostics, color_of(stderr)).c_str(), stderr);
}

void refuse_overwriting(std::span<const fs::path> inputs, const fs::path& output) {
  for (const fs::path& input : inputs) {
    std::error_code absent;
    if (fs::equivalent(input, output, absent))
      fail(Id::file_unwritable, "'{}' is an input; give the output another name", path_text(output));
  }
}

void write_file(const fs::path& path, std::string_view bytes, IfUnchanged if_unchanged) {
  if (path == "-") return print(bytes);
  if (if_unchanged == IfUnchanged::leave && holds(path, bytes)) return;
  std::error_code absent;
  const fs::file_status old = fs::status(path, absent);
  const bool is_device = fs::exists(old) && !fs::is_regular_file(old);
  if (const std::error_code fault = is_device ? write_in_place(path, bytes) : replace(path, old, bytes))
    fail(Id::file_unwritable, "cannot write '{}': {}", path_text(path), fault.message());
}

}  // namespace tenon::cli
