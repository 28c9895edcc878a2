#include <hwy/cache_control.h>

#include <algorithm>

#include <tenon/base/limits.hpp>
#include <tenon/pack/vertices.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "base/to_size.hpp"
#include "pack/converter.hpp"
#include "pack/weave.hpp"

namespace tenon {
namespace {

using detail::VertexKernels;

constexpr std::size_t scratch_size = 8192;

VertexView source_for(const RecordLayout::Attribute& attribute, const NamedVertices& data) {
  return detail::shaped(data.values, info(attribute.format).components, attribute.columns, attribute.name);
}

[[noreturn]] void fail_unknown(const RecordLayout& layout, std::string_view name) {
  fail(with_note(error(Id::name_unknown, "the buffer '{}' has no attribute '{}'", layout.name, name),
                 suggest(name, names_of(layout.attributes))));
}

void check_source(const RecordLayout::Attribute& attribute, const VertexView& source, const VertexKernels& kernels) {
  const FormatInfo& format = info(attribute.format);
  if (source.components > format.components || source.columns != attribute.columns) {
    fail(Id::count_mismatch, "'{}' takes {} of {} for each vertex, but the data has {} of {} components",
         attribute.name, attribute.columns, format.name, source.columns, source.components);
  }
  detail::check_convertible(kernels, detail::element_of(attribute.format), source, attribute.name);
}

void check_room(const RecordLayout& layout, std::size_t count) {
  if (layout.stride == 0 && count > 1)
    fail(Id::count_mismatch, "the buffer '{}' has a stride of 0, so it takes one vertex, not {}", layout.name, count);
  for (const RecordLayout::Attribute& first : layout.attributes) {
    if (count > 1 && first.size() > layout.stride)
      fail(Id::vertex_stride, "'{}' takes {} bytes, more than the stride of '{}'", first.name, first.size(),
           layout.name);
    for (const RecordLayout::Attribute& second : layout.attributes) {
      if (&first < &second && layout.share_bytes(first, second, count)) {
        fail(Id::vertex_overlap, "with {} vertices, '{}' and '{}' would overwrite each other in the buffer '{}'", count,
             first.name, second.name, layout.name);
      }
    }
  }
}

void write_attributes(std::byte* out, const RecordLayout& layout, std::span<const NamedVertices> attributes,
                      std::size_t first, std::size_t count, const VertexKernels& kernels) {
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const NamedVertices& data = attributes[i];
    const RecordLayout::Attribute& attribute =
        layout.attributes[i].name == data.name ? layout.attributes[i] : *find_named(layout.attributes, data.name);
    const VertexView source = source_for(attribute, data);
    for (std::size_t column = 0; column < attribute.columns; ++column) {
      detail::convert_column(kernels, out + attribute.offset + (column * info(attribute.format).size), layout.stride,
                             detail::element_of(attribute.format),
                             source.data + (first * source.stride) + (column * source.column_step), source, count);
    }
  }
}

/// Records are put together in the cache and leave it whole and in order, as write-combined GPU memory wants them.
void write_records(std::byte* out, const RecordLayout& layout, std::span<const NamedVertices> attributes,
                   std::size_t first, std::size_t end, const VertexKernels& kernels) {
  alignas(detail::cache_line) std::array<std::byte, scratch_size> records;
  const std::size_t batch =
      std::min<std::size_t>({end - first, detail::batch_vertices, to_size(scratch_size / layout.stride)});
  std::memset(records.data(), 0, batch * layout.stride);
  const bool streams = (end - first) * layout.stride >= detail::streaming_bytes;
  for (std::size_t done = first; done < end; done += batch) {
    const std::size_t now = std::min(batch, end - done);
    write_attributes(records.data(), layout, attributes, done, now, kernels);
    if (streams) {
      kernels.stream(out + (done * layout.stride), records.data(), now * layout.stride);
    } else {
      std::memcpy(out + (done * layout.stride), records.data(), now * layout.stride);
    }
  }
}

}  // namespace

std::size_t count_vertices(const RecordLayout& layout, std::span<const NamedVertices> attributes) {
  for (const NamedVertices& data : attributes) {
    if (find_named(layout.attributes, data.name) == nullptr) fail_unknown(layout, data.name);
    if (find_named(attributes, data.name) != &data)
      fail(Id::vertex_duplicate, "data for '{}' is given twice", data.name);
  }
  const VertexKernels& kernels = detail::vertex_kernels();
  std::size_t count = 0;
  for (const RecordLayout::Attribute& attribute : layout.attributes) {
    const NamedVertices* data = find_named(attributes, attribute.name);
    if (data == nullptr)
      fail(Id::vertex_data_missing, "there is no data for '{}' of the buffer '{}'", attribute.name, layout.name);
    const VertexView source = source_for(attribute, *data);
    if (&attribute != layout.attributes.data() && source.count != count) {
      fail(Id::count_mismatch, "'{}' has {} vertices, but '{}' of the same buffer has {}", attribute.name, source.count,
           layout.attributes[0].name, count);
    }
    count = source.count;
    check_source(attribute, source, kernels);
    detail::require_order(attribute.order, data->values, attribute.name);
  }
  if (attributes.size() != layout.attributes.size())
    fail(Id::vertex_duplicate, "the buffer '{}' has two attributes of one name", layout.name);
  check_room(layout, count);
  return count;
}

std::size_t interleave_into(std::span<std::byte> out, const RecordLayout& layout,
                            std::span<const NamedVertices> attributes) {
  const std::size_t count = count_vertices(layout, attributes);
  const std::size_t size = layout.size_for(count);
  if (out.size() < size) detail::fail_short_span(size, out.size());
  if (count == 0) return 0;
  const VertexKernels& kernels = detail::vertex_kernels();
  const bool one_dense_attribute = layout.attributes.size() == 1 && layout.attributes[0].size() * count == size;
  if (one_dense_attribute || !layout.is_interleaved() || layout.stride > scratch_size) {
    if (!one_dense_attribute) std::memset(out.data(), 0, size);
    write_attributes(out.data(), layout, attributes, 0, count, kernels);
    return count;
  }

  const detail::VertexRun woven = detail::weave_records(out.data(), layout, attributes, count, kernels);
  write_records(out.data(), layout, attributes, 0, woven.first, kernels);
  write_records(out.data(), layout, attributes, woven.first + woven.count, count, kernels);
  if (size >= detail::streaming_bytes) hwy::FlushStream();
  return count;
}

std::vector<std::byte> interleave(const RecordLayout& layout, std::span<const NamedVertices> attributes) {
  const std::uint64_t size = layout.size_for(count_vertices(layout, attributes));
  if (size > limit::type_bytes)
    fail(Id::limit_exceeded, "the buffer '{}' would be larger than the limit of 4 GiB", layout.name);
  std::vector<std::byte> bytes(size);
  interleave_into(bytes, layout, attributes);
  return bytes;
}

VertexView attribute_view(std::span<const std::byte> bytes, const RecordLayout& layout, std::string_view name) {
  const RecordLayout::Attribute* attribute = find_named(layout.attributes, name);
  if (attribute == nullptr) fail_unknown(layout, name);
  const std::uint64_t count =
      std::min<std::uint64_t>(layout.count_in(bytes.size()), layout.stride == 0 ? 1 : UINT64_MAX);
  VertexView view{bytes.subspan(count == 0 ? 0 : attribute->offset), attribute->format, to_size(count),
                  to_size(layout.stride)};
  view.columns = attribute->columns;
  view.order = attribute->order;
  view.column_step = info(attribute->format).size;
  return view;
}

}  // namespace tenon
