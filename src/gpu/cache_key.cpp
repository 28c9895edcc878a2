#include "gpu/cache_key.hpp"

namespace tenon::detail {

void add_to_key(CacheKey& key, const BindGroupLayout& layout) {
  key.add(layout.entries.size());
  for (const BindGroupEntry& entry : layout.entries) {
    const TextureType& texture = entry.texture;
    key.add(entry.binding, entry.visibility, entry.kind, entry.access, entry.dynamic_offset, entry.min_binding_size,
            entry.filtering, entry.count);
    key.add(texture.dimension, texture.sample_type, texture.multisampled, texture.format);
  }
}

void add_to_key(CacheKey& key, std::span<const VertexSlot> slots) {
  key.add(slots.size());
  for (const VertexSlot& slot : slots) {
    key.add(slot.stride, slot.step_mode, slot.attributes.size());
    for (const VertexSlot::Attribute& attribute : slot.attributes)
      key.add(attribute.format, attribute.offset, attribute.location, attribute.input);
  }
}

void add_to_key(CacheKey& key, const RenderTargetFormat& format) {
  key.add(format.depth, format.samples, format.colors.size());
  for (const TextureFormat color : format.colors) key.add(color);
}

}  // namespace tenon::detail
