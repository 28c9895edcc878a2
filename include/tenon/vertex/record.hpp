#pragma once

#include <tenon/base/diagnostic.hpp>
#include <tenon/vertex/buffer_layout.hpp>

namespace tenon {

/// A `BufferLayout` with every default settled. An offset past the stride starts a plane of its own.
struct RecordLayout {
  struct Attribute {
    std::string name{};
    VertexFormat format = VertexFormat::float32;
    std::uint64_t offset = 0;
    std::uint32_t columns = 1;  ///< A matrix or array input takes several of the format, one after another.
    MatrixOrder order = MatrixOrder::column_major;  ///< The "columns" of an HLSL matrix input are its rows.

    [[nodiscard]] std::uint32_t size() const noexcept { return info(format).size * columns; }
  };

  std::string name{};
  std::uint64_t stride = 0;
  std::vector<Attribute> attributes{};

  /// Bytes that hold `count` records, with the padding of the last.
  [[nodiscard]] std::uint64_t size_for(std::uint64_t count) const noexcept;
  /// Whole records in `size` bytes; the last needs no padding. The largest number there is if the stride is 0.
  [[nodiscard]] std::uint64_t count_in(std::uint64_t size) const noexcept;
  /// False if some attribute lies in a plane of its own.
  [[nodiscard]] bool is_interleaved() const noexcept;
  /// Where the plane that holds the attribute starts: its offset, rounded down to whole strides.
  [[nodiscard]] std::uint64_t plane_of(const Attribute& attribute) const noexcept;
  /// True if `a` of any of `count` records lies on `b` of any.
  [[nodiscard]] bool share_bytes(const Attribute& a, const Attribute& b, std::uint64_t count) const noexcept;
};

/// The attributes of either form of entry, as a list.
[[nodiscard]] std::vector<AttributeLayout> attributes_of(const BufferLayout& buffer);

/// Faults that need no shader and no target to see.
[[nodiscard]] Diagnostics check_buffer_layout(const BufferLayout& buffer);

/// Settles the offsets and the stride. `columns`, if given, has one number for each attribute.
[[nodiscard]] RecordLayout place_attributes(const BufferLayout& buffer, std::span<const std::uint32_t> columns = {});

}  // namespace tenon
