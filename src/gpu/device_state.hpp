#pragma once

#include <exception>
#include <unordered_map>

#include "gpu/frame_arena.hpp"

namespace tenon::detail {

class Program;

/// Keeps work in order. Tenon's own commands go out in submissions. A frame is one submission, unless a pass of the
/// user's own has draws in it; then it lasts until the user ends it.
class DeviceState {
 public:
  explicit DeviceState(std::unique_ptr<Backend> backend);
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;
  ~DeviceState();

  [[nodiscard]] Backend& backend() const noexcept { return *backend_; }
  [[nodiscard]] const Limits& limits() const noexcept { return backend_->info.limits; }
  [[nodiscard]] std::uint64_t submission() const noexcept { return submission_; }
  [[nodiscard]] bool is_active(const PassState& pass) const noexcept { return active_ == &pass; }
  [[nodiscard]] std::uint64_t frame() const noexcept { return frame_; }

  void check_buffer_size(std::uint64_t size) const;
  NativePtr make_buffer(std::uint64_t size, std::string_view label);
  /// The last word is filled out with zeros.
  void upload(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes);

  /// Notes that a command names the object, and keeps it alive for that. Returns false if that was noted already.
  bool use(const NativePtr& object, bool foreign) {
    if (foreign ? object->last_foreign_frame == frame_ : object->last_submission == submission_) [[likely]]
      return false;
    start_using(object, foreign);
    return true;
  }

  /// True while a command that is not yet submitted uses the object.
  [[nodiscard]] bool is_busy(const Native& object) const noexcept {
    return object.last_submission == submission_ || object.last_foreign_frame == frame_;
  }
  [[nodiscard]] bool is_long_unused(const Native& object) const noexcept {
    return object.last_submission + 64 < submission_ && object.last_foreign_frame + 8 < frame_;
  }
  /// Refuses an object that a pass of the user's own has yet to read.
  void require_no_foreign_use(const Native& object) const;
  /// Makes it safe to write the object now.
  void settle(const Native& object);

  /// Makes `pass` the one that the backend records into. Returns true if it was not already.
  bool activate(PassState& pass) {
    if (active_ == &pass) [[likely]]
      return false;
    switch_to(pass);
    return true;
  }
  void deactivate(const PassState& pass);
  [[nodiscard]] PassState& compute_pass();
  /// Follows every draw and dispatch.
  void finish_command() {
    if (backend_->draws_at_once) run_commands();
  }

  void flush();
  void end_frame();
  void defer(std::exception_ptr fault) noexcept { deferred_ = std::move(fault); }

  /// The same number for the same text, and never 0.
  [[nodiscard]] std::uint32_t intern(const std::string& key);

  FrameArena arena;
  DeviceStatistics statistics;
  std::unordered_map<std::string, std::weak_ptr<Program>> programs;
  std::uint64_t mesh_revisions = 0;
  std::uint32_t unsubmitted_dispatches = 0;

 private:
  void start_using(const NativePtr& object, bool foreign);
  void suspend();
  void switch_to(PassState& pass);
  void run_commands();
  void next_frame();

  std::unique_ptr<Backend> backend_;
  std::uint64_t submission_ = 1;
  std::uint64_t frame_ = 1;
  bool has_commands_ = false;
  bool has_foreign_draws_ = false;
  PassState* active_ = nullptr;
  std::unique_ptr<PassState> compute_pass_;
  std::vector<NativePtr> retained_;
  std::unordered_map<std::string, std::uint32_t> interned_;
  std::exception_ptr deferred_;
};

[[noreturn]] void fail_other_device(std::string_view what);

/// Refuses an object that was made on another device.
inline void require_same_device(const DeviceState& expected, const DeviceState& given, std::string_view what) {
  if (&expected != &given) fail_other_device(what);
}

}  // namespace tenon::detail
