#include <tenon/fit/target.hpp>

#include <array>
#include <limits>

namespace tenon {

std::string_view to_string(Target target) {
  return std::array{"webgpu", "webgl2", "gles", "vulkan"}.at(static_cast<std::size_t>(target));
}

Limits limits_of(Target target) {
  Limits limits{.target = target};
  if (target == Target::webgpu) return limits;

  // Where Vulkan 1.0 and OpenGL ES 3.1 agree.
  limits.vertex_buffers = 16;
  limits.bindings_per_group = std::numeric_limits<std::uint32_t>::max();
  limits.storage_buffers = 4;
  limits.uniform_binding_size = 16U << 10U;
  limits.color_attachments = 4;
  limits.workgroup_invocations = limits.workgroup_side = 128;
  if (target == Target::vulkan) {
    limits.vertex_storage_buffers = limits.fragment_storage_buffers = 4;
    limits.push_constant_size = 128;
    limits.buffer_size = 1U << 30U;
    limits.texture_side = 4096;
    return limits;
  }

  limits.vertex_storage_buffers = limits.fragment_storage_buffers = 0;
  limits.inter_stage_variables = 15;
  limits.push_constant_size = 0;
  limits.texture_side = 2048;
  if (target == Target::webgl2) {
    limits.vertex_stride = 255;
    limits.storage_buffers = limits.dynamic_storage_buffers = limits.storage_textures = 0;
    limits.storage_binding_size = 0;
    limits.workgroup_invocations = limits.workgroup_side = limits.workgroup_depth = 0;
    limits.workgroups_per_dimension = 0;
  }
  return limits;
}

}  // namespace tenon
