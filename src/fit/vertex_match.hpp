#pragma once

#include <tenon/fit/vertex_input.hpp>

namespace tenon {

/// What an attribute feeds: `RecordLayout::Attribute::columns` locations of one input, or nothing.
struct Feed {
  const Variable* input = nullptr;
  std::uint32_t first_column = 0;
  std::optional<std::uint32_t> location{};  ///< Of the first column.
  bool by_location = false;
  std::uint32_t location_step = 1;  ///< From one column to the next.

  /// False for a named attribute that the shader does not read, which no API ever sees.
  [[nodiscard]] bool is_bound() const noexcept { return location.has_value(); }
  [[nodiscard]] SourceSpan source() const { return input != nullptr ? input->source : SourceSpan{}; }
};

struct MatchedBuffer {
  VertexBuffer buffer{};
  std::vector<Feed> feeds{};  ///< One for each attribute of the record.
  bool stride_stated = false;

  [[nodiscard]] bool is_bound() const noexcept;
};

/// Attributes paired with inputs, before any limit is checked. It points into the entry point.
struct VertexMatch {
  std::vector<MatchedBuffer> buffers{};
  Diagnostics diagnostics{};
};

[[nodiscard]] VertexMatch match_vertex_input(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                                             const VertexInputOptions& options);

/// The location of each input: the stated one, or else the lowest that is free.
[[nodiscard]] std::vector<std::uint64_t> input_locations(const EntryPoint& entry);

/// The scalar, vector or matrix that an input is made of, with a column for each location. Nothing for a struct.
[[nodiscard]] std::optional<Shape> input_shape(const Variable& input) noexcept;

}  // namespace tenon
