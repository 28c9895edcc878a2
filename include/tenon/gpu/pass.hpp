#pragma once

#include <array>

#include <tenon/gpu/texture.hpp>

namespace tenon {

namespace detail {
struct TargetState;
class PassState;
}  // namespace detail

/// What a pipeline must know of the attachments that it draws to.
struct TargetFormat {
  std::vector<TextureFormat> colors{TextureFormat::rgba8unorm};
  std::optional<TextureFormat> depth{};
  std::uint32_t samples = 1;
};

struct TargetOptions {
  std::uint32_t width = 256;
  std::uint32_t height = 256;
  std::vector<TextureFormat> colors{TextureFormat::rgba8unorm};
  std::optional<TextureFormat> depth{};
  std::uint32_t samples = 1;  ///< 1 or 4. Colours are resolved when a pass ends.
};

/// Offscreen attachments. Copies share them.
class RenderTarget {
 public:
  explicit RenderTarget(const Device& device, const TargetOptions& options = {});
  RenderTarget(const RenderTarget&) = default;
  RenderTarget& operator=(const RenderTarget&) = default;
  ~RenderTarget() = default;

  /// To sample in a later pass.
  [[nodiscard]] Texture color(std::size_t attachment = 0) const;
  [[nodiscard]] Texture depth() const;

  /// Waits for the GPU. The first row is the top of the picture on every backend.
  [[nodiscard]] Image read_pixels(std::size_t attachment = 0) const;

  [[nodiscard]] const std::shared_ptr<detail::TargetState>& state() const noexcept { return state_; }

 private:
  std::shared_ptr<detail::TargetState> state_;
};

struct PassOptions {
  /// Nothing keeps what is there.
  std::optional<std::array<float, 4>> clear = std::array{0.0F, 0.0F, 0.0F, 1.0F};
  std::optional<float> clear_depth = 1.0F;
};

/// How a pass of your own is shared with tenon.
enum class Sharing : std::uint8_t {
  interleaved,  ///< You may change its state between tenon's draws, so each draw sets all that it needs.
  exclusive,    ///< You leave it alone while the `Pass` lives, so no state is set twice.
};

/// A run of draws into one target.
class Pass {
 public:
  explicit Pass(const RenderTarget& target, const PassOptions& options = {});
  explicit Pass(std::unique_ptr<detail::PassState> state) noexcept;
  Pass(Pass&& other) noexcept;
  Pass& operator=(Pass&& other) noexcept;
  /// Ends the pass. An error in that is thrown by the device's next flush or read.
  ~Pass();

  /// Uploads and submits, unless the pass is your own. Drawing after this is an error.
  void end();

  /// Throws once the pass has ended.
  [[nodiscard]] detail::PassState& state() const;

 private:
  void end_quietly() noexcept;

  std::unique_ptr<detail::PassState> state_;
};

}  // namespace tenon
