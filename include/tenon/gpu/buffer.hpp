#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tenon/gpu/device.hpp>

namespace tenon {

namespace detail {
struct BufferState;
}

/// Bytes on the GPU, fit for any use: vertices, indices, uniforms, storage and indirect arguments. Copies share it.
class Buffer {
 public:
  /// Filled with zeros.
  Buffer(const Device& device, std::uint64_t size, std::string_view label = {});
  Buffer(const Device& device, std::span<const std::byte> bytes, std::string_view label = {});
  explicit Buffer(std::shared_ptr<detail::BufferState> state) noexcept : state_(std::move(state)) {}
  Buffer(const Buffer&) = default;
  Buffer& operator=(const Buffer&) = default;
  ~Buffer() = default;

  [[nodiscard]] std::uint64_t size() const noexcept;

  /// Takes effect after the draws and dispatches so far, which are submitted first if they use the buffer.
  /// That is an error if one of them is in a pass that only you can submit.
  void write(std::uint64_t offset, std::span<const std::byte> bytes);

  /// Waits for the GPU. With no size, reads to the end.
  [[nodiscard]] std::vector<std::byte> read(std::uint64_t offset = 0, std::optional<std::uint64_t> size = {}) const;

  [[nodiscard]] const std::shared_ptr<detail::BufferState>& state() const noexcept { return state_; }

 private:
  std::shared_ptr<detail::BufferState> state_;
};

/// Part of a buffer. With no size, the rest of it.
struct BufferRange {
  BufferRange(const Buffer& whole, std::uint64_t start = 0, std::optional<std::uint64_t> bytes = {});

  Buffer buffer;
  std::uint64_t offset;
  std::uint64_t size;
};

}  // namespace tenon
