#pragma once

#include <functional>

#include <tenon/glm.hpp>
#include <tenon/gpu/model.hpp>

// What the draw suites share: a grid of triangles, and tenon's side of a frame.

namespace tenon::bench {

/// Records and submits the frame of that number. Each differs from the one before.
using Frame = std::function<void(unsigned)>;

inline constexpr std::uint32_t object_count = 10'000;
inline constexpr std::uint32_t picture_side = 200;
inline constexpr std::array<glm::vec2, 3> triangle{{{0, 0}, {1, 0}, {0, 1}}};

struct DrawnObject {
  glm::mat4 matrix;
  glm::vec4 color;
};
TENON_FIELDS(DrawnObject, matrix, color);

using Objects = std::span<const DrawnObject>;
/// Every matrix and colour differs from that of the frame before.
[[nodiscard]] Objects objects_of_frame(unsigned frame);

/// The shader takes the triangle as `position`.
[[nodiscard]] std::shared_ptr<Model> make_model(const Device& device, const Shader& shader);

// A draw for each object. The model has a block named `object`.
[[nodiscard]] Frame draws_by_handle(const std::shared_ptr<Model>& model, const RenderTarget& target);
[[nodiscard]] Frame draws_by_name(const std::shared_ptr<Model>& model, const RenderTarget& target);

/// The per-frame bytes of hand-written code: each object at an offset that the device can bind.
class AlignedObjects {
 public:
  explicit AlignedObjects(const Device& device, std::size_t count = object_count)
      : stride_(round_up(sizeof(DrawnObject), device.limits().uniform_offset_alignment)), bytes_(stride_ * count) {}

  [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
  [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }
  [[nodiscard]] const std::byte* fill(Objects objects);

 private:
  std::size_t stride_;
  std::vector<std::byte> bytes_;
};

}  // namespace tenon::bench
