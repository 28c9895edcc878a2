#include <tenon/vertex/record.hpp>

#include <algorithm>
#include <limits>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"

namespace tenon {
namespace {

std::uint64_t end_of_first_record(const RecordLayout& layout) noexcept {
  std::uint64_t end = 0;
  for (const RecordLayout::Attribute& attribute : layout.attributes)
    end = std::max(end, attribute.offset + attribute.size());
  return end;
}

}  // namespace

std::uint64_t RecordLayout::size_for(std::uint64_t count) const noexcept {
  if (count == 0) return 0;
  return ((count - 1) * stride) + std::max(stride, end_of_first_record(*this));
}

std::uint64_t RecordLayout::count_in(std::uint64_t size) const noexcept {
  const std::uint64_t end = end_of_first_record(*this);
  if (size < end) return 0;
  return stride == 0 ? std::numeric_limits<std::uint64_t>::max() : ((size - end) / stride) + 1;
}

bool RecordLayout::is_interleaved() const noexcept { return end_of_first_record(*this) <= stride; }

std::uint64_t RecordLayout::plane_of(const RecordLayout::Attribute& attribute) const noexcept {
  return stride == 0 ? 0 : attribute.offset - (attribute.offset % stride);
}

bool RecordLayout::share_bytes(const RecordLayout::Attribute& a, const RecordLayout::Attribute& b,
                               std::uint64_t count) const noexcept {
  if (count == 0) return false;
  const auto [low, high] = a.offset < b.offset ? std::pair{&a, &b} : std::pair{&b, &a};
  const std::uint64_t gap = high->offset - low->offset;
  if (stride == 0) return gap < low->size();
  const std::uint64_t nearest = std::min(gap / stride, count - 1);
  const std::uint64_t rest = gap - (nearest * stride);
  return rest < low->size() || (nearest + 1 < count && rest + high->size() > stride);
}

std::vector<AttributeLayout> attributes_of(const BufferLayout& buffer) {
  if (buffer.format && buffer.attributes.empty()) return {{buffer.name, *buffer.format, 0}};
  return buffer.attributes;
}

Diagnostics check_buffer_layout(const BufferLayout& buffer) {
  Diagnostics found;
  if (buffer.name.empty()) found.push_back(error(Id::vertex_layout_invalid, "a buffer needs a name"));
  if (buffer.format.has_value() != buffer.attributes.empty()) {
    found.push_back(error(Id::vertex_layout_invalid, "the buffer '{}' needs either a format or attributes, and has {}",
                          buffer.name, buffer.format ? "both" : "neither"));
  }
  if (buffer.attributes.size() > limit::vertex_attributes) {
    found.push_back(error(Id::limit_exceeded, "the buffer '{}' has more than {} attributes", buffer.name,
                          limit::vertex_attributes));
  }
  if (std::ranges::any_of(buffer.attributes,
                          [](const AttributeLayout& a) { return a.attribute.empty() && !a.location; })) {
    found.push_back(error(Id::vertex_layout_invalid,
                          "an attribute of the buffer '{}' has neither a name nor a location", buffer.name));
  }
  return found;
}

RecordLayout place_attributes(const BufferLayout& buffer, std::span<const std::uint32_t> columns) {
  throw_if_errors(check_buffer_layout(buffer));
  RecordLayout layout{.name = buffer.name};
  std::uint64_t next = 0;
  for (AttributeLayout& attribute : attributes_of(buffer)) {
    const std::uint64_t align = info(attribute.format).align();
    const std::size_t index = layout.attributes.size();
    const std::uint64_t offset = attribute.byte_offset ? *attribute.byte_offset : (next + align - 1) / align * align;
    if (attribute.attribute.empty()) attribute.attribute = fmt::format("location{}", attribute.location.value_or(0));
    layout.attributes.push_back({std::move(attribute.attribute), attribute.format, offset,
                                 index < columns.size() ? columns[index] : 1,
                                 attribute.order.value_or(MatrixOrder::column_major)});
    next = offset + layout.attributes.back().size();
  }
  layout.stride = buffer.byte_stride ? *buffer.byte_stride : end_of_first_record(layout);
  return layout;
}

}  // namespace tenon
