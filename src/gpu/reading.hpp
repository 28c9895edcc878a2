#pragma once

#include "gpu/handles.hpp"

namespace tenon::detail {

/// Bytes on their way to the CPU, and what to make of them.
class Reading final : public Awaited {
 public:
  /// Makes the value, which is of the `Pending`'s type, from the bytes.
  using Decode = std::function<void(std::span<const std::byte> bytes, void* value)>;

  /// Of bytes that are at hand.
  Reading(std::vector<std::byte> bytes, Decode decode);
  /// Of a part of a buffer.
  Reading(const BufferState& buffer, ByteSpan part, Decode decode);
  /// Of a buffer that `Scheduler::fetch` gave.
  Reading(std::shared_ptr<DeviceState> device, ResourcePtr fetched, Decode decode);

  [[nodiscard]] bool is_ready() override { return !download_ || download_->is_ready(); }
  void finish(void* value) override;

 private:
  void start_download();

  std::shared_ptr<DeviceState> device_;
  Decode decode_;
  std::vector<std::byte> at_hand_;
  ResourcePtr fetched_;
  ByteSpan wanted_;
  std::unique_ptr<Download> download_;
};

}  // namespace tenon::detail
