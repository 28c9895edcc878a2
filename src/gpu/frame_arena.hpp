#pragma once

#include "gpu/backend.hpp"
#include "pack/copy.hpp"

namespace tenon::detail {

class DeviceState;

/// Where some bytes are on the GPU.
struct Placement {
  NativePtr buffer{};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  /// True if this is `whole` without its first `skip` bytes.
  [[nodiscard]] bool is(const Placement& whole, std::uint64_t skip) const noexcept {
    return buffer == whole.buffer && offset == whole.offset + skip && size == whole.size - skip;
  }
};

/// Bytes that were just written stall the wide loads of `memcpy`, so a small block is copied in narrow pieces.
inline void copy_fresh_bytes(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  if (size > 256 || size % 16 != 0) return copy_bytes(to, from, size);
  for (std::size_t done = 0; done < size; done += 16) std::memcpy(to + done, from + done, 16);
}

/// The per-frame buffer. Data is gathered on the CPU and uploaded in one piece. It grows by chunks, and a frame that
/// needed several leaves one large enough for all of them.
class FrameArena {
 public:
  /// Copies the bytes, followed by zeros up to `size`. `align` is a power of two, and at least 4.
  void place(DeviceState& device, std::span<const std::byte> bytes, std::uint64_t size, std::uint64_t align,
             Placement& placement) {
    std::uint64_t offset = chunks_.empty() ? 0 : (chunks_.back().used + align - 1) & ~(align - 1);
    if (chunks_.empty() || offset + size > chunks_.back().bytes.size()) [[unlikely]] {
      add_chunk(device, size);
      offset = 0;
    }
    Chunk& chunk = chunks_.back();
    chunk.used = offset + size;
    if (placement.buffer != chunk.buffer) [[unlikely]]
      placement.buffer = chunk.buffer;
    placement.offset = offset;
    placement.size = size;
    copy_fresh_bytes(&chunk.bytes[offset], bytes.data(), bytes.size());
    if (size > bytes.size()) std::memset(&chunk.bytes[offset + bytes.size()], 0, size - bytes.size());
  }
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

  void add_chunk(DeviceState& device, std::uint64_t least);

  std::vector<Chunk> chunks_;
  std::uint64_t next_capacity_ = 256U << 10U;
};

}  // namespace tenon::detail
