#pragma once

#include <string>
#include <vector>

#include <tenon/layout/type.hpp>

namespace tenon {

/// Says which of WGSL's constraints on uniform buffers the block breaks. Such a block needs the
/// `uniform_buffer_standard_layout` language feature.
[[nodiscard]] std::vector<std::string> uniform_violations(const BlockLayout& block);

/// The nearest type that breaks none: members are aligned to 16 where they must be, and array elements that are too
/// small become vectors of four.
[[nodiscard]] Type portable_uniform(const Type& type);

}  // namespace tenon
