#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tenon/base/math_types.hpp>
#include <tenon/vertex/format.hpp>

namespace tenon {

enum class StepMode : std::uint8_t { vertex, instance };

[[nodiscard]] constexpr std::string_view to_string(StepMode mode) noexcept {
  return mode == StepMode::vertex ? "vertex" : "instance";
}

struct AttributeLayout {
  std::string attribute{};  ///< The shader input that it feeds: its name, or its semantic.
  VertexFormat format = VertexFormat::float32;
  std::optional<std::uint32_t> byte_offset{};  ///< By default, after the attribute before it.
  std::optional<std::uint32_t> location{};     ///< Matches the input by number instead of by name.
  std::optional<MatrixOrder> order{};  ///< Of a matrix in the buffer, if that is known. The input must have the same.
};

/// One vertex buffer. Give `format` for a buffer that holds one attribute of the same name, or else `attributes`.
struct BufferLayout {
  std::string name{};
  std::optional<VertexFormat> format{};
  std::optional<std::uint32_t> byte_stride{};  ///< By default, the end of the last attribute. 0 repeats one record.
  std::optional<StepMode> step_mode{};         ///< By default, per instance if the attribute's name says "instance".
  std::vector<AttributeLayout> attributes{};
};

/// WebGPU's `GPUVertexBufferLayout`. One with no attributes is an unused slot.
struct VertexBufferLayout {
  /// WebGPU's `GPUVertexAttribute`.
  struct Attribute {
    VertexFormat format = VertexFormat::float32;
    std::uint32_t offset = 0;
    std::uint32_t shader_location = 0;
  };

  std::uint32_t array_stride = 0;
  StepMode step_mode = StepMode::vertex;
  std::vector<Attribute> attributes{};
};

/// Names the buffers "buffer0", "buffer1" and so on, by their slots.
[[nodiscard]] std::vector<BufferLayout> from_webgpu(std::span<const VertexBufferLayout> buffers);

}  // namespace tenon
