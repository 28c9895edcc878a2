#pragma once

#include <tenon/layout/path.hpp>
#include <tenon/pack/plan.hpp>

namespace tenon {

class Block;

namespace detail {

/// What resolving a path found. Shared by the copies of a handle.
struct FieldInfo {
  FieldInfo(const HostType& host, const BlockLayout& block, std::string_view path);

  Type root;
  std::vector<OpenIndex> indices;
  Place place;
  Plan plan;
};

/// A handle without its C++ type.
struct FieldCursor {
  const FieldInfo* info = nullptr;
  /// The block's type where the value can be copied as it is to a place that always exists; otherwise null.
  const TypeNode* direct = nullptr;
  std::size_t offset = 0;
  std::uint32_t indices_given = 0;
  bool dense = false;

  void settle() noexcept {
    direct =
        dense && indices_given == info->indices.size() && !info->place.in_runtime_array ? info->root.node() : nullptr;
  }
};

[[noreturn]] void fail_index(const FieldCursor& cursor, std::size_t index);

/// Not 0 for a type that is at most 64 bytes of tightly packed components.
template <class T>
inline constexpr std::uint32_t dense_code_of = 0;
template <Numeric T>
  requires(sizeof(T) <= 64 && sizeof(T) == shape_of<T>.row_step * shape_of<T>.rows * shape_of<T>.columns)
inline constexpr std::uint32_t dense_code_of<T> = dense_code(shape_of<T>);

}  // namespace detail

/// An element of a `Field` whose path has open indices. It borrows from that field.
template <class T>
class FieldRef {
 public:
  /// Gives the next open index. One into a runtime array is checked when the handle is used.
  [[nodiscard]] FieldRef operator[](std::size_t index) const {
    FieldRef element = *this;
    detail::FieldCursor& cursor = element.cursor_;
    if (cursor.info == nullptr || cursor.indices_given == cursor.info->indices.size())
      detail::fail_index(cursor_, index);
    const OpenIndex& open = cursor.info->indices[cursor.indices_given++];
    if (index >= (open.count == 0 ? UINT32_MAX : open.count)) detail::fail_index(cursor_, index);
    cursor.offset += index * open.stride;
    cursor.settle();
    return element;
  }

  /// Where it leads, with the indices given so far.
  [[nodiscard]] Place place() const {
    if (cursor_.info == nullptr) detail::fail_index(cursor_, 0);
    return {cursor_.info->place.type, cursor_.offset, cursor_.info->place.in_runtime_array};
  }

 private:
  friend Block;
  detail::FieldCursor cursor_;
};

/// A path and a C++ type, resolved once. Every block of the same layout takes it; any other refuses it.
template <class T>
class Field : public FieldRef<T> {
  friend Block;
  std::shared_ptr<const detail::FieldInfo> info_;
};

}  // namespace tenon
