#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gpu/vertex_state.hpp"

// Checking a draw against the vertex and index data, and binding that data.

namespace tenon::detail {
namespace {

Diagnostic about(std::string subject, Diagnostic diagnostic) {
  diagnostic.subject = std::move(subject);
  return diagnostic;
}

std::uint32_t what_is_left(std::uint64_t size, std::uint32_t first) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(size - std::min<std::uint64_t>(first, size), UINT32_MAX));
}

}  // namespace

void VertexState::fail_incomplete(const VertexFeed& feed) const {
  Diagnostics found;
  for (std::size_t i = 0; i < records_.size(); ++i) {
    for (const RecordLayout::Attribute& attribute : feed.read[i].attributes) {
      if (records_[i].data.version > 0 && find_named(records_[i].held.attributes, attribute.name) != nullptr) continue;
      found.push_back(error(Id::vertex_data_missing, "the input '{}' has no data: the buffer '{}' {}", attribute.name,
                            feed.read[i].name, records_[i].data.version > 0 ? "was set without it" : "is not set"));
    }
  }
  throw Error(std::move(found));
}

void VertexState::fail_supply(const Supply& supply, std::int64_t first, std::int64_t end, std::string_view what) const {
  const std::string subject = fmt::format("{}_count", what);
  if (first < 0 || end > UINT32_MAX)
    fail(about(subject, error(Id::draw_range, "the draw needs {} {}, which cannot be numbered", what,
                              first < 0 ? first : end - 1)));
  fail(about(subject, error(Id::draw_range, "the draw needs {} {}, but the buffer '{}' holds {}", what, end - 1,
                            records_[supply.buffer].read.name, supply.count)));
}

void VertexState::check_index_values(const Supply& vertices, const DrawArguments& command) const {
  const auto first = [&](IndexRange range) { return static_cast<std::int64_t>(range.first) + command.base_vertex; };
  const auto end = [&](IndexRange range) { return static_cast<std::int64_t>(range.end) + command.base_vertex; };
  if (first(index_range_) >= 0 && static_cast<std::uint64_t>(end(index_range_)) <= vertices.count) return;
  // Some index is out of range, but maybe none of those that are drawn.
  const std::size_t width = byte_size(*index_format_);
  const IndexRange drawn =
      index_range({indices_.bytes.data() + (command.first * width), command.count, width}, topology);
  if (drawn.end > 0) check_supply(vertices, first(drawn), end(drawn), "vertex");
}

inline std::uint32_t VertexState::all_of(const Supply& supply, std::uint32_t first, std::string_view what) const {
  if (supply.longer) fail_unequal(supply, what);
  return what_is_left(supply.count, first);
}

void VertexState::fail_unequal(const Supply& supply, std::string_view what) const {
  const Records& longer = records_[*supply.longer];
  fail(about(fmt::format("{}_count", what),
             with_note(error(Id::draw_range, "the buffer '{}' holds {} records, but '{}' holds {}", longer.read.name,
                             supply.longer_count, records_[supply.buffer].read.name, supply.count),
                       fmt::format("give them the same number, or give the draw its {}_count", what))));
}

DrawArguments VertexState::plan(const VertexFeed& feed, const Draw& draw) {
  require_data(feed);
  DrawArguments command{.indexed = index_format_.has_value(),
                        .instance_count = draw.instance_count.value_or(1),
                        .base_vertex = draw.base_vertex,
                        .first_instance = draw.first_instance};
  if (!draw.instance_count && feed.instances.count != UINT64_MAX)
    command.instance_count = all_of(feed.instances, draw.first_instance, "instance");
  check_supply(feed.instances, 0, std::int64_t{draw.first_instance} + command.instance_count, "instance");
  if (command.indexed) {
    if (draw.vertex_count || draw.first_vertex != 0)
      fail(Id::invalid_argument, "indices are set, so the draw takes index_count and first_index");
    if (draw.base_vertex < 0 && !device->capabilities().negative_base_vertex)
      fail(Id::target_unsupported, "{} has no negative base vertex", device->backend().info.api);
    command.first = draw.first_index;
    command.count = draw.index_count.value_or(what_is_left(index_count_, command.first));
    if (std::uint64_t{command.first} + command.count > index_count_) {
      fail(about("index_count", error(Id::draw_range, "{} indices from {} pass the end of the {} that are set",
                                      command.count, command.first, index_count_)));
    }
    if (!indices_.range) check_index_values(feed.vertices, command);
  } else {
    if (draw.index_count || draw.first_index != 0 || draw.base_vertex != 0)
      fail(Id::vertex_data_missing, "the draw has arguments for indices, but none are set");
    if (!draw.vertex_count && feed.vertices.count == UINT64_MAX)
      fail(Id::draw_range, "no buffer steps per vertex, so the draw needs a vertex count");
    command.first = draw.first_vertex;
    command.count = draw.vertex_count ? *draw.vertex_count : all_of(feed.vertices, command.first, "vertex");
    check_supply(feed.vertices, 0, std::int64_t{command.first} + command.count, "vertex");
  }
  return command;
}

Placement MeshData::prepare(Scheduler& scheduler, BufferUsage usage, std::string_view name) {
  if (range) return range->placement(name);
  if (!stream.is_current(scheduler, version, 4))
    stream.update(scheduler, {bytes, version, round_up(std::max<std::size_t>(bytes.size(), 1), 4), 4, {usage}});
  return stream.placement();
}

void VertexState::bind(VertexFeed& feed, bool indirect) {
  Scheduler& scheduler = device->scheduler();
  feed.bound_in = feed.bound.admitted_at = 0;
  feed.bound.id = fresh_id();
  feed.bound.vertices.clear();
  feed.bound.uses.clear();
  feed.bound.indices = {};
  for (const VertexSlot& slot : feed.input.slots) {
    Records& records = records_[slot.buffer];
    if (records.count == 0) fail(Id::vertex_data_missing, "the buffer '{}' is empty", records.read.name);
    const Placement whole = records.data.prepare(scheduler, BufferUsage::vertex, records.read.name);
    feed.bound.vertices.push_back({whole.buffer, whole.offset + slot.bind_offset, whole.size - slot.bind_offset});
    feed.bound.uses.push_back({whole.buffer, records.read.name});
  }
  if (index_format_) {
    constexpr std::string_view name = "the indices";
    if (index_count_ == 0) fail(Id::vertex_data_missing, "the list of indices is empty");
    feed.bound.indices = indices_.prepare(scheduler, BufferUsage::index, name);
    if (indirect && feed.bound.indices.offset != 0 && !device->capabilities().indirect_index_offset) {
      if (indices_.range)
        fail(Id::target_unsupported, "on {} the indices of an indirect draw must start their buffer",
             device->backend().info.api);
      indices_.stream = {};  // A new one starts with a buffer of its own.
      feed.bound.indices = indices_.prepare(scheduler, BufferUsage::index, name);
    }
    feed.bound.index_format = *index_format_;
    feed.bound.uses.push_back({feed.bound.indices.buffer, name});
  }
  feed.bound_in = scheduler.arena_generation();
}

}  // namespace tenon::detail
