#include "gpu/frame_arena.hpp"

#include <algorithm>
#include <bit>

#include "gpu/device_state.hpp"

namespace tenon::detail {

void FrameArena::add_chunk(DeviceState& device, std::uint64_t least) {
  const std::uint64_t capacity = std::max(next_capacity_, least);
  chunks_.push_back({device.make_buffer(capacity, "tenon frame"), std::vector<std::byte>(capacity)});
  next_capacity_ = std::min(capacity * 2, device.limits().buffer_size);
}

void FrameArena::upload(DeviceState& device) {
  for (Chunk& chunk : chunks_) {
    device.upload(*chunk.buffer, chunk.uploaded,
                  std::span{chunk.bytes}.subspan(chunk.uploaded, chunk.used - chunk.uploaded));
    chunk.uploaded = chunk.used;
  }
}

void FrameArena::reset(const Limits& limits) {
  if (chunks_.size() > 1) {
    std::uint64_t total = 0;
    for (const Chunk& chunk : chunks_) total += chunk.used;
    next_capacity_ = std::min(std::bit_ceil(total + (total / 8)), limits.buffer_size);
    chunks_.clear();
  }
  for (Chunk& chunk : chunks_) chunk.used = chunk.uploaded = 0;
}

bool FrameArena::is_uploaded() const noexcept {
  return std::ranges::all_of(chunks_, [](const Chunk& chunk) { return chunk.uploaded == chunk.used; });
}

bool FrameArena::is_half_full() const noexcept {
  return chunks_.size() > 1 || (!chunks_.empty() && chunks_[0].used > chunks_[0].bytes.size() / 2);
}

}  // namespace tenon::detail
