#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gpu/vertex_state.hpp"

namespace tenon {
namespace {

/// The nearest to the data's own that every device reads.
VertexFormat format_for(const VertexView& values) {
  const Encoding encoding = values.encoding == Encoding::float64 ? Encoding::float32 : values.encoding;
  const std::optional<VertexFormat> own = find_vertex_format(encoding, values.components);
  return own && !info(*own).webgl_only() ? *own : *find_vertex_format(encoding, 4);
}

/// Stands for a shader that reads every attribute as it is.
EntryPoint reading_all(std::span<const BufferLayout> buffers, std::span<const NamedVertices> data) {
  EntryPoint entry;
  for (const BufferLayout& buffer : buffers) {
    for (const AttributeLayout& attribute : attributes_of(buffer)) {
      if (attribute.location)
        fail(Id::vertex_layout_invalid, "a mesh with no shader needs names, but '{}' has an attribute by location",
             buffer.name);
      const FormatInfo& format = info(attribute.format);
      const NamedVertices* given = find_named(data, attribute.attribute);
      const Type column = Type::vector(shader_scalar_of(format.encoding), format.components, scalar);
      const std::uint32_t columns = given != nullptr ? given->values.columns : 1;
      entry.inputs.push_back({attribute.attribute, {}, columns > 1 ? Type::array(column, columns) : column});
    }
  }
  return entry;
}

}  // namespace

VertexArray::VertexArray(const Device& device, std::span<const BufferLayout> buffers,
                         std::span<const NamedVertices> attributes, std::optional<IndexView> indices,
                         Topology topology) {
  std::vector<BufferLayout> layout{buffers.begin(), buffers.end()};
  std::vector<std::string> flat_lists;
  for (const NamedVertices& attribute : attributes) {
    const auto lists_it = [&](const BufferLayout& buffer) {
      return std::ranges::contains(attributes_of(buffer), attribute.name, &AttributeLayout::attribute);
    };
    if (std::ranges::any_of(layout, lists_it)) continue;
    layout.push_back({std::string{attribute.name}, format_for(attribute.values)});
    if (attribute.values.components == 1) flat_lists.emplace_back(attribute.name);
  }
  state_ = std::make_unique<detail::VertexState>(detail::state_of(device), reading_all(layout, attributes), layout,
                                                 topology);
  state_->flat_lists = std::move(flat_lists);
  set_attributes(attributes);
  if (indices) set_indices(*indices);
}

VertexArray::VertexArray(const Device& device, const ShaderLayout& shader, std::span<const BufferLayout> buffers,
                         const VertexArrayOptions& options)
    : state_(std::make_unique<detail::VertexState>(detail::state_of(device),
                                                   shader.entry_point(Stage::vertex, options.entry_point), buffers,
                                                   options.topology)) {}

VertexArray::VertexArray(VertexArray&& other) noexcept = default;
VertexArray& VertexArray::operator=(VertexArray&& other) noexcept = default;
VertexArray::~VertexArray() = default;

void VertexArray::fail_moved() { fail(Id::invalid_argument, "the vertex array was moved from"); }

void VertexArray::set_attributes(std::span<const NamedVertices> attributes) { state().set_attributes(attributes); }
void VertexArray::set_buffer(std::string_view name, std::span<const std::byte> bytes) {
  state().set_buffer(name, bytes);
}
void VertexArray::set_buffer(std::string_view name, const BufferRange& range) { state().set_buffer(name, range); }
void VertexArray::set_constant_view(std::string_view name, const VertexView& value) {
  state().set_constant(name, value);
}
void VertexArray::set_indices(IndexView indices, std::optional<IndexFormat> format) {
  state().set_indices(indices, format);
}
void VertexArray::set_indices(const BufferRange& range, IndexFormat format) { state().set_indices(range, format); }
void VertexArray::clear_indices() { state().clear_indices(); }
const VertexInput& VertexArray::input() const { return state().first_feed().input; }

}  // namespace tenon
