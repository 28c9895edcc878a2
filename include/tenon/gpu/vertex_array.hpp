#pragma once

#include <tenon/fit/vertex_input.hpp>
#include <tenon/gpu/buffer.hpp>
#include <tenon/pack/indices.hpp>
#include <tenon/pack/vertices.hpp>

namespace tenon {

namespace detail {
class VertexState;
}

struct VertexArrayOptions {
  Topology topology = Topology::triangle_list;
  std::string entry_point{};  ///< May be left out if there is one vertex entry point.
};

/// The vertex and index data of a mesh. Any model whose inputs it feeds, by name, can draw it. What is set between two
/// draws belongs to the second.
class VertexArray {
 public:
  /// With no shader. An attribute that the layout does not list gets a buffer of its own, in the format that it has.
  VertexArray(const Device& device, std::span<const BufferLayout> buffers, std::span<const NamedVertices> attributes,
              std::optional<IndexView> indices = {}, Topology topology = Topology::triangle_list);
  VertexArray(const Device& device, std::span<const BufferLayout> buffers,
              std::initializer_list<NamedVertices> attributes, std::optional<IndexView> indices = {},
              Topology topology = Topology::triangle_list)
      : VertexArray(device, buffers, std::span{attributes}, indices, topology) {}
  /// Checked against one shader's inputs at once. An input that the layout does not list gets a buffer of its own name.
  VertexArray(const Device& device, const ShaderLayout& shader, std::span<const BufferLayout> buffers,
              const VertexArrayOptions& options = {});
  VertexArray(VertexArray&& other) noexcept;
  VertexArray& operator=(VertexArray&& other) noexcept;
  ~VertexArray();

  /// Converts and interleaves. An attribute that is left out keeps its data, if the number of vertices is the same.
  void set_attributes(std::span<const NamedVertices> attributes);
  void set_attributes(std::initializer_list<NamedVertices> attributes) { set_attributes(std::span{attributes}); }

  /// Records that are in the buffer's layout already.
  void set_buffer(std::string_view name, std::span<const std::byte> bytes);
  void set_buffer(std::string_view name, const BufferRange& range);

  /// One value for every vertex, for an attribute that has a buffer to itself.
  template <detail::VertexValue T>
  void set_constant(std::string_view name, const T& value) {
    set_constant_view(name, Strided<const T>{&value, 1});
  }

  /// By default in the smallest format that holds them. Their values are checked against the vertices at each draw.
  void set_indices(IndexView indices, std::optional<IndexFormat> format = {});
  /// Indices on the GPU, whose values tenon cannot check.
  void set_indices(const BufferRange& range, IndexFormat format);
  void clear_indices();

  [[nodiscard]] const VertexInput& input() const;

 private:
  friend class Model;
  [[noreturn]] static void fail_moved();
  [[nodiscard]] detail::VertexState& state() const {
    if (!state_) fail_moved();
    return *state_;
  }
  void set_constant_view(std::string_view name, const VertexView& value);

  std::unique_ptr<detail::VertexState> state_;
};

}  // namespace tenon
