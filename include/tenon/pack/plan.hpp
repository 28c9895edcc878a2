#pragma once

#include <tenon/base/diagnostic.hpp>
#include <tenon/layout/sizes.hpp>
#include <tenon/pack/host_type.hpp>

namespace tenon::detail {

class ChangeLog;

/// A table of destinations, with the loops that follow it.
struct Transfer : Scatter {
  const Movers* movers = nullptr;
  bool can_read = true;
};

/// One move between a C++ object and GPU bytes. Offsets count from the start of the enclosing element.
struct Step {
  enum class Kind : std::uint8_t {
    copy,     ///< `size` bytes.
    zero,     ///< `size` bytes of padding.
    convert,  ///< One scalar.
    repeat,   ///< The next `body` steps, for `count` elements of `size` bytes; with 0, for the open range's.
    open,     ///< The next `body` steps, on the elements of a vector or span, of which there must be `count` unless 0.
  };

  Kind kind = Kind::copy;
  Scalar host_scalar = Scalar::f32;
  Scalar gpu_scalar = Scalar::f32;
  bool pads_last = true;
  bool takes_elements = false;  ///< Of an `open`: it fills an array, not a vector or a matrix.
  bool zero_filled = false;     ///< The open range may have fewer than `count` elements. Zeros follow them.
  std::uint32_t body = 0;
  std::size_t host = 0;
  std::size_t gpu = 0;
  std::size_t size = 0;
  std::size_t count = 0;
  std::size_t host_stride = 0;
  std::size_t gpu_stride = 0;
  const HostType* range = nullptr;
  std::shared_ptr<const Transfer> each{};  ///< Of a repeat, if it can move each element in one pass.
  std::uint32_t label = 0;                 ///< The path for messages.

  /// True if some value has a wrong count for it, or does not fit.
  [[nodiscard]] bool may_be_refused() const noexcept;
  /// For a repeat, where the open range has `open_count` elements.
  [[nodiscard]] std::size_t elements_given(std::size_t open_count) const noexcept {
    return count == 0 || zero_filled ? open_count : count;
  }
};

/// How to move one C++ type to and from one shader type. Names and types are settled when it is made. Immutable.
class Plan {
 public:
  Plan(const HostType& host, BlockLayout block);

  [[nodiscard]] const BlockLayout& block() const noexcept { return block_; }
  /// How the whole value is moved, if one pass can do it. Otherwise null.
  [[nodiscard]] const Transfer* whole() const noexcept { return whole_.get(); }
  [[nodiscard]] bool needs_check() const noexcept { return needs_check_; }

  /// The bytes that the value takes.
  [[nodiscard]] std::size_t size_for(const void* value) const noexcept;
  /// Refuses a wrong count, or a number that does not fit. A value must pass before it is written.
  void check(const void* value) const {
    if (needs_check_) check_values(value);
  }
  /// The elements of a vector or span, if they are already all of the bytes that `write` would give.
  [[nodiscard]] std::optional<std::span<const std::byte>> verbatim(const void* value) const noexcept;
  void write(std::byte* out, const void* value) const noexcept;
  /// Checks the value and the span, writes, and returns the size.
  std::size_t write_checked(std::span<std::byte> out, const void* value) const;
  /// Writes at `offset` in a block's bytes, and logs what really changed.
  void update(std::byte* bytes, std::size_t offset, const void* value, ChangeLog& log) const noexcept;
  void read(std::span<const std::byte> in, void* value) const;

 private:
  void check_values(const void* value) const;

  BlockLayout block_;
  std::vector<Step> steps_;
  std::vector<std::string> labels_;
  std::shared_ptr<const Transfer> whole_;
  std::optional<RuntimeArray> runtime_array_;
  const HostType* tail_ = nullptr;  ///< What fills the runtime array.
  std::size_t tail_offset_ = 0;
  bool needs_check_ = false;
};

}  // namespace tenon::detail
