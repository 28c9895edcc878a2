#pragma once

#include <initializer_list>

#include <tenon/pack/host_type.hpp>
#include <tenon/pack/vertex_view.hpp>
#include <tenon/vertex/record.hpp>

// Conversions round to nearest even and clamp. A NaN becomes 0 in a normalised format and 0x7E00 in a half. Missing
// components come from (0, 0, 0, 1), as they do on the GPU. Bare integers cannot go into a normalised format, and a
// value that an integer format cannot hold is an error. The bytes are the same on every instruction set.
// The destination is never read, must not overlap a source, and is left alone by a call that throws.

namespace tenon {

struct NamedVertices {
  std::string_view name;
  VertexView values;
};

/// One attribute, from any type or format to any other. Components that the destination lacks are dropped.
void convert_vertices(const MutableVertexView& to, const VertexView& from);

/// The number of vertices that `interleave` would write. Refuses what it would refuse.
[[nodiscard]] std::size_t count_vertices(const RecordLayout& layout, std::span<const NamedVertices> attributes);

/// Converts every attribute of the layout, and writes `layout.size_for(count)` bytes with the gaps as zeros.
/// Returns the count.
std::size_t interleave_into(std::span<std::byte> out, const RecordLayout& layout,
                            std::span<const NamedVertices> attributes);
[[nodiscard]] std::vector<std::byte> interleave(const RecordLayout& layout, std::span<const NamedVertices> attributes);

inline std::size_t interleave_into(std::span<std::byte> out, const RecordLayout& layout,
                                   std::initializer_list<NamedVertices> attributes) {
  return interleave_into(out, layout, std::span{attributes});
}
[[nodiscard]] inline std::vector<std::byte> interleave(const RecordLayout& layout,
                                                       std::initializer_list<NamedVertices> attributes) {
  return interleave(layout, std::span{attributes});
}

/// One attribute of packed records, to take apart with `convert_vertices` or to interleave in another layout.
[[nodiscard]] VertexView attribute_view(std::span<const std::byte> bytes, const RecordLayout& layout,
                                        std::string_view name);

/// The format of a member whose type does not tell it, such as `{"color", VertexFormat::unorm8x4}` for four bytes.
struct MemberFormat {
  std::string_view name;
  VertexFormat format;
};

namespace detail {

[[nodiscard]] BufferLayout buffer_layout_of(const HostType& vertex, std::string name,
                                            std::span<const MemberFormat> formats);

}  // namespace detail

/// The layout that an array of the struct already has, so that it can be uploaded as it is.
template <Described Vertex>
[[nodiscard]] BufferLayout buffer_layout_of(std::string name, std::initializer_list<MemberFormat> formats = {}) {
  static_assert(std::is_trivially_copyable_v<Vertex>, "tenon: a vertex struct must be trivially copyable");
  return detail::buffer_layout_of(detail::host_type<Vertex>(), std::move(name), formats);
}

}  // namespace tenon
