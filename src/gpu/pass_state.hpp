#pragma once

#include "gpu/resources.hpp"

namespace tenon::detail {

/// Records into one pass, and leaves out whatever would set a state that is already set.
/// The backend's pass may be ended and begun again in between, to let other work keep its place in the order.
class PassState {
 public:
  /// The device's compute pass.
  explicit PassState(DeviceState& device);
  explicit PassState(const RenderTargetState& target);
  /// A pass of the user's own.
  PassState(std::shared_ptr<DeviceState> device, NativePtr native, RenderTargetFormat format, Sharing sharing);

  [[nodiscard]] DeviceState& device() const noexcept { return device_; }
  [[nodiscard]] const RenderTargetFormat& format() const noexcept { return attachments_.format; }
  [[nodiscard]] std::uint32_t format_id() const noexcept { return format_id_; }
  /// True if its draws wait for the user to submit them.
  [[nodiscard]] bool is_foreign() const noexcept { return foreign_; }
  [[nodiscard]] bool draws_to(const Native& texture) const noexcept;

  /// Comes before the commands of each draw.
  void resume() {
    if (device_.activate(*this) || !exclusive_) begin({.clear = {}, .clear_depth = {}});
  }
  void begin(const PassOptions& options);
  void end() {
    device_.deactivate(*this);
    if (!foreign_) device_.flush();
  }

  /// True if the last draw left this revision of a mesh bound, and the next can count on that.
  [[nodiscard]] bool holds_mesh(std::uint64_t revision) const noexcept {
    return revision == mesh_revision_ && mesh_submission_ == device_.submission() && exclusive_ &&
           device_.is_active(*this);
  }
  void note_mesh(std::uint64_t revision) noexcept {
    mesh_revision_ = revision;
    mesh_submission_ = device_.submission();
  }

  bool use(const NativePtr& object) { return device_.use(object, foreign_); }

  void set_pipeline(const NativePtr& pipeline, const Native& program) {
    use(pipeline);
    if (pipeline != pipeline_) change_pipeline(pipeline, program);
  }
  /// The caller notes the use of the bind group, and of all that is in it.
  void set_bind_group(std::uint32_t group, const NativePtr& bind_group,
                      std::span<const std::uint32_t> dynamic_offsets) {
    bool same = group < groups_.size() && groups_[group].bind_group == bind_group;
    if (!same) change_bind_group(group, bind_group, dynamic_offsets.size());
    std::uint32_t* current = groups_[group].dynamic_offsets.data();
    for (const std::uint32_t offset : dynamic_offsets) {
      if (std::exchange(*current++, offset) != offset) same = false;
    }
    if (same) return;
    ++device_.statistics.state_changes;
    device_.backend().set_bind_group(group, *bind_group, dynamic_offsets);
  }
  void set_loose_uniform(std::size_t index, std::span<const std::byte> bytes);
  void set_vertex_buffer(std::uint32_t slot, const Placement& placement, std::uint64_t skip) {
    use(placement.buffer);
    if (slot >= vertex_buffers_.size() || !vertex_buffers_[slot].is(placement, skip))
      change_vertex_buffer(slot, placement, skip);
  }
  void set_index_buffer(const Placement& placement, IndexFormat format) {
    use(placement.buffer);
    if (format != index_format_ || !index_buffer_.is(placement, 0)) change_index_buffer(placement, format);
  }

 private:
  struct Group {
    NativePtr bind_group;
    std::vector<std::uint32_t> dynamic_offsets;
  };

  void change_pipeline(const NativePtr& pipeline, const Native& program);
  void change_bind_group(std::uint32_t group, const NativePtr& bind_group, std::size_t dynamic_offsets);
  void change_vertex_buffer(std::uint32_t slot, const Placement& placement, std::uint64_t skip);
  void change_index_buffer(const Placement& placement, IndexFormat format);
  void identify_format();

  std::shared_ptr<DeviceState> owner_;  ///< Null for the pass that the device owns.
  DeviceState& device_;
  NativePtr target_;
  Attachments attachments_;
  std::uint32_t format_id_ = 0;
  bool foreign_ = false;
  bool exclusive_;

  NativePtr pipeline_;
  const Native* program_ = nullptr;
  std::vector<Group> groups_;
  std::vector<std::vector<std::byte>> loose_uniforms_;
  std::uint64_t mesh_revision_ = 0;
  std::uint64_t mesh_submission_ = 0;
  std::vector<Placement> vertex_buffers_;
  Placement index_buffer_;
  IndexFormat index_format_ = IndexFormat::uint16;
};

}  // namespace tenon::detail
