#pragma once

#include "gpu/backend.hpp"

namespace tenon::detail {

/// Bounds the memory of work in progress: uploads, and objects that only that work still needs.
class Budget {
 public:
  /// Work is submitted once it weighs this much.
  static constexpr std::uint64_t unsubmitted_bytes = 32U << 20U;
  /// A GPU that falls this far behind is waited for, since nothing else would stop the program from filling memory.
  static constexpr std::uint64_t unfinished_bytes = 128U << 20U;

  Budget(Backend& backend, DeviceStatistics& statistics) noexcept : backend_(backend), statistics_(statistics) {}

  /// Counts towards the next submission.
  void weigh(std::uint64_t bytes) noexcept { weight_ += bytes; }
  /// For memory that the driver holds until the GPU has done the next submission.
  void add_pending(std::uint64_t bytes) noexcept {
    unfenced_ += bytes;
    statistics_.pending_bytes += bytes;
  }
  [[nodiscard]] bool is_spent() const noexcept { return weight_ >= unsubmitted_bytes; }

  void note_submission();
  /// Waits for all submissions, where the backend can.
  void wait();

 private:
  struct Fenced {
    std::uint64_t fence;
    std::uint64_t bytes;
  };

  void add_fence();
  void retire(std::uint64_t least);

  Backend& backend_;
  DeviceStatistics& statistics_;
  std::uint64_t weight_ = 0;
  std::uint64_t unfenced_ = 0;
  std::uint64_t last_fence_ = 0;
  std::vector<Fenced> unfinished_;
};

}  // namespace tenon::detail
