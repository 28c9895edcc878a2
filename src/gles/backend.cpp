#include "gles/backend.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "gles/attributes.hpp"

namespace tenon::gles {
namespace {

Features query_features(Context& context) {
  const Context::Current current{context};
  const bool desktop = is_desktop_gl();
  const int version = gl_version();
  if (version < (desktop ? 33 : 30))
    fail(Id::device_unavailable, "tenon needs OpenGL ES 3.0 or OpenGL 3.3, and the context has {}.{}", version / 10,
         version % 10);
  const auto has = [&](int es, int full, const char* extension) {
    return version >= (desktop ? full : es) || has_extension(extension);
  };
  return {.desktop = desktop,
          .compute = version >= (desktop ? 43 : 31),
          .base_vertex = desktop || version >= 32,
          .copy_image = has(32, 43, "GL_EXT_copy_image") || has_extension("GL_OES_copy_image"),
          .texture_views = has(99, 43, desktop ? "GL_ARB_texture_view" : "GL_OES_texture_view"),
          .cube_arrays = has(32, 40, "GL_EXT_texture_cube_map_array"),
          .anisotropy = has(99, 46, "GL_EXT_texture_filter_anisotropic"),
          .independent_colors = version >= (desktop ? 40 : 32),
          .blends_float32 = has(32, 30, "GL_EXT_float_blend"),
          .tells_of_reset =
              has(32, 45, "GL_KHR_robustness") && integer(GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET,
          .has_buffer_storage = has(99, 44, desktop ? "GL_ARB_buffer_storage" : "GL_EXT_buffer_storage"),
          .forgets_old_targets =
              std::string_view{reinterpret_cast<const char*>(glGetString(GL_RENDERER))}.starts_with("llvmpipe"),
          .draw_buffers =
              std::min(static_cast<std::uint32_t>(integer(GL_MAX_DRAW_BUFFERS)), detail::most_color_attachments)};
}

Limits query_limits(const Features& features) {
  const auto get = [](GLenum name) { return static_cast<std::uint32_t>(integer(name)); };
  const auto get_if_compute = [&](GLenum name) { return features.compute ? get(name) : 0; };
  const auto get_side = [&](GLenum name, GLuint axis) {
    GLint value = 0;
    if (features.compute) glGetIntegeri_v(name, axis, &value);
    return static_cast<std::uint32_t>(value);
  };
  const std::uint32_t attributes = std::min(get(GL_MAX_VERTEX_ATTRIBS), 64U);
  const bool states_stride = gl_version() >= (features.desktop ? 44 : 31);
  Limits limits = limits_of(is_webgl ? Target::webgl2 : (features.desktop ? Target::opengl : Target::gles));
  limits.vertex_buffers = limits.vertex_attributes = attributes;
  limits.vertex_stride = states_stride ? get(GL_MAX_VERTEX_ATTRIB_STRIDE) : limits.vertex_stride;
  limits.inter_stage_variables = get(GL_MAX_FRAGMENT_INPUT_COMPONENTS) / 4;
  limits.uniform_buffers = std::min(get(GL_MAX_VERTEX_UNIFORM_BLOCKS), get(GL_MAX_FRAGMENT_UNIFORM_BLOCKS));
  limits.storage_buffers = get_if_compute(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS);
  limits.vertex_storage_buffers = get_if_compute(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS);
  limits.fragment_storage_buffers = get_if_compute(GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS);
  limits.sampled_textures = limits.samplers = get(GL_MAX_TEXTURE_IMAGE_UNITS);
  limits.storage_textures = get_if_compute(GL_MAX_COMPUTE_IMAGE_UNIFORMS);
  limits.uniform_binding_size = get(GL_MAX_UNIFORM_BLOCK_SIZE);
  limits.storage_binding_size = get_if_compute(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
  limits.buffer_size = 1U << 30U;  // OpenGL states none.
  limits.uniform_offset_alignment = get(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT);
  limits.storage_offset_alignment = std::max(get_if_compute(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), 4U);
  limits.texture_side = get(GL_MAX_TEXTURE_SIZE);
  limits.color_attachments = features.draw_buffers;
  limits.workgroup_invocations = get_if_compute(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
  limits.workgroup_side =
      std::min(get_side(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0), get_side(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 1));
  limits.workgroup_depth = get_side(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 2);
  limits.workgroups_per_dimension =
      std::min(get_side(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 1), get_side(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 2));
  limits.workgroup_bytes = get_if_compute(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
  limits.vertex_storage_textures = get_if_compute(GL_MAX_VERTEX_IMAGE_UNIFORMS);
  limits.fragment_storage_textures = get_if_compute(GL_MAX_FRAGMENT_IMAGE_UNIFORMS);
  limits.vertex_uniform_vectors = get(GL_MAX_VERTEX_UNIFORM_COMPONENTS) / 4;
  limits.fragment_uniform_vectors = get(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS) / 4;
  limits.compute_uniform_vectors = get_if_compute(GL_MAX_COMPUTE_UNIFORM_COMPONENTS) / 4;
  limits.vertex_atomic_counters = get_if_compute(GL_MAX_VERTEX_ATOMIC_COUNTERS);
  limits.fragment_atomic_counters = get_if_compute(GL_MAX_FRAGMENT_ATOMIC_COUNTERS);
  limits.compute_atomic_counters = get_if_compute(GL_MAX_COMPUTE_ATOMIC_COUNTERS);
  limits.uniform_binding_points = get(GL_MAX_UNIFORM_BUFFER_BINDINGS);
  limits.storage_binding_points = get_if_compute(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
  limits.texture_units = get(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
  limits.image_units = get_if_compute(GL_MAX_IMAGE_UNITS);
  limits.doubles = features.desktop && gl_version() >= 40;
  return limits;
}

/// Points the entry at a part of the texture: through a view, or else by the texture's own range of levels.
void narrow(const Features& features, BindGroupObject& group, BindGroupObject::Entry& entry, TextureObject& texture,
            const detail::TexturePart& part) {
  const TextureOptions& whole = texture.options;
  const bool has_all_layers =
      part.dimension == whole.dimension && (part.dimension == TextureDimension::d3 || part.layers == whole.layers);
  entry.texture = &texture;
  entry.part = part;
  if (has_all_layers && part.levels == whole.mip_levels) return;
  if (entry.point.kind == BindingKind::storage_texture && (has_all_layers || part.dimension == TextureDimension::d2))
    return;
  if (features.texture_views) {
    clear_errors();
    entry.texture = group.views.emplace_back(make_view(texture, part)).get();
    entry.part = {0, part.levels, 0, part.layers, part.dimension};
    return check_errors("a view of a texture");
  }
  const auto differs = [&](const BindGroupObject::Entry& other) {
    return other.texture == &texture && other.part != part;
  };
  if (!has_all_layers || std::ranges::any_of(group.entries, differs))
    fail(
        Id::target_unsupported,
        "this driver has no texture views, so a draw can read only one range of a texture's levels, in all its layers");
}

}  // namespace

GlBackend::GlBackend(std::shared_ptr<Context> context, std::optional<Window> window)
    : context_(std::move(context)), window_(std::move(window)), features_(query_features(*context_)) {
  const Context::Current current{*context_};
  const int version = gl_version();
  info = {.adapter = reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
          .api = is_webgl ? "WebGL 2"
                          : fmt::format("OpenGL{} {}.{}", features_.desktop ? "" : " ES", version / 10, version % 10),
          .language = Language::glsl,
          .glsl_version = fmt::format("{}0{}", version, features_.desktop ? "" : " es"),
          .limits = query_limits(features_)};
  capabilities = {.binds_by_name = true,
                  .needs_fragment_stage = true,
                  .orders_within_passes = true,
                  .shares_context = !context_->is_owned(),
                  .rows_from_bottom = true,
                  .pads_outputs = true,
                  .samples_multisampled = false,
                  .independent_colors = features_.independent_colors,
                  .negative_base_vertex = features_.base_vertex,
                  .texture_layers = static_cast<std::uint32_t>(integer(GL_MAX_ARRAY_TEXTURE_LAYERS)),
                  .volume_side = static_cast<std::uint32_t>(integer(GL_MAX_3D_TEXTURE_SIZE)),
                  .can_wait = !is_webgl,
                  .indirect_draws = features_.compute,
                  .indirect_index_offset = false};
}

std::vector<std::string> GlBackend::defined_extensions(const ShaderModule& module) {
  const Context::Current current{*context_};
  const std::string& code = module.code->text();
  std::vector<std::string> defined;
  for (const std::string& name : module.tested_extensions) {
    // A driver's list of extensions is not its list of macros, which also depends on the version and the stage.
    const Stage stage = module.stages.list().front();
    const std::string probe =
        fmt::format("{}\n#ifndef {}\n#error\n#endif\nvoid main() {{}}\n", code.substr(0, code.find('\n')), name);
    const auto [answer, is_new] = probes_.try_emplace({stage, probe});
    if (is_new) answer->second = compiles(context_, stage, probe);
    if (answer->second) defined.push_back(name);
  }
  return defined;
}

std::shared_ptr<detail::NativeProgram> GlBackend::make_program(const detail::ProgramDescription& description) {
  const Context::Current current{*context_};
  clear_errors();
  std::shared_ptr<ProgramObject> program = link_program(context_, features_, description, false);
  check_errors("the program");
  return program;
}

NativePtr GlBackend::make_pipeline(const std::shared_ptr<detail::NativeProgram>& program,
                                   const detail::RenderDescription* render) {
  auto pipeline = std::make_shared<PipelineObject>();
  pipeline->program = std::static_pointer_cast<ProgramObject>(program);
  if (render == nullptr) return pipeline;
  pipeline->renders = true;
  if (render->is_flipped) {
    ProgramObject& upright = *pipeline->program;
    const Context::Current current{*context_};
    if (!upright.flipped) upright.flipped = link_program(context_, features_, upright.description, true);
    pipeline->program = upright.flipped;
  }
  for (std::size_t slot = 0; slot < render->input.slots.size(); ++slot) {
    for (const VertexSlot::Attribute& attribute : render->input.slots[slot].attributes)
      pipeline->pointers.emplace_back(pointer_for(render->input.slots[slot], attribute)).buffer = slot;
  }
  pipeline->primitive = render->primitive;
  if (render->is_flipped)
    pipeline->primitive.front_face = render->primitive.front_face == FrontFace::ccw ? FrontFace::cw : FrontFace::ccw;
  pipeline->stencil = render->stencil;
  pipeline->alpha_to_coverage = render->alpha_to_coverage;
  pipeline->colors = render->colors;
  if (render->target.depth) pipeline->depth = render->depth;
  for (std::size_t i = 0; i < render->colors.size(); ++i)
    pipeline->written |= (render->colors[i].is_written ? 1U : 0U) << i;
  pipeline->restarts = render->strip_index_format.has_value();
  return pipeline;
}

NativePtr GlBackend::make_bind_group(detail::NativeProgram& program, std::size_t number,
                                     std::span<const detail::BoundResource> resources) {
  auto group = std::make_shared<BindGroupObject>();
  for (const detail::BoundResource& bound : resources) {
    const BindPoint& point = static_cast<ProgramObject&>(program).bind_points[number][group->entries.size()];
    BindGroupObject::Entry entry{point, object_of(*bound.resource->native).name,
                                 bound.sampler != nullptr ? object_of(*bound.sampler->native).name : 0, bound.offset,
                                 bound.size};
    if (point.kind != BindingKind::uniform && point.kind != BindingKind::storage) {
      const Context::Current current{*context_};
      narrow(features_, *group, entry, texture_of(*bound.resource->native), bound.part);
    }
    group->entries.push_back(entry);
  }
  return group;
}

void GlBackend::submit(const detail::CommandList& list) {
  const Context::Current current{*context_};
  std::optional<Executor>& executor = executors_[context_->lane()];
  if (!executor) executor.emplace(context_, features_);
  context_->is_in_pass = false;
  executor->run(list);
  context_->is_in_pass = executor->is_in_users_pass();
  // In the user's context the error flags, and a reset, are the user's to read.
  if (!context_->is_owned()) return;
  if (features_.tells_of_reset && glGetGraphicsResetStatus() != GL_NO_ERROR) fail(Id::device_lost, "the GPU was reset");
  check_errors("the commands");
}

void GlBackend::add_fence(std::uint64_t number) { fences_.emplace_back(number, std::make_unique<Sync>(context_)); }

std::uint64_t GlBackend::passed_fence(std::uint64_t least) {
  const Context::Current current{*context_};
  for (; !fences_.empty() && fences_[0].second->has_passed(fences_[0].first <= least); fences_.erase(fences_.begin()))
    passed_fence_ = fences_[0].first;
  return passed_fence_;
}

std::unique_ptr<detail::Download> GlBackend::download(const NativePtr& buffer, std::uint64_t size) {
  return std::make_unique<Mapping>(buffer, size);
}

}  // namespace tenon::gles
