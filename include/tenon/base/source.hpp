#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

/// Counts from 1. Columns count Unicode code points.
struct LineColumn {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// A named text that diagnostics point into. Immutable, and safe to share between threads.
class SourceFile {
 public:
  SourceFile(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const std::string& text() const noexcept { return text_; }
  [[nodiscard]] LineColumn position(std::size_t offset) const;

 private:
  std::string name_;
  std::string text_;
  // Built on first use, so that a shader with no fault never pays for counting lines.
  mutable std::once_flag indexed_;
  mutable std::vector<LineColumn> checkpoints_;
};

/// A run of bytes in a file. With no length it names the file alone, and with no file it names nothing.
struct SourceSpan {
  std::shared_ptr<const SourceFile> file{};
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  [[nodiscard]] bool has_position() const noexcept { return file && length > 0; }
};

}  // namespace tenon
