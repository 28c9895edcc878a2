#include <algorithm>
#include <map>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gpu/vertex_state.hpp"

// Setting vertex and index data.

namespace tenon::detail {
namespace {

bool same_attribute(const RecordLayout::Attribute& a, const RecordLayout::Attribute& b) {
  return a.name == b.name && a.format == b.format && a.offset == b.offset && a.columns == b.columns;
}

VertexView view_of(std::span<const std::byte> bytes, const RecordLayout& layout,
                   const RecordLayout::Attribute& attribute, std::uint64_t count) {
  VertexView view = attribute_view(bytes, {layout.name, layout.stride, {attribute}}, attribute.name);
  view.count = std::min<std::uint64_t>(view.count, count);
  return view;
}

std::uint64_t records_in(const RecordLayout& layout, std::uint64_t size) {
  return std::min<std::uint64_t>(layout.count_in(size), layout.stride == 0 ? 1 : UINT64_MAX);
}

/// Swapping the channels in place would spoil another attribute that reads the same bytes.
void require_swappable(const RecordLayout::Attribute& swizzled, const RecordLayout& read, std::uint64_t size) {
  for (const RecordLayout::Attribute& other : read.attributes) {
    if (other.name == swizzled.name || !read.share_bytes(swizzled, other, read.count_in(size))) continue;
    fail(with_note(
        error(Id::vertex_format_unsupported, "'{}' is BGRA and shares bytes with '{}', which this device cannot read",
              swizzled.name, other.name),
        "use unorm8x4, and swap the channels in the shader"));
  }
}

}  // namespace

/// A range of a block's buffer grows and shrinks with the block.
void VertexState::follow_buffers() {
  bool has_ranges = index_format_ && indices_.range;
  if (has_ranges) index_count_ = indices_.size("the indices") / byte_size(*index_format_);
  for (Records& records : records_) {
    if (!records.data.range) continue;
    records.count = records_in(records.read, records.data.size(records.read.name));
    has_ranges = true;
  }
  if (has_ranges) settle();
  seen_moves_ = device->buffer_moves;
}

std::size_t VertexState::buffer_named(std::string_view name) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < records_.size(); ++i) {
    if (records_[i].read.name == name) return i;
  }
  names.reserve(records_.size());
  for (const Records& records : records_) names.push_back(records.read.name);
  fail(with_note(error(Id::name_unknown, "there is no vertex buffer '{}'", name), suggest(name, names)));
}

std::size_t VertexState::buffer_holding(std::string_view attribute) const {
  for (std::size_t i = 0; i < records_.size(); ++i) {
    if (find_named(buffers_[i].record.attributes, attribute) != nullptr) return i;
  }
  std::vector<std::string> names;
  for (const VertexBuffer& buffer : buffers_)
    std::ranges::copy(names_of(buffer.record.attributes), std::back_inserter(names));
  fail(with_note(error(Id::name_unknown, "there is no attribute '{}'", attribute), suggest(attribute, names)));
}

/// Completes the data for one buffer from what it holds already, and lists the attributes that it will then hold.
void VertexState::gather(std::size_t buffer, std::vector<NamedVertices>& given, RecordLayout& layout) const {
  const Records& records = records_[buffer];
  const RecordLayout& whole = buffers_[buffer].record;
  layout = {whole.name, whole.stride};
  std::ranges::copy_if(whole.attributes, std::back_inserter(layout.attributes),
                       [&](const RecordLayout::Attribute& each) { return find_named(given, each.name) != nullptr; });
  if (layout.attributes.size() == whole.attributes.size()) return;
  const bool keeps = !records.data.range && count_vertices(layout, given) == records.count;
  for (const RecordLayout::Attribute& attribute : whole.attributes) {
    if (find_named(given, attribute.name) != nullptr) continue;
    if (keeps && find_named(records.held.attributes, attribute.name) != nullptr) {
      given.push_back({attribute.name, view_of(records.data.bytes, whole, attribute, records.count)});
      layout.attributes.push_back(attribute);
    } else if (find_named(records.read.attributes, attribute.name) != nullptr) {
      fail(Id::vertex_data_missing,
           "'{}' shares the buffer '{}' with '{}', so it needs data for as many vertices in the same call",
           attribute.name, whole.name, given[0].name);
    }
  }
}

void VertexState::set_attributes(std::span<const NamedVertices> attributes) {
  struct Update {
    std::vector<NamedVertices> given;
    RecordLayout layout;
    std::vector<std::byte> fresh;
    std::uint64_t count = 0;
  };
  std::map<std::size_t, Update> updates;
  for (const NamedVertices& attribute : attributes) updates[buffer_holding(attribute.name)].given.push_back(attribute);
  for (auto& [buffer, update] : updates) {
    const std::size_t given = update.given.size();
    gather(buffer, update.given, update.layout);
    update.count = count_vertices(update.layout, update.given);
    const std::uint64_t size = update.layout.size_for(update.count);
    device->scheduler().check_buffer_size(size);
    // The old bytes are written over, unless some of them are kept or they are of quite another size.
    const std::size_t room = records_[buffer].data.bytes.capacity();
    if (update.given.size() > given || size > room || size < room / 4) update.fresh.resize(size);
  }
  for (auto& [buffer, update] : updates) {
    Records& records = records_[buffer];
    if (!update.fresh.empty()) records.data.bytes.swap(update.fresh);
    records.data.bytes.resize(update.layout.size_for(update.count));
    interleave_into(records.data.bytes, update.layout, update.given);
    records.data.changed();
    records.held = std::move(update.layout);
    records.count = update.count;
    records.constant = false;
  }
  settle();
}

