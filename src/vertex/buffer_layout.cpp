#include <tenon/vertex/buffer_layout.hpp>

namespace tenon {

std::vector<BufferLayout> from_webgpu(std::span<const VertexBufferLayout> buffers) {
  std::vector<BufferLayout> layouts;
  for (std::size_t slot = 0; slot < buffers.size(); ++slot) {
    const VertexBufferLayout& buffer = buffers[slot];
    if (buffer.attributes.empty()) continue;
    BufferLayout layout{
        .name = "buffer" + std::to_string(slot), .byte_stride = buffer.array_stride, .step_mode = buffer.step_mode};
    for (const VertexBufferLayout::Attribute& attribute : buffer.attributes) {
      layout.attributes.push_back(
          {.format = attribute.format, .byte_offset = attribute.offset, .location = attribute.shader_location});
    }
    layouts.push_back(std::move(layout));
  }
  return layouts;
}

}  // namespace tenon
