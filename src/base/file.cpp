#include "base/file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/report.hpp"

namespace tenon {
namespace {

void check_size(const std::string& name, std::uint64_t size, std::uint64_t most_bytes) {
  if (size > most_bytes)
    fail(whole_file(name), Id::limit_exceeded, "the file is larger than the limit of {} MiB", most_bytes >> 20U);
}

}  // namespace

std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

std::filesystem::path path_from_text(std::string_view utf8) { return std::u8string{utf8.begin(), utf8.end()}; }

std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  const std::string name = path_text(path);
  std::string bytes;
  std::error_code unsized;  // A pipe has no size, and is read all the same.
  if (const auto size = std::filesystem::file_size(path, unsized); !unsized) {
    check_size(name, size, most_bytes);
    bytes.reserve(size);
  }
  // libc++ would read a folder as an empty file.
  if (std::filesystem::is_directory(path, unsized))
    fail(Id::file_unreadable, "cannot read '{}': it is a directory", name);
  std::ifstream file{path, std::ios::binary};
  std::array<char, 16384> chunk{};
  while (file.read(chunk.data(), chunk.size()) || file.gcount() > 0) {
    bytes.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
    check_size(name, bytes.size(), most_bytes);
  }
  if (!file.eof()) fail(Id::file_unreadable, "cannot read '{}': {}", name, std::generic_category().message(errno));
  return bytes;
}

std::shared_ptr<const SourceFile> make_source(std::string name, std::string text, std::uint64_t most_bytes) {
  check_size(name, text.size(), most_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      std::string_view{text}.substr(0, 2).contains('\0')) {
    fail(whole_file(name), Id::text_encoding, "the file is UTF-16, UTF-32 or not text; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return std::make_shared<SourceFile>(std::move(name), std::move(text));
}

SourceSpan as_written(SourceSpan span) {
  const std::vector<SourceOrigin>& origins = span.file->origins();
  const auto next = std::ranges::upper_bound(origins, span.offset, {}, &SourceOrigin::start);
  if (next == origins.begin()) return span;
  const auto& [start, from] = *std::prev(next);
  // A name that was replaced may have had another length.
  const std::uint32_t inside = std::min(span.offset - start, from.length - 1);
  return {from.file, from.offset + inside, std::min(span.length, from.length - inside)};
}

}  // namespace tenon
