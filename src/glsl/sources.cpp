#include "glsl/sources.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/file.hpp"
#include "base/text.hpp"
#include "glsl/statements.hpp"

namespace tenon::glsl {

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
  directories.insert(directories.end(), directories_.begin(), directories_.end());
  for (const std::filesystem::path& directory : directories) {
    const std::filesystem::path path = directory / path_from_text(header);
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent)) continue;
    const auto [known, is_new] = index_of_.try_emplace(std::filesystem::canonical(path, absent), files_.size());
    if (is_new) add(path_text(path), read_file(path, limit::source_bytes));
    return known->second;
  }
  return std::nullopt;
}

SourceSpan Sources::find(std::size_t file, std::size_t line, std::string_view token) const {
  if (file >= files_.size() || line == 0) return whole();
  std::string_view text = files_[file]->text();
  for (; line > 1 && !text.empty(); --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  GlslLexer lexer{text.substr(0, text.find('\n'))};
  const std::string_view first = lexer.next();
  if (first.empty()) return {files_[file]};
  for (std::string_view candidate = first; !candidate.empty(); candidate = lexer.next()) {
    if (candidate == token || static_cast<unsigned char>(candidate[0]) >= 0x80) return span_of(files_[file], candidate);
  }
  return span_of(files_[file], first);
}

std::unordered_map<std::string, SourceSpan> Sources::declared_names() const {
  std::unordered_map<std::string, SourceSpan> names;
  for (const auto& file : files_) {
    for (const Statement& statement : read_statements(file->text())) {
      const auto declare = [&](std::string_view name) {
        if (!name.empty()) names.try_emplace(std::string{name}, span_of(file, name));
      };
      if (statement.is_block) declare(statement.aggregate);
      std::ranges::for_each(statement.declarators, declare);
    }
  }
  return names;
}

}  // namespace tenon::glsl
