#pragma once

#include "gpu/device_state.hpp"

// What lies behind the public handles.

namespace tenon::detail {

enum class BufferUse : std::uint8_t { vertex, index, uniform, storage, indirect, read, write };

struct BufferState {
  std::shared_ptr<DeviceState> device;
  NativePtr native;
  std::uint64_t size = 0;
  std::uint32_t uses = ~0U;  ///< A bit for each `BufferUse`. Only a wrapped buffer can lack any.
};

struct TextureState {
  std::shared_ptr<DeviceState> device;
  NativePtr native;
  TextureOptions options;
  TextureDimension dimension = TextureDimension::d2;
  bool wrapped = false;
};

struct SamplerState {
  std::shared_ptr<DeviceState> device;
  NativePtr native;
  SamplerOptions options;
};

struct RenderTargetState {
  std::shared_ptr<DeviceState> device;
  NativePtr native;
  Attachments attachments;
  std::vector<Texture> colors;  ///< With one sample each.
  std::optional<Texture> depth;
};

/// Refuses a size or a number of samples that the device lacks.
[[nodiscard]] std::shared_ptr<TextureState> make_texture(const Device& device, const TextureOptions& options,
                                                         bool attachment);

/// Refuses a range of another device, one whose buffer is not made for the use, and an offset that is not aligned.
void check_range(const DeviceState& device, const BufferRange& range, BufferUse use, std::uint64_t align,
                 std::string_view name);

void check_indirect(const DeviceState& device, const BufferRange& arguments, std::uint64_t words);

[[nodiscard]] inline Placement placement_of(const BufferRange& range) {
  return {range.buffer.state()->native, range.offset, range.size};
}

}  // namespace tenon::detail
