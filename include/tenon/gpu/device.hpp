#pragma once

#include <memory>
#include <string>

#include <tenon/fit/target.hpp>
#include <tenon/shader/shader.hpp>

namespace tenon {

namespace detail {
class DeviceState;
struct Internals;
}  // namespace detail

struct DeviceInfo {
  std::string adapter{};
  std::string api{};                   ///< Such as "WebGPU on Vulkan".
  Language language = Language::wgsl;  ///< The one that its shaders must be in.
  std::string glsl_version{};          ///< The highest that it compiles, such as "320 es".
  Limits limits{};
};

/// What tenon has asked of the driver since the device was opened, and what it holds now.
struct DeviceStatistics {
  std::uint64_t draws = 0;         ///< Your calls that drew something.
  std::uint64_t draws_issued = 0;  ///< What merging has left of them.
  std::uint64_t uploads = 0;
  std::uint64_t uploaded_bytes = 0;
  std::uint64_t downloaded_bytes = 0;
  std::uint64_t buffers_made = 0;
  std::uint64_t samplers_made = 0;
  std::uint64_t programs_made = 0;
  std::uint64_t pipelines_made = 0;
  std::uint64_t bind_groups_made = 0;
  std::uint64_t state_changes = 0;  ///< Pipelines, bind groups and buffers set on a pass.
  std::uint64_t barriers = 0;
  std::uint64_t submits = 0;
  std::uint64_t waits = 0;  ///< For the GPU.

  std::uint64_t held_bytes = 0;     ///< In buffers and textures, with the per-frame buffer's copy on the CPU.
  std::uint64_t pending_bytes = 0;  ///< In uploads and dropped objects that the GPU is not yet known to be done with.
};

/// A GPU, from `webgpu::open`, `gles::open` or their `adopt`. Copies share it, and all that is made on it keeps it
/// alive, so objects can be destroyed in any order. A device and its objects belong to one thread at a time.
class Device {
 public:
  // No move, so that no Device is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;
  ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const noexcept;
  [[nodiscard]] const Limits& limits() const noexcept { return info().limits; }
  [[nodiscard]] const DeviceStatistics& statistics() const noexcept;

  [[nodiscard]] bool has_format(TextureFormat format) const;
  /// Those that an attachment of the format can have, lowest first. Empty if it cannot be drawn to.
  [[nodiscard]] std::vector<std::uint32_t> sample_counts(TextureFormat format) const;

  /// The shader as this device compiles it: for its API, with its driver's extensions, with these overrides, and
  /// with push constants made a uniform where the device lacks them. A model
  /// does this for itself; call it before you take a layout from a shader whose blocks depend on those.
  [[nodiscard]] Shader adapt(const Shader& shader, std::span<const OverrideValue> overrides = {}) const;

  /// Uploads what the draws so far need, and submits tenon's own work. Call it before submitting a pass of your own.
  void flush() const;
  /// Says that your own passes are submitted, so the memory that their draws used can be used again.
  void end_frame() const;
  /// Flushes, waits until the GPU has done all, and gives back the memory that only work in progress needs.
  /// In a browser it does not wait.
  void wait() const;

 private:
  friend detail::Internals;
  explicit Device(std::shared_ptr<detail::DeviceState> state) noexcept : state_(std::move(state)) {}

  std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace tenon
