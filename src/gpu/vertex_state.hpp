#pragma once

#include "gpu/pass_state.hpp"
#include "gpu/stream.hpp"

namespace tenon::detail {

/// Vertices or indices: bytes that the CPU owns, or a range on the GPU.
struct MeshData {
  std::vector<std::byte> bytes;
  Version version = 0;  ///< 0 until it is set.
  Stream stream;
  std::optional<Placement> range;

  void changed() noexcept {
    ++version;
    range.reset();
  }
  void prepare(DeviceState& device) {
    if (range || stream.is_current(device, version, 4)) return;
    stream.update(device, {bytes, version, round_up(std::max<std::size_t>(bytes.size(), 1), 4), 4});
  }
  [[nodiscard]] const Placement& placement() const noexcept { return range ? *range : stream.placement(); }
};

class VertexState {
 public:
  VertexState(std::shared_ptr<DeviceState> owner, const EntryPoint& entry, std::span<const BufferLayout> layout,
              Topology primitive);

  const std::shared_ptr<DeviceState> device;
  const Topology topology;

  void set_attributes(std::span<const AttributeData> attributes);
  void set_buffer(std::string_view name, std::span<const std::byte> bytes);
  void set_buffer(std::string_view name, const BufferRange& range);
  void set_constant(std::string_view name, const VertexView& value);
  void set_indices(IndexView indices, std::optional<IndexFormat> format);
  void set_indices(const BufferRange& range, IndexFormat format);
  void clear_indices() noexcept {
    index_format_.reset();
    revise();
  }

  /// Takes over the data of every buffer that is laid out as before, and the indices.
  void inherit(const VertexState& old);

  /// In the formats that the device reads.
  [[nodiscard]] const VertexInput& input() const noexcept { return input_; }
  /// Equal for arrays that feed the same inputs, and for those with the same slots.
  [[nodiscard]] std::uint32_t inputs_id() const noexcept { return inputs_id_; }
  [[nodiscard]] std::uint32_t slots_id() const noexcept { return slots_id_; }
  [[nodiscard]] std::optional<IndexFormat> index_format() const noexcept { return index_format_; }

  /// Changes with any data, and no other array on the device has the same.
  [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }

  /// Fills in the counts, and refuses a draw that would read past the data.
  [[nodiscard]] DrawCommand plan(const Draw& draw) const;
  void require_data() const {
    if (!complete_) fail_incomplete();
  }
  /// OpenGL has no offset for the indices of an indirect draw, so they never go to the per-frame buffer.
  void prepare(bool indirect);
  [[nodiscard]] std::uint64_t index_offset() const noexcept { return index_format_ ? indices_.placement().offset : 0; }
  void apply(PassState& pass) const;

 private:
  struct Records {
    MeshData data{};
    RecordLayout read{};                  ///< The attributes that the shader reads.
    RecordLayout held{};                  ///< Those that the bytes hold.
    std::vector<std::string> swizzled{};  ///< Declared as BGRA, and kept as RGBA.
    std::uint64_t count = 0;
    bool constant = false;
  };

  /// The buffer with the fewest records among those of one step mode.
  struct Supply {
    std::uint64_t count = UINT64_MAX;
    std::size_t buffer = 0;
  };

  [[nodiscard]] std::size_t buffer_named(std::string_view name) const;
  [[nodiscard]] std::size_t buffer_holding(std::string_view attribute) const;
  [[nodiscard]] Records& accept_records(std::size_t buffer, std::uint64_t size);
  void gather(std::size_t buffer, std::vector<AttributeData>& given, RecordLayout& layout) const;
  void settle();
  void revise() noexcept { revision_ = ++device->mesh_revisions; }
  [[noreturn]] void fail_incomplete() const;
  [[noreturn]] void fail_supply(const Supply& supply, std::int64_t first, std::int64_t end,
                                std::string_view what) const;
  void check_supply(const Supply& supply, std::int64_t first, std::int64_t end, std::string_view what) const {
    if (first < 0 || end > UINT32_MAX || static_cast<std::uint64_t>(end) > supply.count)
      fail_supply(supply, first, end, what);
  }
  void check_index_values(const DrawCommand& command) const;

  VertexInput input_;
  std::vector<Records> records_;
  std::uint32_t inputs_id_ = 0;
  std::uint32_t slots_id_ = 0;
  std::uint64_t revision_ = ++device->mesh_revisions;
  bool complete_ = false;
  Supply vertices_;
  Supply instances_;

  MeshData indices_;
  std::optional<IndexFormat> index_format_;
  std::uint64_t index_count_ = 0;
  IndexRange index_range_;
};

}  // namespace tenon::detail
