#pragma once

#include <tenon/fit/vertex_input.hpp>

namespace tenon {

/// A layout with the same attributes, by name, that the target takes. A buffer that is fine stays as it is. Any other
/// is laid out afresh, without the attributes that the shader does not read: formats widen, offsets and strides align,
/// long records split, and buffers of one step mode merge when there are too many. This moves no bytes; `interleave`
/// does. Throws what no repacking cures, such as an unfed input or a format of the wrong type.
[[nodiscard]] std::vector<BufferLayout> repack(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                                               const Limits& limits = {});

}  // namespace tenon