void VertexState::set_constant(std::string_view name, const VertexView& value) {
  const std::size_t buffer = buffer_holding(name);
  const RecordLayout& whole = buffers_[buffer].record;
  if (whole.attributes.size() > 1)
    fail(Id::invalid_argument, "'{}' shares the buffer '{}', so it cannot be a constant", name, whole.name);
  set_attributes(std::array{NamedVertices{name, value}});
  records_[buffer].constant = true;
  settle();
}

VertexState::Records& VertexState::accept_records(std::size_t buffer, std::uint64_t size) {
  const VertexBuffer& declared = buffers_[buffer];
  const RecordLayout& record = declared.record;
  if (declared.stride_padded) {
    fail(with_note(
        error(Id::vertex_stride, "the device needs a stride of {} for '{}', which tightly packed bytes do not have",
              record.stride, record.name),
        "use set_attributes, or pad the records and state the stride"));
  }
  const std::uint64_t whole_records = record.count_in(size);
  if (record.is_interleaved() && size > record.size_for(whole_records) + 3) {
    fail(Id::count_mismatch, "{} bytes are not a whole number of the {}-byte records of '{}'", size, record.stride,
         record.name);
  }
  device->scheduler().check_buffer_size(size);
  Records& records = records_[buffer];
  records.count = records_in(records.read, size);
  records.constant = false;
  if (records.held.attributes.size() != record.attributes.size()) records.held = record;
  records.data.changed();
  return records;
}

void VertexState::set_buffer(std::string_view name, std::span<const std::byte> bytes) {
  const std::size_t buffer = buffer_named(name);
  for (const std::string& swizzled : records_[buffer].swizzled)
    require_swappable(*find_named(buffers_[buffer].record.attributes, swizzled), records_[buffer].read, bytes.size());
  Records& records = accept_records(buffer, bytes.size());
  records.data.bytes.assign(bytes.begin(), bytes.end());
  for (const std::string& swizzled : records.swizzled) {
    const RecordLayout::Attribute& attribute = *find_named(records.held.attributes, swizzled);
    const VertexView view = view_of(records.data.bytes, records.held, attribute, records.count);
    for (std::size_t i = 0; i < view.count * view.columns; ++i) {
      std::byte* const texel =
          &records.data.bytes[attribute.offset + (i / view.columns * view.stride) + (i % view.columns * 4)];
      std::swap(texel[0], texel[2]);
    }
  }
  settle();
}

void VertexState::set_buffer(std::string_view name, const BufferRange& range) {
  const std::size_t buffer = buffer_named(name);
  BufferView view{*device, range, BufferUsage::vertex, 4, name};
  if (!records_[buffer].swizzled.empty())
    fail(Id::vertex_format_unsupported, "'{}' is BGRA, which this device can take only from the CPU",
         records_[buffer].swizzled[0]);
  const std::uint64_t size = view.placement(name).size;
  accept_records(buffer, size).data.take(std::move(view));
  settle();
}

void VertexState::set_indices(IndexView indices, std::optional<IndexFormat> format) {
  revise();
  const IndexRange range = index_range(indices, topology);
  // WebGL 2 would restart a list at 65535.
  if (range.end == 0x10000 && device->limits().target == Target::webgl2) format.reset();
  const IndexFormat chosen = format.value_or(smallest_index_format(range));
  device->scheduler().check_buffer_size(index_bytes(indices.count, chosen));
  // Only a format that is too narrow can be refused, and then the old indices must survive.
  std::vector<std::byte> trial;
  std::vector<std::byte>& bytes = chosen < smallest_index_format(range) ? trial : indices_.bytes;
  bytes.resize(index_bytes(indices.count, chosen));
  write_indices(bytes, chosen, indices, {.topology = topology});
  if (!trial.empty()) indices_.bytes = std::move(trial);
  indices_.changed();
  index_format_ = chosen;
  index_count_ = indices.count;
  index_range_ = range;
}

void VertexState::set_indices(const BufferRange& range, IndexFormat format) {
  revise();
  indices_.take({*device, range, BufferUsage::index, byte_size(format), "the indices"});
  index_format_ = format;
  index_count_ = indices_.size("the indices") / byte_size(format);
}

Diagnostics VertexState::inherit(const VertexState& old) {
  Diagnostics dropped;
  for (const Records& before : old.records_) {
    if (before.data.version == 0) continue;
    const auto records =
        std::ranges::find(records_, before.read.name, [](const Records& each) { return each.read.name; });
    const auto is_held = [&](const RecordLayout::Attribute& needed) {
      return std::ranges::any_of(before.held.attributes,
                                 [&](const RecordLayout::Attribute& held) { return same_attribute(held, needed); });
    };
    if (records == records_.end() || before.read.stride != records->read.stride ||
        !std::ranges::all_of(records->read.attributes, is_held)) {
      dropped.push_back(with_severity(
          error(Id::vertex_data_missing, "the data of the buffer '{}' is dropped, since the new shader {}",
                before.read.name, records == records_.end() ? "has no such input" : "reads it in another way"),
          Severity::warning));
      continue;
    }
    records->data = before.data;
    records->held = before.held;
    records->constant = before.constant;
    records->count = std::min(before.count, records->read.count_in(before.data.size(before.read.name)));
  }
  indices_ = old.indices_;
  index_format_ = old.index_format_;
  index_count_ = old.index_count_;
  index_range_ = old.index_range_;
  settle();
  return dropped;
}

}  // namespace tenon::detail
