#pragma once

#include <string_view>
#include <vector>

#include <tenon/layout/type.hpp>

namespace tenon {

/// An index left open in a path, as in `lights[].color`.
struct OpenIndex {
  std::uint64_t count = 0;  ///< 0 for a runtime array.
  std::uint64_t stride = 0;
};

/// Where a path leads.
struct Place {
  Type type{};
  std::uint64_t offset = 0;
  bool in_runtime_array = false;
};

/// Follows a path such as `lights[2].color.x` or `normal[1][0]`. The empty path is the whole block.
/// An index on a matrix picks a column. Open indices are allowed only if `open` is given, and count as 0.
[[nodiscard]] Place locate(const BlockLayout& block, std::string_view path, std::vector<OpenIndex>* open = nullptr);

/// The same for a path that must lead to an array, or to a struct that holds nothing else.
[[nodiscard]] Place locate_array(const BlockLayout& block, std::string_view path);

/// The path with the block's name in front, for messages.
[[nodiscard]] std::string full_path(const BlockLayout& block, std::string_view path);

}  // namespace tenon
