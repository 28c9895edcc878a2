#pragma once

#include "webgpu/objects.hpp"

namespace tenon::webgpu {

/// What a device's callbacks have said. They may come from any thread, and also after this is gone, since a native
/// handle that was given out keeps the device alive. So they are given a number to look up, and no address.
class Health {
 public:
  Health();
  Health(const Health&) = delete;
  Health& operator=(const Health&) = delete;
  ~Health();

  [[nodiscard]] WGPUDeviceLostCallbackInfo on_loss() const noexcept;
  [[nodiscard]] WGPUUncapturedErrorCallbackInfo on_fault() const noexcept;
  [[nodiscard]] WGPUQueueWorkDoneCallbackInfo on_fence(std::uint64_t number) const noexcept;

  void note_loss(std::string reason) const;
  /// Throws `device-lost` if it was.
  void require_device() const;
  /// Throws the first error outside an error scope since the last call, if there was one.
  void throw_fault() const;
  [[nodiscard]] std::uint64_t passed_fence() const;

 private:
  std::uintptr_t number_;
};

}  // namespace tenon::webgpu
