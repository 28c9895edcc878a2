#pragma once

#include <tenon/gpu/bindings.hpp>
#include <tenon/gpu/pass.hpp>
#include <tenon/gpu/render_state.hpp>
#include <tenon/gpu/vertex_array.hpp>

namespace tenon {

namespace detail {
class Program;
struct DrawArguments;
struct DrawCall;
struct Pipeline;
struct Placement;
struct VertexFeed;

/// Why a draw was not merged with the one before it.
struct Apart {
  enum class Cause : std::uint8_t {
    none,
    forbidden,
    instances,
    effects,
    first,
    pipeline,
    pass_state,
    mesh,
    binding,
    shader,
    few
  };

  Cause cause = Cause::none;
  std::uint32_t slot = 0;  ///< Of the binding.
};

}  // namespace detail

struct ModelOptions {
  Shader shader{};
  std::vector<BufferLayout> buffer_layout{};
  PrimitiveState primitive{};
  DepthState depth{};
  std::optional<BlendState> blend{};  ///< For each attachment that `colors` does not reach.
  std::string vertex_entry_point{};   ///< Each may be left out if the stage has one entry point.
  std::string fragment_entry_point{};
  std::vector<OverrideValue> overrides{};
  std::vector<BindingHint> hints{};
  /// Layouts of your own, checked against the shader, in place of those derived from it. OpenGL has none.
  std::vector<BindGroupLayout> bind_groups{};
  /// Blocks whose runtime array the shader may see as longer than it is, where the minimum binding size forces that.
  std::vector<std::string> padded_arrays{};
  std::string label{};
  std::optional<StencilState> stencil{};
  std::vector<ColorState> colors{};  ///< For the first attachments, one each.
  bool alpha_to_coverage = false;    ///< Where the target has several samples.
};

/// The draw is indexed if indices are set. A count that is left out covers the data that is left, which must be as much
/// in each buffer. With no buffer that steps per instance there is one instance.
struct Draw {
  std::optional<std::uint32_t> vertex_count{};
  std::optional<std::uint32_t> index_count{};
  std::optional<std::uint32_t> instance_count{};
  std::uint32_t first_vertex = 0;
  std::uint32_t first_index = 0;
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;

  friend bool operator==(const Draw&, const Draw&) = default;
};

class Model;

/// Some of a shader's bindings, set once and given to draws. Those that it leaves unset are the model's. It serves
/// every model of that shader, and follows their reloads.
class Material : public Bindings {
 public:
  explicit Material(const Model& model);

 private:
  friend Model;
};

/// A shader with its data, ready to draw. A call that throws changes nothing and draws nothing.
class Model : public Bindings {
 public:
  Model(const Device& device, ModelOptions options);

  [[nodiscard]] VertexArray& vertex_array() noexcept { return vertices_; }
  void set_attributes(std::span<const NamedVertices> attributes) { vertices_.set_attributes(attributes); }
  void set_attributes(std::initializer_list<NamedVertices> attributes) { vertices_.set_attributes(attributes); }
  void set_buffer(std::string_view name, std::span<const std::byte> bytes) { vertices_.set_buffer(name, bytes); }
  void set_buffer(std::string_view name, const BufferRange& range) { vertices_.set_buffer(name, range); }
  void set_indices(IndexView indices, std::optional<IndexFormat> format = {}) {
    vertices_.set_indices(indices, format);
  }
  void set_indices(const BufferRange& range, IndexFormat format) { vertices_.set_indices(range, format); }
  void clear_indices() { vertices_.clear_indices(); }
  template <detail::VertexValue T>
  void set_constant(std::string_view name, const T& value) {
    vertices_.set_constant(name, value);
  }

  void draw(Pass& pass, const Draw& arguments = {}) { draw_with(pass, vertices_, nullptr, arguments); }
  void draw(Pass& pass, const Material& material, const Draw& arguments = {}) {
    draw_with(pass, vertices_, &material, arguments);
  }
  /// Any mesh that feeds the shader's inputs.
  void draw(Pass& pass, const VertexArray& mesh, const Draw& arguments = {}) {
    draw_with(pass, mesh, nullptr, arguments);
  }
  void draw(Pass& pass, const VertexArray& mesh, const Material& material, const Draw& arguments = {}) {
    draw_with(pass, mesh, &material, arguments);
  }
  /// The arguments are four 32-bit words in WebGPU's order, or five if indices are set.
  void draw_indirect(Pass& pass, const BufferRange& arguments) {
    draw_indirect_with(pass, vertices_, nullptr, arguments);
  }
  void draw_indirect(Pass& pass, const VertexArray& mesh, const BufferRange& arguments) {
    draw_indirect_with(pass, mesh, nullptr, arguments);
  }
  void draw_indirect(Pass& pass, const VertexArray& mesh, const Material& material, const BufferRange& arguments) {
    draw_indirect_with(pass, mesh, &material, arguments);
  }

  /// Why this model's last draw did not become one with an earlier draw. Empty if it did.
  [[nodiscard]] std::string why_not_merged() const;

  /// Takes an edited shader, and keeps every value that still fits. Handles into a block whose layout is unchanged
  /// stay valid. If this throws, the old shader goes on drawing.
  void reload(const Shader& edited);

 private:
  friend Material;

  /// What a pipeline depends on, beside the options.
  struct PipelineKey {
    std::uint32_t target = 0;
    std::uint32_t slots = 0;
    std::uint64_t strip_width = 0;
    std::uint64_t unfilterable = 0;

    friend bool operator==(const PipelineKey&, const PipelineKey&) = default;
  };

  struct KnownPipeline {
    PipelineKey key{};
    detail::Pipeline* pipeline = nullptr;  ///< The program owns it.
  };

  void draw_with(const Pass& pass, const VertexArray& mesh, const Material* material, const Draw& arguments);
  [[nodiscard]] detail::DrawCall call_of(const Pass& pass, const detail::VertexState& vertices,
                                         const Material* material) const;
  void plan_and_record(const Pass& pass, detail::VertexState& vertices, const Material* material,
                       const Draw& arguments);
  void draw_indirect_with(const Pass& pass, const VertexArray& mesh, const Material* material,
                          const BufferRange& arguments);
  [[nodiscard]] detail::VertexFeed& feed_from(detail::VertexState& vertices) const;
  [[nodiscard]] detail::BindingTable& table_of(const Material& material) const;
  void choose_pipeline(const PipelineKey& key, const detail::VertexState& vertices, const detail::VertexFeed& feed,
                       const detail::RenderTargetState& target);
  void record(const Pass& pass, detail::VertexState& vertices, detail::VertexFeed& feed, const Material* material,
              const detail::DrawArguments& arguments, const detail::Placement* indirect);
  [[nodiscard]] detail::Pipeline& pipeline_of(detail::Program& program, const detail::VertexState& vertices,
                                              const detail::VertexFeed& feed,
                                              const detail::RenderTargetState& target) const;

  // What each draw reads comes first, and lies together.
  KnownPipeline last_;
  detail::Apart apart_;
  std::uint32_t inputs_id_ = 0;
  Topology topology_;
  const EntryPoint* entry_ = nullptr;  ///< Of the vertex stage.
  ModelOptions options_;
  VertexArray vertices_;
  std::vector<KnownPipeline> pipelines_;
  std::optional<RenderTargetFormat> newest_target_;
};

}  // namespace tenon
