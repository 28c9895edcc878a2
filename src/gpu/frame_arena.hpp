#pragma once

#include "gpu/backend.hpp"

namespace tenon::detail {

class DeviceState;

/// Where some bytes are on the GPU.
struct Placement {
  NativePtr buffer{};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// The per-frame buffer. Data is gathered on the CPU and uploaded in one piece. It grows by chunks, and a frame that
/// needed several leaves one large enough for all of them.
class FrameArena {
 public:
  /// Copies the bytes, followed by zeros up to `size`. `align` is a power of two, and at least 4.
  void place(DeviceState& device, std::span<const std::byte> bytes, std::uint64_t size, std::uint64_t align,
             Placement& placement);
  void upload(DeviceState& device);
  void reset(const Limits& limits);

  [[nodiscard]] bool is_uploaded() const noexcept;
  [[nodiscard]] bool is_half_full() const noexcept;

 private:
  struct Chunk {
    NativePtr buffer;
    std::vector<std::byte> bytes;
    std::uint64_t used = 0;
    std::uint64_t uploaded = 0;
  };

  std::vector<Chunk> chunks_;
  std::uint64_t next_capacity_ = 256U << 10U;
};

}  // namespace tenon::detail
