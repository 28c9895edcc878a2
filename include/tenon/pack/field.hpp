#pragma once

#include <tenon/layout/path.hpp>
#include <tenon/pack/plan.hpp>
#include <tenon/pack/type_of.hpp>

namespace tenon {

class Bindings;
class Block;

namespace detail {

/// What resolving a path found. Shared by the copies of a handle.
struct FieldInfo {
  FieldInfo(const HostType& host, std::uint32_t host_code, const BlockLayout& block, std::string_view path);

  std::uint64_t root;  ///< The fingerprint of the block's type.
  std::vector<OpenIndex> indices;
  Place place;
  Plan plan;
  bool is_direct;  ///< The value can be copied as it is, to a place that always exists.
};

/// A handle without its C++ type.
struct FieldCursor {
  /// An indexed handle that is direct needs none, which spares the frame loop the counting of references.
  std::shared_ptr<const FieldInfo> info{};
  std::uint64_t direct = 0;  ///< The block's fingerprint, if the handle is direct and has all of its indices.
  std::size_t offset = 0;
  std::uint32_t indices_given = 0;
};

/// Resolves a path, and checks it against the C++ type. `host_code` is its `dense_code_of`.
[[nodiscard]] FieldCursor resolve_field(const HostType& host, std::uint32_t host_code, const BlockLayout& block,
                                        std::string_view path);

[[noreturn]] void fail_index(const FieldCursor& cursor, std::size_t index);

/// Not 0 for a type that is at most 64 bytes of tightly packed components.
template <class T>
inline constexpr std::uint32_t dense_code_of = 0;
template <Numeric T>
  requires(sizeof(T) <= 64 && sizeof(T) == shape_of<T>.row_step * shape_of<T>.rows * shape_of<T>.columns)
inline constexpr std::uint32_t dense_code_of<T> = dense_code(shape_of<T>);

}  // namespace detail

/// A path and a C++ type, resolved once. Every block of an equal layout takes it; any other refuses it.
/// It is a value that borrows nothing, and so is each handle that indexing it gives.
template <class T>
class Field {
 public:
  Field() = default;

  /// Gives the next open index. One into a runtime array is checked when the handle is used.
  [[nodiscard]] Field operator[](std::size_t index) const {
    const detail::FieldInfo* const info = cursor_.info.get();
    if (info == nullptr || cursor_.indices_given == info->indices.size()) detail::fail_index(cursor_, index);
    const OpenIndex& open = info->indices[cursor_.indices_given];
    if (index >= (open.count == 0 ? UINT32_MAX : open.count)) detail::fail_index(cursor_, index);
    Field element;
    element.cursor_.offset = cursor_.offset + (index * open.stride);
    element.cursor_.indices_given = cursor_.indices_given + 1;
    if (info->is_direct && element.cursor_.indices_given == info->indices.size()) {
      element.cursor_.direct = info->root;
    } else {
      element.cursor_.info = cursor_.info;
    }
    return element;
  }

  /// Where it leads, with the indices given so far.
  [[nodiscard]] Place place() const {
    if (cursor_.info) return {cursor_.info->place.type, cursor_.offset, cursor_.info->place.in_runtime_array};
    if (cursor_.direct == 0) detail::fail_index(cursor_, 0);
    return {type_of<T>(scalar), cursor_.offset};
  }

 private:
  friend Bindings;
  friend Block;
  Field(const BlockLayout& block, std::string_view path)
      : cursor_(detail::resolve_field(detail::host_type<T>(), detail::dense_code_of<T>, block, path)) {}

  detail::FieldCursor cursor_;
};

}  // namespace tenon
