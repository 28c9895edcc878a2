#include <tenon/pack/plan.hpp>

#include <algorithm>

#include "base/report.hpp"
#include "pack/matcher.hpp"

namespace tenon::detail {

bool Step::may_be_refused() const noexcept {
  if (kind == Kind::open) return count > 0;
  if (kind != Kind::convert || host_scalar == Scalar::boolean || gpu_scalar == Scalar::boolean) return false;
  const bool wider = byte_size(gpu_scalar) > byte_size(host_scalar);
  return !wider || (is_signed(host_scalar) && !is_signed(gpu_scalar));
}

Plan::Plan(const HostType& host, BlockLayout block) : block_(std::move(block)) {
  Match found = match(host, block_, Matching::transfers);
  throw_if_errors(found.faults);
  steps_ = std::move(found.steps);
  labels_ = std::move(found.labels);
  tail_ = found.tail;
  tail_offset_ = found.tail_offset;
  runtime_array_ = find_runtime_array(block_.type);
  needs_check_ = std::ranges::any_of(steps_, &Step::may_be_refused);
  whole_ = find_transfer(host, block_.type, block_.type.size());
}

std::size_t Plan::size_for(const void* value) const noexcept {
  if (!runtime_array_) return block_.type.size();
  if (tail_->kind == HostType::Kind::array) return runtime_array_->size_for(tail_->count);
  return runtime_array_->size_for(tail_->elements(static_cast<const std::byte*>(value) + tail_offset_).second);
}

std::size_t Plan::write_checked(std::span<std::byte> out, const void* value) const {
  const std::size_t size = size_for(value);
  if (out.size() < size) fail_short_span(size, out.size());
  check(value);
  write(out.data(), value);
  return size;
}

}  // namespace tenon::detail
