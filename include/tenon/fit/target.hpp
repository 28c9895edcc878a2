#pragma once

#include <cstdint>
#include <string_view>

namespace tenon {

enum class Target : std::uint8_t { webgpu, webgl2, gles, vulkan };

[[nodiscard]] std::string_view to_string(Target target);
[[nodiscard]] constexpr bool is_gl(Target target) noexcept {
  return target == Target::webgl2 || target == Target::gles;
}

/// What a platform or a device allows. The defaults are WebGPU's. Counts of resources are for one stage.
struct Limits {
  Target target = Target::webgpu;
  std::uint32_t vertex_buffers = 8;
  std::uint32_t vertex_attributes = 16;
  std::uint32_t vertex_stride = 2048;
  std::uint32_t inter_stage_variables = 16;  ///< Locations, each of four components.
  std::uint32_t bind_groups = 4;
  std::uint32_t bindings_per_group = 1000;
  std::uint32_t uniform_buffers = 12;
  std::uint32_t storage_buffers = 8;
  std::uint32_t vertex_storage_buffers = 8;
  std::uint32_t fragment_storage_buffers = 8;
  std::uint32_t dynamic_uniform_buffers = 8;
  std::uint32_t dynamic_storage_buffers = 4;
  std::uint32_t sampled_textures = 16;
  std::uint32_t samplers = 16;
  std::uint32_t storage_textures = 4;
  std::uint32_t push_constant_size = 64;
  std::uint64_t uniform_binding_size = 64U << 10U;
  std::uint64_t storage_binding_size = 128U << 20U;
  std::uint64_t buffer_size = 256U << 20U;
  std::uint32_t uniform_offset_alignment = 256;
  std::uint32_t storage_offset_alignment = 256;
  std::uint32_t texture_side = 8192;
  std::uint32_t color_attachments = 8;
  std::uint32_t workgroup_invocations = 256;  ///< 0 where there are no compute shaders.
  std::uint32_t workgroup_side = 256;         ///< In x and y.
  std::uint32_t workgroup_depth = 64;
  std::uint32_t workgroups_per_dimension = 65535;
  bool doubles = false;  ///< In blocks, as desktop OpenGL 4 has them.
};

/// What every implementation of the target guarantees. `gles` is OpenGL ES 3.1, and `vulkan` is 1.0.
[[nodiscard]] Limits limits_of(Target target);

}  // namespace tenon
