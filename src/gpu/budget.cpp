#include "gpu/budget.hpp"

namespace tenon::detail {
namespace {

/// A fence makes a driver send its commands off, so small submissions share one.
constexpr std::uint64_t bytes_for_a_fence = 4U << 20U;

}  // namespace

void Budget::add_fence() {
  backend_.add_fence(++last_fence_);
  unfinished_.push_back({last_fence_, std::exchange(unfenced_, 0)});
}

void Budget::retire(std::uint64_t least) {
  const std::uint64_t passed = backend_.passed_fence(least);
  for (; !unfinished_.empty() && unfinished_.front().fence <= passed; unfinished_.erase(unfinished_.begin()))
    statistics_.pending_bytes -= unfinished_.front().bytes;
}

void Budget::note_submission() {
  weight_ = 0;
  if (!unfinished_.empty()) retire(0);
  if (unfenced_ < bytes_for_a_fence) return;
  // One submission of any size may be under way, so a single large upload is never waited for.
  while (backend_.capabilities.can_wait && unfinished_.size() > 1 &&
         statistics_.pending_bytes - unfenced_ > unfinished_bytes) {
    ++statistics_.waits;
    retire(unfinished_.front().fence);
  }
  add_fence();
}

void Budget::wait() {
  add_fence();
  if (!backend_.capabilities.can_wait) return retire(0);
  ++statistics_.waits;
  retire(last_fence_);
}

}  // namespace tenon::detail
