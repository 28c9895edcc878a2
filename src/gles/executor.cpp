#include "gles/executor.hpp"

#include <algorithm>
#include <cmath>

#include "gles/attributes.hpp"
#include "gles/enums.hpp"

namespace tenon::gles {

namespace command = detail::command;

namespace {

/// For one attachment, or for all.
void set_blend(const BlendState& blend, std::optional<GLuint> attachment) {
  const auto& [color, alpha] = blend;
  const std::array factors{to_native(color.source), to_native(color.destination), to_native(alpha.source),
                           to_native(alpha.destination)};
  if (attachment) {
    glEnablei(GL_BLEND, *attachment);
    glBlendFuncSeparatei(*attachment, factors[0], factors[1], factors[2], factors[3]);
    glBlendEquationSeparatei(*attachment, to_native(color.operation), to_native(alpha.operation));
  } else {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    glBlendEquationSeparate(to_native(color.operation), to_native(alpha.operation));
  }
}

}  // namespace

Executor::Executor(const std::shared_ptr<Context>& context, Features features)
    : features_(features), is_shared_(!context->is_owned()) {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  vertex_array_ = std::make_unique<Object>(context, name, [](GLuint array) { glDeleteVertexArrays(1, &array); });
  vertex_array_->only_lane = context->lane();
}

void Executor::enter_target() {
  is_in_target_ = true;
  glBindVertexArray(vertex_array_->name);
  if (!target_->is_users) {
    if (is_shared_) saved_.emplace(features_);
    static_cast<TargetObject&>(*target_->native).bind(*target_);
    open_all_pixels(features_);
  }
  set_plain_rasterizer(features_);
}

void Executor::forget_masks() {
  if (std::exchange(has_write_mask_, false)) glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  if (std::exchange(has_stencil_, false)) glDisable(GL_STENCIL_TEST);
}

void Executor::leave_target() {
  is_in_target_ = false;
  mask_.reset();
  forget_masks();
  saved_.reset();
  glBindVertexArray(0);
}

void Executor::execute(const command::BeginPass& begin) {
  target_ = begin.target;
  if (target_ == nullptr) return;
  const std::uint64_t id = target_->is_users ? 0 : static_cast<const TargetObject&>(*target_->native).id;
  if (std::exchange(last_target_, id) != id && features_.forgets_old_targets) glFinish();
  enter_target();
  clear(target_->format, list_->loads[begin.loads]);
}

void Executor::execute(const command::EndPass& end) {
  if (target_ == nullptr) return;
  mask_.reset();
  if (!target_->is_users)
    static_cast<TargetObject&>(*target_->native).finish(features_, *target_, list_->loads[end.loads]);
  leave_target();
  target_ = nullptr;
}

void Executor::execute(const command::Barrier& /*barrier*/) { glMemoryBarrier(GL_ALL_BARRIER_BITS); }

void Executor::execute(const command::SetPassState& set) {
  const auto& [view, scissor, blend, reference] = list_->pass_states[set.state];
  glBlendColor(blend[0], blend[1], blend[2], blend[3]);
  stencil_reference_ = static_cast<GLint>(reference);
  if (has_stencil_) set_stencil();
  if (target_->is_users) return;
  const auto bottom = [this](double y, double height) {
    return static_cast<GLint>(std::lround(target_->is_flipped ? y : target_->height - y - height));
  };
  const auto whole = [](float pixels) { return static_cast<GLint>(std::lround(pixels)); };
  glViewport(whole(view.x), bottom(view.y, view.height), whole(view.width), whole(view.height));
  features_.desktop ? glDepthRange(view.min_depth, view.max_depth) : glDepthRangef(view.min_depth, view.max_depth);
  glEnable(GL_SCISSOR_TEST);
  glScissor(static_cast<GLint>(scissor.x), bottom(scissor.y, scissor.height), static_cast<GLsizei>(scissor.width),
            static_cast<GLsizei>(scissor.height));
}

void Executor::set_stencil() {
  has_stencil_ = true;
  glEnable(GL_STENCIL_TEST);
  glStencilMask(stencil_.write_mask);
  for (const auto& [side, face] :
       {std::pair<GLenum, StencilFace>{GL_FRONT, stencil_.front}, {GL_BACK, stencil_.back.value_or(stencil_.front)}}) {
    glStencilFuncSeparate(side, to_native(face.compare), stencil_reference_, stencil_.read_mask);
    glStencilOpSeparate(side, to_native(face.fail), to_native(face.depth_fail), to_native(face.pass));
  }
}

void Executor::set_colors() {
  glDisable(GL_BLEND);
  for (GLuint i = 0; i < pipeline_->colors.size(); ++i) {
    const detail::ColorTarget& target = pipeline_->colors[i];
    // Where attachments cannot differ they do not, and OpenGL leaves integer ones out of blending by itself.
    const bool is_apart = features_.independent_colors && pipeline_->colors.size() > 1;
    if (const auto [red, green, blue, alpha] = target.write_mask; target.write_mask != WriteMask{}) {
      has_write_mask_ = true;
      const auto on = [](bool writes) -> GLboolean { return writes ? GL_TRUE : GL_FALSE; };
      is_apart ? glColorMaski(i, on(red), on(green), on(blue), on(alpha))
               : glColorMask(on(red), on(green), on(blue), on(alpha));
    }
    if (target.blend) set_blend(*target.blend, is_apart ? std::optional{i} : std::nullopt);
  }
}

void Executor::enable_attributes(std::uint64_t wanted) {
  for (std::uint64_t changed = wanted ^ enabled_attributes_; changed != 0; changed &= changed - 1) {
    const auto location = static_cast<GLuint>(std::countr_zero(changed));
    ((wanted >> location & 1U) != 0 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
  }
  enabled_attributes_ = wanted;
}

void Executor::set_render_state() {
  const PipelineObject& pipeline = *pipeline_;
  mode_ = to_native(pipeline.primitive.topology);
  enable(GL_CULL_FACE, pipeline.primitive.cull_mode != CullMode::none);
  glCullFace(pipeline.primitive.cull_mode == CullMode::front ? GL_FRONT : GL_BACK);
  glFrontFace(to_native(pipeline.primitive.front_face));
  enable(GL_DEPTH_TEST, pipeline.depth.has_value());
  if (pipeline.depth) {
    glDepthFunc(to_native(pipeline.depth->compare));
    glDepthMask(pipeline.depth->write ? GL_TRUE : GL_FALSE);
  }
  const bool is_biased = pipeline.depth && (pipeline.depth->bias != 0 || pipeline.depth->bias_slope != 0);
  enable(GL_POLYGON_OFFSET_FILL, is_biased);
  if (is_biased) glPolygonOffset(pipeline.depth->bias_slope, static_cast<float>(pipeline.depth->bias));
  enable(GL_SAMPLE_ALPHA_TO_COVERAGE, pipeline.alpha_to_coverage);
  forget_masks();
  set_colors();
  if (pipeline.stencil) {
    stencil_ = *pipeline.stencil;
    set_stencil();
  }
  // Once it is on, restart would apply to lists too. On WebGL it is always on.
  if (!is_webgl) enable(features_.desktop ? GL_PRIMITIVE_RESTART : GL_PRIMITIVE_RESTART_FIXED_INDEX, pipeline.restarts);
  mask_.reset();
  if (std::cmp_less(std::popcount(pipeline.written), pipeline.colors.size()))
    mask_.emplace(features_, pipeline.written, pipeline.colors.size());

  std::uint64_t wanted = 0;
  for (const AttributePointer& pointer : pipeline.pointers) {
    wanted |= std::uint64_t{1} << pointer.location;
    glVertexAttribDivisor(pointer.location, pointer.divisor);
  }
  enable_attributes(wanted);
  pointed_for_.reset();
}

void Executor::execute(const command::SetPipeline& set) {
  pipeline_ = static_cast<const PipelineObject*>(set.pipeline);
  const ProgramObject& program = *pipeline_->program;
  glUseProgram(program.name);
  if (program.spare_buffer) glBindBufferBase(GL_UNIFORM_BUFFER, program.spare_point, program.spare_buffer->name);
  if (pipeline_->renders) set_render_state();
}

void Executor::bind_texture(const BindGroupObject::Entry& entry) {
  const GLuint index = entry.point.index.value_or(0);
  TextureObject& texture = *entry.texture;
  const detail::TexturePart& part = entry.part;
  if (entry.point.kind == BindingKind::storage_texture) {
    glBindImageTexture(index, texture.name, static_cast<GLint>(part.first_level),
                       part.dimension == TextureDimension::d2 ? GL_FALSE : GL_TRUE,
                       static_cast<GLint>(part.first_layer), to_native(entry.point.access), texture.format.internal);
  } else {
    glActiveTexture(GL_TEXTURE0 + index);
    glBindTexture(texture.target, texture.name);
    texture.set_levels({part.first_level, part.first_level + part.levels - 1});
    glBindSampler(index, entry.sampler);
  }
}

TENON_INLINE void Executor::execute(const command::SetBindGroup& set) const {
  std::size_t dynamic = set.first_word;
  for (const BindGroupObject::Entry& entry : static_cast<const BindGroupObject*>(set.group)->entries) {
    const BindingKind kind = entry.point.kind;
    const bool is_buffer = kind == BindingKind::uniform || kind == BindingKind::storage;
    const std::uint64_t offset = entry.offset + (is_buffer ? words_[dynamic++] : 0);
    if (!entry.point.index) continue;
    const GLuint index = *entry.point.index;
    if (is_buffer) {
      glBindBufferRange(kind == BindingKind::uniform ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER, index, entry.name,
                        static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(entry.size));
    } else {
      bind_texture(entry);
    }
  }
}

void Executor::execute(const command::SetLooseUniform& set) const {
  for (const UniformLeaf& leaf : pipeline_->program->loose_uniforms[set.index])
    set_uniform(leaf, reinterpret_cast<const std::byte*>(words_ + set.first_word));
}

void Executor::execute(const command::SetVertexBuffer& set) {
  if (set.slot >= vertex_buffers_.size()) vertex_buffers_.resize(set.slot + 1);
  vertex_buffers_[set.slot] = set;
  pointed_for_.reset();
}

void Executor::execute(const command::SetIndexBuffer& set) {
  indices_ = set;
  index_type_ = to_native(set.format);
  buffer_of(*set.buffer).bind_as_indices();
  if (features_.desktop) glPrimitiveRestartIndex(set.format == IndexFormat::uint16 ? UINT16_MAX : UINT32_MAX);
}

/// Where OpenGL has no argument for the first instance or the base vertex, the data is made to start there.
void Executor::point_attributes(std::int32_t base_vertex, std::uint32_t first_instance) {
  const bool are_current = pointed_for_ && pointed_for_->first == base_vertex;
  pointed_for_ = {base_vertex, first_instance};
  GLuint bound = 0;
  for (const AttributePointer& pointer : pipeline_->pointers) {
    if (are_current && pointer.divisor != 1) continue;
    const command::SetVertexBuffer& source = vertex_buffers_[pointer.buffer];
    const std::uint64_t skipped = pointer.divisor == 0 ? static_cast<std::uint64_t>(base_vertex) : first_instance;
    if (const GLuint name = object_of(*source.buffer).name; std::exchange(bound, name) != name)
      glBindBuffer(GL_ARRAY_BUFFER, name);
    set_pointer(pointer, source.offset + (skipped * static_cast<std::uint64_t>(pointer.stride)));
  }
  if (const GLint location = pipeline_->program->first_instance; location >= 0)
    glUniform1i(location, static_cast<GLint>(first_instance));
  if (const GLint location = pipeline_->program->base_vertex; location >= 0) glUniform1i(location, base_vertex);
}

TENON_INLINE void Executor::execute(const command::Draw& draw) {
  const auto count = static_cast<GLsizei>(draw.count);
  const auto instances = static_cast<GLsizei>(draw.instance_count);
  const std::pair start{features_.base_vertex ? 0 : draw.base_vertex, draw.first_instance};
  if (pointed_for_ != start) point_attributes(start.first, start.second);
  if (draw.indexed) {
    const void* const first = as_pointer(indices_.offset + (draw.first * byte_size(indices_.format)));
    if (draw.base_vertex != 0 && features_.base_vertex) {
      glDrawElementsInstancedBaseVertex(mode_, count, index_type_, first, instances, draw.base_vertex);
    } else {
      glDrawElementsInstanced(mode_, count, index_type_, first, instances);
    }
  } else if (instances == 1) {
    glDrawArrays(mode_, static_cast<GLint>(draw.first), count);
  } else {
    glDrawArraysInstanced(mode_, static_cast<GLint>(draw.first), count, instances);
  }
}

void Executor::execute(const command::DrawIndirect& draw) {
  if (pointed_for_ != std::pair{0, 0U}) point_attributes(0, 0);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, object_of(*draw.buffer).name);
  if (draw.indexed) {
    glDrawElementsIndirect(mode_, index_type_, as_pointer(draw.offset));
  } else {
    glDrawArraysIndirect(mode_, as_pointer(draw.offset));
  }
}

void Executor::execute(const command::Dispatch& dispatch) {
  glDispatchCompute(dispatch.workgroups[0], dispatch.workgroups[1], dispatch.workgroups[2]);
}

void Executor::execute(const command::DispatchIndirect& dispatch) {
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, object_of(*dispatch.buffer).name);
  glDispatchComputeIndirect(static_cast<GLintptr>(dispatch.offset));
}

void Executor::execute(const command::CopyBuffer& copy) {
  buffer_of(*copy.to).copy(copy.to_offset, buffer_of(*copy.from), copy.from_offset, copy.size);
}

void Executor::execute(const command::CopyTextureToBuffer& copy) {
  const Bound bound{GL_VERTEX_ARRAY_BINDING, vertex_array_->name, [](GLuint array) { glBindVertexArray(array); }};
  enable_attributes(0);
  pixels_.read(copy);
}

void Executor::execute(const command::GenerateMips& generate) const {
  pixels_.generate_mips(texture_of(*generate.texture), generate.part);
}

void Executor::run(const detail::CommandList& list) {
  // A pass that is left open by a list which failed is never heard of again.
  if (!list.continues_pass) target_ = nullptr;
  if (list.commands.empty()) return;
  list_ = &list;
  words_ = list.words.data();
  if (target_ != nullptr && !is_in_target_) enter_target();
  detail::each_command(list, [this](const auto& next) { this->execute(next); });
  if (target_ != nullptr && target_->is_interleaved) leave_target();
}

}  // namespace tenon::gles
