#pragma once

#include "gpu/handles.hpp"
#include "gpu/stream.hpp"

namespace tenon::detail {

/// Vertices or indices: bytes that the CPU owns, or a range on the GPU.
struct MeshData {
  std::vector<std::byte> bytes;
  Version version = 0;  ///< 0 until it is set.
  Stream stream;
  std::optional<BufferView> range;

  void changed() noexcept {
    ++version;
    range.reset();
  }
  void take(BufferView view) noexcept {
    ++version;
    bytes = std::vector<std::byte>{};
    stream = {};
    range = std::move(view);
  }
  [[nodiscard]] std::uint64_t size(std::string_view name) const {
    return range ? range->placement(name).size : bytes.size();
  }
  [[nodiscard]] Placement prepare(Scheduler& scheduler, BufferUsage usage, std::string_view name);
};

/// The buffer with the fewest records among those of one step mode.
struct Supply {
  std::uint64_t count = UINT64_MAX;
  std::size_t buffer = 0;
  std::optional<std::size_t> longer{};  ///< One that has more.
  std::uint64_t longer_count = 0;
};

/// How a mesh feeds one set of shader inputs.
struct VertexFeed {
  VertexInput input;                 ///< In the formats that the device reads. Its buffers are the mesh's.
  std::vector<RecordLayout> read{};  ///< For each buffer, the attributes that the shader reads.
  std::uint32_t inputs_id = 0;       ///< Equal for the same inputs.
  std::uint32_t slots_id = 0;        ///< Equal for the same slots.
  bool is_complete = false;
  Supply vertices{};
  Supply instances{};
  BoundMesh bound{};
  std::uint64_t bound_in = 0;  ///< The generation of the per-frame buffer that `bound` holds for, or 0.
};

class VertexState {
 public:
  VertexState(std::shared_ptr<DeviceState> owner, const EntryPoint& entry, std::span<const BufferLayout> layout,
              Topology primitive);

  std::uint64_t stamp = fresh_id();  ///< Changes with the data.
  const std::shared_ptr<DeviceState> device;
  const Topology topology;
  std::vector<std::string>
      flat_lists;  ///< Attributes that were given as plain numbers, with no format or shader to group them.

  void set_attributes(std::span<const NamedVertices> attributes);
  void set_buffer(std::string_view name, std::span<const std::byte> bytes);
  void set_buffer(std::string_view name, const BufferRange& range);
  void set_constant(std::string_view name, const VertexView& value);
  void set_indices(IndexView indices, std::optional<IndexFormat> format);
  void set_indices(const BufferRange& range, IndexFormat format);
  void clear_indices() noexcept {
    index_format_.reset();
    revise();
  }

  /// Takes over the data of every buffer that is laid out as before, and the indices. Warns of the rest.
  [[nodiscard]] Diagnostics inherit(const VertexState& old);

  /// For the inputs that it was made with.
  [[nodiscard]] VertexFeed& first_feed() noexcept { return *feeds_[0]; }
  /// Refuses inputs that it does not feed. `inputs_id` is that of a feed for the same entry point.
  [[nodiscard]] VertexFeed& feed(const EntryPoint& entry, std::uint32_t inputs_id) {
    for (const std::unique_ptr<VertexFeed>& known : feeds_) {
      if (known->inputs_id == inputs_id) return *known;
    }
    return add_feed(entry);
  }
  [[nodiscard]] std::optional<IndexFormat> index_format() const noexcept { return index_format_; }

  /// Fills in the counts, and refuses a draw that would read past the data.
  [[nodiscard]] DrawArguments plan(const VertexFeed& feed, const Draw& draw);
  void require_data(const VertexFeed& feed) {
    if (seen_moves_ != device->buffer_moves) [[unlikely]]
      follow_buffers();
    if (!feed.is_complete) fail_incomplete(feed);
  }
  /// Puts the data on the GPU.
  [[nodiscard]] BoundMesh& prepare(VertexFeed& feed, bool indirect) {
    if (feed.bound_in != device->scheduler().arena_generation() || indirect) bind(feed, indirect);
    return feed.bound;
  }

 private:
  struct Records {
    MeshData data{};
    RecordLayout read{};                  ///< The attributes that the first feed reads.
    RecordLayout held{};                  ///< Those that the bytes hold.
    std::vector<std::string> swizzled{};  ///< Declared as BGRA, and kept as RGBA.
    std::uint64_t count = 0;
    bool constant = false;
  };

  [[nodiscard]] std::size_t buffer_named(std::string_view name) const;
  [[nodiscard]] std::size_t buffer_holding(std::string_view attribute) const;
  [[nodiscard]] Records& accept_records(std::size_t buffer, std::uint64_t size);
  void gather(std::size_t buffer, std::vector<NamedVertices>& given, RecordLayout& layout) const;
  void settle();
  void settle(VertexFeed& feed);
  void revise() noexcept {
    stamp = fresh_id();
    for (const std::unique_ptr<VertexFeed>& feed : feeds_) feed->bound_in = 0;
  }
  VertexFeed& add_feed(VertexInput input);
  VertexFeed& add_feed(const EntryPoint& entry);
  /// The records that a feed can read from a buffer, or nothing if one of its attributes has no data.
  [[nodiscard]] std::optional<std::uint64_t> count_for(const VertexFeed& feed, std::size_t buffer) const;
  void follow_buffers();
  void bind(VertexFeed& feed, bool indirect);
  /// For a count that is left out.
  [[nodiscard]] std::uint32_t all_of(const Supply& supply, std::uint32_t first, std::string_view what) const;
  [[noreturn]] void fail_incomplete(const VertexFeed& feed) const;
  [[noreturn]] void fail_unequal(const Supply& supply, std::string_view what) const;
  [[noreturn]] void fail_supply(const Supply& supply, std::int64_t first, std::int64_t end,
                                std::string_view what) const;
  void check_supply(const Supply& supply, std::int64_t first, std::int64_t end, std::string_view what) const {
    if (first < 0 || end > UINT32_MAX || static_cast<std::uint64_t>(end) > supply.count)
      fail_supply(supply, first, end, what);
  }
  void check_index_values(const Supply& vertices, const DrawArguments& command) const;

  std::vector<VertexBuffer> buffers_;
  std::vector<Records> records_;
  std::vector<std::unique_ptr<VertexFeed>> feeds_;
  std::uint64_t seen_moves_ = 0;

  MeshData indices_;
  std::optional<IndexFormat> index_format_;
  std::uint64_t index_count_ = 0;
  IndexRange index_range_;
};

}  // namespace tenon::detail
