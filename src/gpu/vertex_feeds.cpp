#include <algorithm>
#include <map>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gpu/cache_key.hpp"
#include "gpu/vertex_state.hpp"

// Matching a mesh's buffers to the inputs of each shader that draws it.

namespace tenon::detail {
namespace {

/// Neither wgpu-native nor OpenGL ES reads BGRA, so the channels are swapped on the way in.
VertexFormat device_format(VertexFormat format) {
  return format == VertexFormat::unorm8x4_bgra ? VertexFormat::unorm8x4 : format;
}

/// The layout that gives the same records, with nothing left to a default.
BufferLayout stated(const VertexBuffer& buffer) {
  const RecordLayout& record = buffer.record;
  BufferLayout layout{
      .name = record.name, .byte_stride = static_cast<std::uint32_t>(record.stride), .step_mode = buffer.step_mode};
  for (const RecordLayout::Attribute& attribute : record.attributes) {
    const auto offset = static_cast<std::uint32_t>(attribute.offset);
    if (attribute.columns == 1) layout.attributes.push_back({attribute.name, attribute.format, offset});
    for (std::uint32_t column = 0; column < attribute.columns && attribute.columns > 1; ++column) {
      layout.attributes.push_back({fmt::format("{}[{}]", attribute.name, column), attribute.format,
                                   offset + (column * info(attribute.format).size)});
    }
  }
  return layout;
}

/// Whether a shader's input, or one column of it, takes the attribute.
bool takes(const VertexSlot::Attribute& input, const RecordLayout::Attribute& attribute) {
  return input.name == attribute.name || fmt::format("{}[{}]", input.name, input.column) == attribute.name;
}

}  // namespace

VertexState::VertexState(std::shared_ptr<DeviceState> owner, const EntryPoint& entry,
                         std::span<const BufferLayout> layout, Topology primitive)
    : device(std::move(owner)), topology(primitive) {
  VertexInput input = resolve_vertex_input(entry, layout, {device->limits(), true, true});
  records_.resize(input.buffers.size());
  for (std::size_t i = 0; i < records_.size(); ++i) {
    for (RecordLayout::Attribute& attribute : input.buffers[i].record.attributes) {
      if (std::exchange(attribute.format, device_format(attribute.format)) != attribute.format)
        records_[i].swizzled.push_back(attribute.name);
    }
  }
  buffers_ = input.buffers;
  const VertexFeed& first = add_feed(std::move(input));
  for (std::size_t i = 0; i < records_.size(); ++i) records_[i].read = first.read[i];
}

VertexFeed& VertexState::add_feed(const EntryPoint& entry) {
  for (const Variable& input : entry.inputs) {
    if (!std::ranges::contains(flat_lists, input.name) || (input.type.is_numeric() && input.type.shape().rows == 1))
      continue;
    fail(with_note(error(input.source, Id::type_mismatch,
                         "the input '{}' is a {}, but the mesh was given one number for each vertex", input.name,
                         input.type.name()),
                   "give the mesh vectors, or a layout with the attribute's format"));
  }
  std::vector<BufferLayout> layout;
  layout.reserve(buffers_.size());
  std::ranges::transform(buffers_, std::back_inserter(layout), stated);
  return add_feed(resolve_vertex_input(entry, layout, {device->limits(), false, true}));
}

VertexFeed& VertexState::add_feed(VertexInput input) {
  auto feed = std::make_unique<VertexFeed>(VertexFeed{std::move(input)});
  std::map<std::uint32_t, const VertexSlot::Attribute*> by_location;
  for (VertexSlot& slot : feed->input.slots) {
    for (VertexSlot::Attribute& attribute : slot.attributes) {
      attribute.format = device_format(attribute.format);
      by_location[attribute.location] = &attribute;
    }
  }
  CacheKey key;
  for (const auto& [location, attribute] : by_location) key.add(location, attribute->name, attribute->input);
  feed->inputs_id = device->intern(key.text());
  for (const VertexBuffer& buffer : buffers_) {
    RecordLayout& read = feed->read.emplace_back(RecordLayout{buffer.record.name, buffer.record.stride});
    std::ranges::copy_if(
        buffer.record.attributes, std::back_inserter(read.attributes), [&](const RecordLayout::Attribute& attribute) {
          return std::ranges::any_of(by_location, [&](const auto& fed) { return takes(*fed.second, attribute); });
        });
  }
  settle(*feed);
  return *feeds_.emplace_back(std::move(feed));
}

std::optional<std::uint64_t> VertexState::count_for(const VertexFeed& feed, std::size_t buffer) const {
  const Records& records = records_[buffer];
  const RecordLayout& read = feed.read[buffer];
  const auto is_held = [&](const RecordLayout::Attribute& each) {
    return find_named(records.held.attributes, each.name) != nullptr;
  };
  if (records.data.version == 0 || !std::ranges::all_of(read.attributes, is_held)) return std::nullopt;
  // The last record may lack an attribute that the first feed does not read.
  return std::min(records.count, read.count_in(records.data.size(read.name)));
}

void VertexState::settle(VertexFeed& feed) {
  feed.bound_in = 0;
  feed.vertices = feed.instances = {};
  feed.is_complete = true;
  bool restrided = feed.slots_id == 0;
  for (VertexSlot& slot : feed.input.slots) {
    const auto stride = static_cast<std::uint32_t>(records_[slot.buffer].constant ? 0 : feed.read[slot.buffer].stride);
    restrided |= std::exchange(slot.stride, stride) != stride;
    const std::optional<std::uint64_t> held = count_for(feed, slot.buffer);
    feed.is_complete &= held.has_value();
    const std::uint64_t count = held.value_or(0);
    Supply& supply = slot.step_mode == StepMode::vertex ? feed.vertices : feed.instances;
    if ((stride == 0 && count > 0) || count == supply.count) continue;
    if (count > supply.count) {
      supply = {supply.count, supply.buffer, slot.buffer, count};
    } else {
      supply = {count, slot.buffer, supply.count == UINT64_MAX ? std::nullopt : std::optional{supply.buffer},
                supply.count};
    }
  }
  if (!restrided) return;
  CacheKey key;
  add_to_key(key, feed.input.slots);
  feed.slots_id = device->intern(key.text());
}

void VertexState::settle() {
  revise();
  for (const std::unique_ptr<VertexFeed>& feed : feeds_) settle(*feed);
}

}  // namespace tenon::detail
