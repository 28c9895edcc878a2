#pragma once

#include <memory>
#include <span>
#include <unordered_map>

#include <tenon/base/source.hpp>

#include "glsl/statements.hpp"

// glslang recurses on nesting, and expands macros and structs in full. These checks refuse, before it starts, what
// would overflow its stack or take exponential time.

namespace tenon::glsl {

class TextBounds {
 public:
  /// For each file before it is preprocessed. The file must outlive this object.
  void check_source(const std::shared_ptr<const SourceFile>& file);

 private:
  struct Macro {
    std::vector<std::string_view> body;
    bool has_parameters = false;
    /// The most times that the body repeats one parameter.
    std::uint64_t copies = 1;
  };

  void define(std::span<const std::string_view> directive);
  std::uint64_t expanded_size(std::string_view token, std::uint32_t depth, const SourceSpan& use);

  std::unordered_map<std::string_view, Macro> macros_;
  std::unordered_map<std::string_view, std::uint64_t> sizes_;
};

/// For the preprocessed text. Errors point at `file`.
void check_expanded(std::string_view text, std::span<const Statement> statements, const SourceSpan& file);

}  // namespace tenon::glsl
