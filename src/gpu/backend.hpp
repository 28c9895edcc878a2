#pragma once

#include <functional>

#include <tenon/gpu/model.hpp>
#include <tenon/gpu/surface.hpp>

#include "gpu/commands.hpp"
#include "shader/draw_records.hpp"

// What a graphics API must provide. Checks, order, lifetime and caches are dealt with once, above this.

namespace tenon::detail {

struct Capabilities {
  /// There is one bind group, whose entries are found by name. Textures come with their samplers, each element of an
  /// array of bindings is an entry, and vertex inputs are given their locations.
  bool binds_by_name = false;
  bool needs_fragment_stage = false;
  /// A barrier needs no new pass, and one command may write a resource that it also uses in another way.
  bool orders_within_passes = false;
  /// The user's own calls run between tenon's, in one stream.
  bool shares_context = false;
  bool rows_from_bottom = false;     ///< Of what is drawn.
  bool pads_outputs = false;         ///< An output may have fewer components than its attachment.
  bool samples_multisampled = true;  ///< Of the textures that tenon makes.
  bool independent_colors = true;    ///< Attachments may differ in their blending and write masks.
  bool negative_base_vertex = true;
  std::uint32_t texture_layers = 256;
  std::uint32_t volume_side = 256;
  bool can_wait = true;  ///< In a browser a fence passes only after the program has returned to it.
  bool indirect_draws = true;
  bool indirect_index_offset = true;        ///< The indices of an indirect draw may start anywhere in their buffer.
  std::uint32_t target_bytes = UINT32_MAX;  ///< The most that the `target_cost` of a pass's colours may add up to.
};

struct FormatSupport {
  bool exists = true;
  std::uint32_t sample_counts = 1 | 4;  ///< Of an attachment, or-ed together. 0 if it cannot be drawn to.
  bool resolves = true;
  bool blends = true;
  bool stores = true;
  /// The bytes for each texel that is read back. The texel's own come first. 0 if it cannot be read.
  std::uint32_t read_size = 0;
  std::uint32_t target_cost = 0;
};

enum class BufferUsage : std::uint8_t { vertex, index, uniform, storage, indirect, copy_from, copy_to, download };

class BufferUsages {
 public:
  constexpr BufferUsages(std::initializer_list<BufferUsage> usages = {}) noexcept {
    for (const BufferUsage usage : usages) add(usage);
  }
  constexpr void add(BufferUsage usage) noexcept { bits_ |= 1U << static_cast<unsigned>(usage); }
  [[nodiscard]] constexpr bool has(BufferUsage usage) const noexcept {
    return (bits_ >> static_cast<unsigned>(usage) & 1U) != 0;
  }

 private:
  unsigned bits_ = 0;
};

/// All but `download`, which goes with `copy_to` alone.
inline constexpr BufferUsages any_usage{BufferUsage::vertex,  BufferUsage::index,    BufferUsage::uniform,
                                        BufferUsage::storage, BufferUsage::indirect, BufferUsage::copy_from,
                                        BufferUsage::copy_to};

struct ProgramDescription {
  Shader shader;
  std::vector<const EntryPoint*> entries{};  ///< Vertex and fragment, or compute.
  std::vector<BindGroupLayout> groups{};
  std::vector<const Binding*> loose_uniforms{};  ///< Or push constants.
  std::vector<VertexSlot::Attribute> inputs{};
  std::string label{};
  bool filters_as_bound = false;         ///< The layouts are tenon's, and may change with the textures that are bound.
  std::optional<DrawRecords> records{};  ///< For the variant that draws merged draws. The last group is theirs.
};

/// What the fragment stage writes to one attachment.
struct ColorOutput {
  std::string name;
  std::uint32_t location = 0;
  Shape shape{};
};

struct NativeProgram : Native {
  std::vector<ColorOutput> outputs;
};

struct ColorTarget : ColorState {
  TextureFormat format = TextureFormat::rgba8unorm;
  bool is_written = false;  ///< If not, the attachment must stay as it is.
};

struct RenderDescription {
  const VertexInput& input;
  PrimitiveState primitive;
  DepthState depth;
  std::optional<StencilState> stencil;
  bool alpha_to_coverage;
  const RenderTargetFormat& target;
  bool is_flipped;  ///< As in `Attachments`.
  std::optional<IndexFormat> strip_index_format;
  std::vector<ColorTarget> colors{};
};

/// The bytes of a buffer on their way to the CPU.
class Download : public Native {
 public:
  [[nodiscard]] virtual bool is_ready() = 0;
  /// Waits, and lends the bytes for the time of the call.
  virtual void read(const std::function<void(std::span<const std::byte>)>& take) = 0;
};

/// What shows pictures in a window.
class Swapchain : public Native {
 public:
  /// The texture is `rgba8unorm`, or its sRGB form, as drawn by the submissions so far. Returns false to drop the
  /// frame.
  virtual bool present(Native& texture, std::uint32_t width, std::uint32_t height, bool vsync) = 0;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  DeviceInfo info;
  Capabilities capabilities;
  /// Refuses a call that the driver could not take now, before it changes anything.
  virtual void require_reachable() {}
  [[nodiscard]] virtual FormatSupport support(TextureFormat format) = 0;

  // Buffers and textures start as zeros.
  virtual NativePtr make_buffer(std::uint64_t size, BufferUsages usages, std::string_view label) = 0;
  virtual NativePtr make_texture(const TextureOptions& options) = 0;
  virtual NativePtr make_sampler(const SamplerOptions& options) = 0;
  virtual NativePtr make_target(const Attachments& attachments) = 0;
  virtual std::unique_ptr<Swapchain> make_swapchain(const Window& window, bool srgb) = 0;

  /// Those of the module's `tested_extensions` that the driver defines a macro for.
  virtual std::vector<std::string> defined_extensions(const ShaderModule& /*module*/) { return {}; }
  virtual std::shared_ptr<NativeProgram> make_program(const ProgramDescription& description) = 0;
  /// A compute pipeline if `render` is null.
  virtual NativePtr make_pipeline(const std::shared_ptr<NativeProgram>& program, const RenderDescription* render) = 0;
  virtual NativePtr make_bind_group(NativeProgram& program, std::size_t group,
                                    std::span<const BoundResource> resources) = 0;

  // These take effect after the submissions so far, and before the next. Offsets and sizes are multiples of 4.
  virtual void write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void write_texture(Native& texture, const TextureRegion& region, std::span<const std::byte> pixels) = 0;

  virtual void submit(const CommandList& list) = 0;
  /// Adds state and draws to a pass that the user submits. Never called where the backend `shares_context`.
  virtual void draw_into(Native& /*pass*/, const CommandList& /*list*/) {}

  /// Marks the end of the submissions so far. Fences pass in the order of their numbers.
  virtual void add_fence(std::uint64_t number) = 0;
  /// The number of the last that the GPU has passed, or 0. It waits until that is at least `least`.
  virtual std::uint64_t passed_fence(std::uint64_t least) = 0;
  /// For a buffer of the usage `download`, which the submissions so far have filled.
  virtual std::unique_ptr<Download> download(const NativePtr& buffer, std::uint64_t size) = 0;
};

/// The outputs of a fragment stage that have their locations stated.
[[nodiscard]] std::vector<ColorOutput> located_outputs(std::span<const Variable> outputs);

/// What an attachment is to hold after a clear. For an integer format these are whole numbers in its range.
[[nodiscard]] std::array<double, 4> clear_value(TextureFormat format, const std::array<float, 4>& color);

[[nodiscard]] std::uint32_t channel_count(TextureFormat format);

}  // namespace tenon::detail
