#include <tenon/fit/vertex_input.hpp>

#include <algorithm>
#include <map>

#include "base/report.hpp"
#include "fit/vertex_rules.hpp"

namespace tenon {
namespace {

void pad_stride(MatchedBuffer& matched, Target target) {
  std::uint64_t& stride = matched.buffer.record.stride;
  const std::uint64_t padded = round_up(stride, stride_multiple(matched, target));
  matched.buffer.stride_padded = padded != stride;
  stride = padded;
}

/// One slot for each plane that the shader reads.
std::vector<VertexSlot> slots_of(const MatchedBuffer& matched, std::size_t index) {
  const RecordLayout& record = matched.buffer.record;
  std::map<std::uint64_t, std::vector<VertexSlot::Attribute>> planes;
  for (std::size_t i = 0; i < matched.feeds.size(); ++i) {
    const Feed& feed = matched.feeds[i];
    const RecordLayout::Attribute& attribute = record.attributes[i];
    if (feed.input == nullptr) continue;
    const std::uint64_t plane = record.plane_of(attribute);
    for (std::uint32_t column = 0; column < attribute.columns; ++column) {
      const auto offset = static_cast<std::uint32_t>(attribute.offset - plane) + (column * info(attribute.format).size);
      planes[plane].push_back({feed.input->name, attribute.format, offset,
                               *feed.location + (column * feed.location_step), feed.first_column + column,
                               input_shape(*feed.input)->component});
    }
  }
  std::vector<VertexSlot> slots;
  for (auto& [plane, attributes] : planes) {
    std::ranges::sort(attributes, {}, &VertexSlot::Attribute::location);
    slots.push_back(
        {index, plane, static_cast<std::uint32_t>(record.stride), matched.buffer.step_mode, std::move(attributes)});
  }
  return slots;
}

/// The result means something only if its diagnostics hold no error.
VertexInput examine(const EntryPoint& entry, std::span<const BufferLayout> buffers, const VertexInputOptions& options) {
  VertexMatch match = match_vertex_input(entry, buffers, options);
  VertexInput input{.diagnostics = std::move(match.diagnostics)};
  if (match.buffers.empty()) return input;
  const Limits& limits = options.limits;
  input.diagnostics.append_range(check_input_locations(entry, limits));
  std::size_t bound = 0;
  for (MatchedBuffer& matched : match.buffers) {
    if (options.packed_by_tenon && !matched.stride_stated) pad_stride(matched, limits.target);
    input.diagnostics.append_range(check_vertex_buffer(matched, options));
    const std::vector<VertexSlot> slots = slots_of(matched, input.buffers.size());
    if (matched.is_bound()) bound += std::max<std::size_t>(slots.size(), 1);
    input.slots.append_range(slots);
    input.buffers.push_back(std::move(matched.buffer));
  }
  std::ranges::sort(input.slots, {}, [](const VertexSlot& slot) { return slot.attributes[0].location; });
  if (bound > limits.vertex_buffers) {
    input.diagnostics.push_back(
        with_note(error(entry.source, Id::target_limit, "the layout needs {} vertex buffers, and {} allows {}", bound,
                        limits.title(), limits.vertex_buffers),
                  "interleave some of them; each plane of a buffer counts as one"));
  }
  return input;
}

}  // namespace

Diagnostics check_vertex_input(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                               const VertexInputOptions& options) {
  return examine(entry, buffers, options).diagnostics;
}

VertexInput resolve_vertex_input(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                                 const VertexInputOptions& options) {
  VertexInput input = examine(entry, buffers, options);
  throw_if_errors(input.diagnostics);
  return input;
}

}  // namespace tenon
