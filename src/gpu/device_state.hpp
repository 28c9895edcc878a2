#pragma once

#include <exception>
#include <unordered_map>

#include "gpu/scheduler.hpp"

namespace tenon::detail {

class Program;

/// What lies behind a `Device`: its backend, its scheduler, and caches that hold nothing alive.
class DeviceState {
 public:
  explicit DeviceState(std::unique_ptr<Backend> backend);
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;
  ~DeviceState();

  [[nodiscard]] Backend& backend() const noexcept { return *backend_; }
  [[nodiscard]] const Limits& limits() const noexcept { return backend_->info.limits; }
  [[nodiscard]] const Capabilities& capabilities() const noexcept { return backend_->capabilities; }
  [[nodiscard]] DeviceStatistics& statistics() const noexcept { return *statistics_; }
  [[nodiscard]] Scheduler& scheduler() noexcept { return scheduler_; }

  /// Keeps an error that a destructor could not throw, for `throw_deferred`.
  void defer(const std::exception_ptr& fault) noexcept { deferred_ = fault; }
  void throw_deferred();

  /// Equal options give the same one, while it lives.
  [[nodiscard]] ResourcePtr sampler(const SamplerOptions& options);
  /// The same number for the same text, and never 0.
  [[nodiscard]] std::uint32_t intern(const std::string& key);

  std::unordered_map<std::string, std::weak_ptr<Program>> programs;
  std::shared_ptr<DerivedCache> targets = std::make_shared<DerivedCache>();
  DrawKey last_draw;
  std::uint64_t buffer_moves = 0;  ///< Counts the times that a block's buffer has changed its size or its place.

 private:
  std::unique_ptr<Backend> backend_;
  std::shared_ptr<DeviceStatistics> statistics_ = std::make_shared<DeviceStatistics>();
  Scheduler scheduler_;
  std::vector<std::pair<SamplerOptions, std::weak_ptr<Resource>>> samplers_;
  std::unordered_map<std::string, std::uint32_t> interned_;
  std::exception_ptr deferred_;
};

[[noreturn]] void fail_other_device(std::string_view what);

/// Refuses an object that was made on another device.
inline void require_same_device(const DeviceState& expected, const DeviceState& given, std::string_view what) {
  if (&expected != &given) fail_other_device(what);
}

}  // namespace tenon::detail
