#pragma once

#include <tenon/gles/attributes.hpp>

namespace tenon::gles {

/// Its `buffer` is the slot's, and its offset counts from where the slot is bound.
[[nodiscard]] AttributePointer pointer_for(const VertexSlot& slot, const VertexSlot::Attribute& attribute);

/// Reads from the buffer that is bound as the array buffer, `start` bytes further on.
void set_pointer(const AttributePointer& pointer, std::uint64_t start);

}  // namespace tenon::gles
