#include <tenon/fit/luma.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "fit/vertex_match.hpp"

namespace tenon {
namespace {

std::vector<MatchedBuffer> matched_buffers(const ShaderLayout& shader, std::span<const BufferLayout> buffers,
                                           std::string_view entry_point) {
  VertexMatch match = match_vertex_input(shader.entry_point(Stage::vertex, entry_point), buffers,
                                         {.buffers_for_unlisted_inputs = true});
  throw_if_errors(match.diagnostics);
  return std::move(match.buffers);
}

}  // namespace

std::vector<std::string> get_buffer_layout_attribute_names(const BufferLayout& buffer) {
  return names_of(place_attributes(buffer).attributes);
}

std::optional<std::uint32_t> get_buffer_layout_min_attribute_location(const BufferLayout& buffer,
                                                                      const ShaderLayout& shader,
                                                                      std::string_view entry_point) {
  // One buffer is not the whole layout, so what it leaves unfed is no fault.
  const VertexMatch match = match_vertex_input(shader.entry_point(Stage::vertex, entry_point), {&buffer, 1}, {});
  if (match.buffers.empty()) throw Error(match.diagnostics);
  std::optional<std::uint32_t> least;
  for (const Feed& feed : match.buffers[0].feeds) {
    if (feed.input != nullptr && (!least || feed.location < least)) least = feed.location;
  }
  return least;
}

std::map<std::string, std::uint32_t> get_logical_buffer_slots(const ShaderLayout& shader,
                                                              std::span<const BufferLayout> buffers,
                                                              std::string_view entry_point) {
  std::map<std::string, std::uint32_t> slots;
  for (const MatchedBuffer& matched : matched_buffers(shader, buffers, entry_point))
    slots.emplace(matched.buffer.record.name, static_cast<std::uint32_t>(slots.size()));
  return slots;
}

std::map<std::string, std::uint32_t> get_shader_attribute_location_map(const ShaderLayout& shader,
                                                                       std::string_view entry_point) {
  std::map<std::string, std::uint32_t> locations;
  for (const AttributeInfo& attribute : get_attribute_infos_from_layouts(shader, {}, entry_point))
    locations.emplace(attribute.attribute_name, attribute.location);
  return locations;
}

std::vector<AttributeInfo> get_attribute_infos_from_layouts(const ShaderLayout& shader,
                                                            std::span<const BufferLayout> buffers,
                                                            std::string_view entry_point) {
  std::vector<AttributeInfo> infos;
  for (const MatchedBuffer& matched : matched_buffers(shader, buffers, entry_point)) {
    const RecordLayout& record = matched.buffer.record;
    for (std::size_t i = 0; i < matched.feeds.size(); ++i) {
      const Feed& feed = matched.feeds[i];
      if (feed.input == nullptr) continue;
      const RecordLayout::Attribute& attribute = record.attributes[i];
      const Shape shape = *input_shape(*feed.input);
      const FormatInfo& format = info(attribute.format);
      infos.push_back({.attribute_name = attribute.name,
                       .buffer_name = record.name,
                       .location = *feed.location,
                       .step_mode = matched.buffer.step_mode,
                       .byte_offset = attribute.offset,
                       .byte_stride = record.stride,
                       .shader_type = feed.input->type,
                       .primitive_type = shape.component,
                       .shader_components = shape.rows,
                       .integer = is_integer(shape.component),
                       .vertex_format = format.format,
                       .buffer_data_type = format.encoding,
                       .buffer_components = format.components,
                       .normalized = is_normalized(format.encoding)});
    }
  }
  std::ranges::sort(infos, {}, &AttributeInfo::location);
  return infos;
}

}  // namespace tenon
