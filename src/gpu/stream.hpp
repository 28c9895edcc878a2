#pragma once

#include "gpu/device_state.hpp"

namespace tenon::detail {

/// Keeps bytes that the CPU owns on the GPU. They have a buffer of their own, which gets only what changed. While a
/// recorded draw still needs that buffer, changed bytes take a fresh range of the per-frame buffer instead.
class Stream {
 public:
  struct Source {
    std::span<const std::byte> bytes;
    Version version;
    std::uint64_t size;  ///< To bind: a multiple of 4, and no less than the bytes.
    std::uint64_t align;
    std::string_view label = "tenon mesh";
    const Block* block = nullptr;  ///< Knows what changed.
    bool per_frame = false;        ///< Small and likely to change: never worth a buffer of its own.
  };

  [[nodiscard]] bool is_current(const DeviceState& device, Version version, std::uint64_t align) const noexcept {
    return version == placed_version_ &&
           (placed_frame_ == 0 || (placed_frame_ == device.frame() && (placement_.offset & (align - 1)) == 0));
  }
  void update(DeviceState& device, const Source& source);
  /// Takes a fresh range of the per-frame buffer.
  void place(DeviceState& device, const Source& source) {
    device.arena.place(device, source.bytes, source.size, source.align, placement_);
    placed_frame_ = device.frame();
    placed_version_ = source.version;
  }
  /// True while a recorded draw needs the stream's own buffer.
  [[nodiscard]] bool is_busy(const DeviceState& device) const noexcept { return home_ && device.is_busy(*home_); }
  /// Makes the next update send everything.
  void invalidate() noexcept { placed_version_ = home_version_ = 0; }
  [[nodiscard]] const Placement& placement() const noexcept { return placement_; }

 private:
  void update_home(DeviceState& device, const Source& source);

  Placement placement_;
  Version placed_version_ = 0;
  std::uint64_t placed_frame_ = 0;  ///< 0 while the placement is the home buffer.
  NativePtr home_;
  std::uint64_t home_capacity_ = 0;
  Version home_version_ = 0;
};

}  // namespace tenon::detail
