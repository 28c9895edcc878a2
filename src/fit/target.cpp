#include <tenon/fit/target.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon {
namespace {

/// Where Vulkan 1.0 and OpenGL ES 3.1 agree.
Limits khronos_minimum(Target target) {
  Limits limits{.target = target};
  limits.vertex_buffers = 16;
  limits.bindings_per_group = UINT32_MAX;
  limits.storage_buffers = limits.vertex_storage_buffers = limits.fragment_storage_buffers = 4;
  limits.uniform_binding_size = 16U << 10U;
  limits.color_attachments = 4;
  limits.workgroup_invocations = limits.workgroup_side = 128;
  return limits;
}

Limits gles() {
  Limits limits = khronos_minimum(Target::gles);
  limits.vertex_storage_buffers = limits.fragment_storage_buffers = 0;
  limits.vertex_storage_textures = limits.fragment_storage_textures = 0;
  limits.inter_stage_variables = 15;
  limits.push_constant_size = 0;
  limits.texture_side = 2048;
  limits.vertex_uniform_vectors = limits.compute_uniform_vectors = 256;
  limits.fragment_uniform_vectors = 224;
  limits.compute_atomic_counters = 8;
  limits.uniform_binding_points = 36;
  limits.texture_units = 48;
  limits.storage_binding_points = limits.image_units = 4;
  return limits;
}

Limits webgl2() {
  Limits limits = gles();
  limits.target = Target::webgl2;
  limits.vertex_stride = 255;
  limits.storage_buffers = limits.dynamic_storage_buffers = limits.storage_textures = 0;
  limits.storage_binding_size = 0;
  limits.workgroup_invocations = limits.workgroup_side = limits.workgroup_depth = limits.workgroup_bytes = 0;
  limits.workgroups_per_dimension = 0;
  return limits;
}

/// What Direct3D 11 asks of a GPU, which every desktop one of the last decade has.
void raise_to_desktop(Limits& limits) {
  limits.inter_stage_variables = 28;
  limits.uniform_binding_size = 64U << 10U;
  limits.texture_side = 16384;
  limits.color_attachments = 8;
  limits.workgroup_invocations = limits.workgroup_side = 1024;
  limits.workgroup_bytes = 32U << 10U;
}

Limits opengl() {
  Limits limits = gles();
  limits.target = Target::opengl;
  raise_to_desktop(limits);
  limits.uniform_buffers = 14;
  limits.storage_buffers = limits.vertex_storage_buffers = limits.fragment_storage_buffers = 8;
  limits.storage_textures = limits.vertex_storage_textures = limits.fragment_storage_textures = 8;
  limits.vertex_atomic_counters = limits.fragment_atomic_counters = 8;
  limits.vertex_uniform_vectors = limits.fragment_uniform_vectors = 1024;
  limits.compute_uniform_vectors = 512;
  limits.uniform_binding_points = 84;
  limits.texture_units = 80;
  limits.storage_binding_points = limits.image_units = 8;
  limits.doubles = true;
  return limits;
}

Limits vulkan_1(unsigned minor) {
  Limits limits = khronos_minimum(Target::vulkan);
  limits.name = fmt::format("vulkan1.{}", minor);
  limits.push_constant_size = 128;
  limits.buffer_size = 1U << 30U;
  limits.texture_side = 4096;
  const auto add = [&limits](std::initializer_list<const char*> features) { limits.features.append_range(features); };
  if (minor >= 1) add({"multiview", "subgroupBasic"});
  if (minor >= 2) add({"uniformBufferStandardLayout"});
  if (minor >= 3) add({"bufferDeviceAddress", "vulkanMemoryModel", "shaderDemoteToHelperInvocation"});
  if (minor < 4) return limits;
  add({"scalarBlockLayout", "fragmentStoresAndAtomics", "shaderInt8", "shaderInt16", "storageBuffer8BitAccess",
       "storageBuffer16BitAccess", "imageCubeArray", "sampleRateShading", "shaderImageGatherExtended",
       "variablePointers", "variablePointersStorageBuffer"});
  limits.push_constant_size = limits.workgroup_invocations = limits.workgroup_side = 256;
  limits.uniform_binding_size = 64U << 10U;
  limits.texture_side = 8192;
  limits.bind_groups = 7;
  limits.uniform_buffers = 15;
  limits.color_attachments = 8;
  return limits;
}

/// No feature is taken for granted, since a program must ask for each that it uses.
Limits vulkan() {
  Limits limits = vulkan_1(0);
  limits.name.clear();
  raise_to_desktop(limits);
  limits.push_constant_size = 256;
  limits.bind_groups = 8;
  limits.uniform_buffers = 15;
  limits.storage_buffers = limits.vertex_storage_buffers = limits.fragment_storage_buffers = 500'000;
  limits.sampled_textures = limits.samplers = limits.storage_textures = 500'000;  // As descriptor indexing promises.
  return limits;
}

Limits d3d12() {
  Limits limits{.target = Target::d3d12};
  raise_to_desktop(limits);
  limits.vertex_buffers = limits.vertex_attributes = limits.inter_stage_variables = 32;
  limits.bind_groups = limits.bindings_per_group = UINT32_MAX;
  limits.uniform_buffers = 14;
  limits.storage_buffers = limits.vertex_storage_buffers = limits.fragment_storage_buffers = 1'000'000;
  limits.sampled_textures = limits.storage_textures = 1'000'000;
  limits.writable_resources = 64;
  limits.samplers = 2048;
  limits.push_constant_size = 256;
  limits.storage_binding_size = limits.buffer_size = 2048ULL << 20U;
  limits.storage_offset_alignment = 16;
  return limits;
}

}  // namespace

std::span<const Limits> known_limits() {
  static const std::array all{Limits{},    webgl2(),    gles(),      vulkan(),    opengl(),   d3d12(),
                              vulkan_1(0), vulkan_1(1), vulkan_1(2), vulkan_1(3), vulkan_1(4)};
  return all;
}

Limits limits_of(Target target) { return known_limits()[static_cast<std::size_t>(target)]; }

const Limits& limits_of(std::string_view title) {
  std::vector<std::string> titles;
  for (const Limits& limits : known_limits()) {
    if (limits.title() == title) return limits;
    titles.emplace_back(limits.title());
  }
  fail(with_note(error(Id::name_unknown, "there is no target '{}'", title), suggest(title, titles)));
}

}  // namespace tenon
