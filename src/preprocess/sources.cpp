#include "preprocess/sources.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/file.hpp"
#include "base/text.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::preprocess {

namespace {

namespace fs = std::filesystem;

/// The file that Windows would open.
fs::path as_on_windows(fs::path folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  for (const fs::path& part : path_from_text(name)) {
    std::error_code absent;
    fs::path found = folder / part;
    const std::string wanted = lower_case(path_text(part));
    if (!fs::exists(found, absent)) {
      for (const fs::directory_entry& entry : fs::directory_iterator{folder.empty() ? "." : folder, absent}) {
        if (lower_case(path_text(entry.path().filename())) == wanted) found = folder / entry.path().filename();
      }
    }
    folder = found;
  }
  return folder;
}

}  // namespace

SourceSpan span_of(const std::shared_ptr<const SourceFile>& file, std::string_view token) {
  return {file, static_cast<std::uint32_t>(token.data() - file->text().data()),
          static_cast<std::uint32_t>(token.size())};
}

Sources::Sources(std::string name, std::string text, std::vector<std::filesystem::path> include_directories)
    : directories_(std::move(include_directories)) {
  add(std::move(name), std::move(text));
}

void Sources::add(std::string name, std::string text) {
  files_.push_back(make_source(std::move(name), std::move(text), limit::source_bytes));
  bounds_.check_source(files_.back());
}

std::vector<std::filesystem::path> Sources::included() const {
  std::vector<std::filesystem::path> paths;
  for (std::size_t i = 1; i < files_.size(); ++i) paths.push_back(path_from_text(files_[i]->name()));
  return paths;
}

std::optional<std::size_t> Sources::include(std::string_view header, std::size_t includer) {
  std::vector directories{path_from_text((*this)[includer].name()).parent_path()};
  directories.append_range(directories_);
  const std::size_t exact = directories.size();
  directories.push_back(path_from_text((*this)[0].name()).parent_path());
  for (std::size_t i = 0; i < exact + directories.size(); ++i) {
    const fs::path path = i < exact ? directories[i] / path_from_text(header)
                                    : as_on_windows(directories[i - exact], std::string{header});
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) continue;
    const auto [known, is_new] = index_of_.try_emplace(fs::canonical(path, absent), files_.size());
    if (is_new) add(path_text(path), read_file(path, limit::source_bytes));
    return known->second;
  }
  return std::nullopt;
}

SourceSpan Sources::find(std::size_t file, std::size_t line, std::string_view token) const {
  if (file >= files_.size() || line == 0) return whole();
  constexpr std::size_t searched = 4096;
  std::string_view text = files_[file]->text();
  std::vector<std::size_t>& starts = line_starts_.try_emplace(file, 1).first->second;
  while (starts.size() < line && starts.back() < text.size())
    starts.push_back(std::min(text.find('\n', starts.back()), text.size() - 1) + 1);
  text = text.substr(starts[std::min(line, starts.size()) - 1], searched);
  GlslLexer lexer{text.substr(0, text.find('\n'))};
  const std::string_view first = lexer.next();
  if (first.empty()) return {files_[file]};
  for (std::string_view candidate = first; !candidate.empty(); candidate = lexer.next()) {
    if (candidate == token || static_cast<unsigned char>(candidate[0]) >= 0x80) return span_of(files_[file], candidate);
  }
  return span_of(files_[file], first);
}

}  // namespace tenon::preprocess
