#include "gles/executor.hpp"

#include <algorithm>
#include <cmath>

#include "gles/attributes.hpp"

namespace tenon::gles {
namespace {

using detail::pick;

GLenum to_native(BlendFactor factor) {
  return pick<GLenum>(factor,
                      {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                       GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA});
}

GLenum to_native(BlendOperation operation) {
  return pick<GLenum>(operation, {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX});
}

void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

void clear_color(GLint attachment, TextureFormat format, const std::array<float, 4>& color) {
  std::array<GLint, 4> whole{};
  for (std::size_t i = 0; i < 4; ++i) whole[i] = static_cast<GLint>(std::llround(color[i]));
  switch (info(format).sample_type) {
    case SampleType::sint: glClearBufferiv(GL_COLOR, attachment, whole.data()); break;
    case SampleType::uint: glClearBufferuiv(GL_COLOR, attachment, reinterpret_cast<const GLuint*>(whole.data())); break;
    default: glClearBufferfv(GL_COLOR, attachment, color.data());
  }
}

}  // namespace

GLenum to_native(Compare compare) {
  return pick<GLenum>(compare, {GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS});
}

void Executor::clear(const PassOptions& options) const {
  const RenderTargetFormat& format = target_->attachments.format;
  for (std::size_t i = 0; options.clear && i < format.colors.size(); ++i)
    clear_color(static_cast<GLint>(i), format.colors[i], *options.clear);
  if (!options.clear_depth || !format.depth) return;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &*options.clear_depth);
}

void Executor::execute(const command::BeginPass& begin) {
  target_ = begin.target;
  pipeline_ = nullptr;
  if (target_ == nullptr || !target_->framebuffer) return;
  glBindFramebuffer(GL_FRAMEBUFFER, target_->framebuffer->name);
  glViewport(0, 0, static_cast<GLsizei>(target_->attachments.width), static_cast<GLsizei>(target_->attachments.height));
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_STENCIL_TEST);
  glDisable(GL_DITHER);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  if (features_.desktop) glEnable(GL_FRAMEBUFFER_SRGB);
  clear(begin.options);
}

void Executor::execute(const command::EndPass& /*end*/) {
  const TargetObject* const target = std::exchange(target_, nullptr);
  if (target == nullptr || !target->resolved) return;
  const auto width = static_cast<GLint>(target->attachments.width);
  const auto height = static_cast<GLint>(target->attachments.height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer->name);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved->name);
  glDisable(GL_SCISSOR_TEST);
  std::vector<GLenum> only;
  for (GLenum i = 0; i < target->attachments.resolves.size(); ++i) {
    only.assign(i, GL_NONE);
    only.push_back(GL_COLOR_ATTACHMENT0 + i);
    glReadBuffer(only.back());
    glDrawBuffers(static_cast<GLsizei>(only.size()), only.data());
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
}

void Executor::set_render_state() {
  const PipelineObject& pipeline = *pipeline_;
  mode_ =
      pick<GLenum>(pipeline.primitive.topology, {GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES, GL_TRIANGLE_STRIP});
  enable(GL_CULL_FACE, pipeline.primitive.cull_mode != CullMode::none);
  glCullFace(pipeline.primitive.cull_mode == CullMode::front ? GL_FRONT : GL_BACK);
  glFrontFace(pick<GLenum>(pipeline.primitive.front_face, {GL_CCW, GL_CW}));
  enable(GL_DEPTH_TEST, pipeline.depth.has_value());
  if (pipeline.depth) {
    glDepthFunc(gles::to_native(pipeline.depth->compare));
    glDepthMask(pipeline.depth->write ? GL_TRUE : GL_FALSE);
  }
  enable(GL_BLEND, pipeline.blend.has_value());
  if (const auto& blend = pipeline.blend) {
    glBlendFuncSeparate(to_native(blend->color.source), to_native(blend->color.destination),
                        to_native(blend->alpha.source), to_native(blend->alpha.destination));
    glBlendEquationSeparate(to_native(blend->color.operation), to_native(blend->alpha.operation));
  }
  // Once it is on, restart would apply to lists too.
  enable(features_.desktop ? GL_PRIMITIVE_RESTART : GL_PRIMITIVE_RESTART_FIXED_INDEX, pipeline.restarts);
  if (features_.desktop) glEnable(GL_PROGRAM_POINT_SIZE);

  std::uint64_t wanted = 0;
  for (const AttributePointer& pointer : pipeline.pointers) {
    wanted |= std::uint64_t{1} << pointer.location;
    glVertexAttribDivisor(pointer.location, pointer.divisor);
  }
  for (std::uint64_t changed = wanted ^ enabled_attributes_; changed != 0; changed &= changed - 1) {
    const auto location = static_cast<GLuint>(std::countr_zero(changed));
    ((wanted >> location & 1U) != 0 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
  }
  enabled_attributes_ = wanted;
  pointed_for_.reset();
}

void Executor::execute(const command::SetPipeline& set) {
  pipeline_ = set.pipeline;
  glUseProgram(pipeline_->program->name);
  writes_storage_ = std::ranges::any_of(pipeline_->program->bind_points,
                                        [](const BindPoint& point) { return point.access != Access::read; });
  if (pipeline_->renders) set_render_state();
}

void Executor::bind_texture(const BindGroupObject::Entry& entry) {
  const GLuint index = entry.point.index.value_or(0);
  if (entry.point.kind == BindingKind::storage_texture) {
    glBindImageTexture(index, entry.name, 0, entry.target == GL_TEXTURE_2D ? GL_FALSE : GL_TRUE, 0,
                       pick<GLenum>(entry.point.access, {GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE}), entry.format);
  } else {
    glActiveTexture(GL_TEXTURE0 + index);
    glBindTexture(entry.target, entry.name);
    glBindSampler(index, entry.sampler);
  }
}

TENON_INLINE void Executor::execute(const command::SetBindGroup& set) {
  std::size_t dynamic = set.payload;
  for (const BindGroupObject::Entry& entry : set.group->entries) {
    const BindingKind kind = entry.point.kind;
    const bool is_buffer = kind == BindingKind::uniform || kind == BindingKind::storage;
    const std::uint64_t offset = entry.offset + (is_buffer ? payload_[dynamic++] : 0);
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

void Executor::execute(const command::SetUniform& set) {
  for (const UniformLeaf& leaf : pipeline_->program->loose_uniforms[set.index])
    set_uniform(leaf, std::as_bytes(payload_.subspan(set.payload)).data());
}

void Executor::execute(const command::SetVertexBuffer& set) {
  if (set.slot >= vertex_buffers_.size()) vertex_buffers_.resize(set.slot + 1);
  vertex_buffers_[set.slot] = set;
  pointed_for_.reset();
}

void Executor::execute(const command::SetIndexBuffer& set) {
  indices_ = set;
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, set.buffer);
  if (features_.desktop) glPrimitiveRestartIndex(pick<GLenum>(set.format, {0xFFFFU, 0xFFFF'FFFFU}));
}

/// Where OpenGL has no argument for the first instance or the base vertex, the data is made to start there.
void Executor::point_attributes(std::int32_t base_vertex, std::uint32_t first_instance) {
  pointed_for_ = {base_vertex, first_instance};
  for (const AttributePointer& pointer : pipeline_->pointers) {
    const command::SetVertexBuffer& source = vertex_buffers_[pointer.buffer];
    const std::uint64_t skipped = pointer.divisor == 0 ? static_cast<std::uint64_t>(base_vertex) : first_instance;
    glBindBuffer(GL_ARRAY_BUFFER, source.buffer);
    set_pointer(pointer, source.offset + (skipped * static_cast<std::uint64_t>(pointer.stride)));
  }
  if (const GLint location = pipeline_->program->first_instance; location >= 0)
    glUniform1i(location, static_cast<GLint>(first_instance));
}

TENON_INLINE void Executor::execute(const command::Draw& draw) {
  if (draw.first_set.group != nullptr) execute(draw.first_set);
  const auto count = static_cast<GLsizei>(draw.count);
  const auto instances = static_cast<GLsizei>(draw.instance_count);
  const std::pair start{features_.base_vertex ? 0 : draw.base_vertex, draw.first_instance};
  if (pointed_for_ != start) point_attributes(start.first, start.second);
  if (draw.indexed) {
    const void* const first = as_pointer(indices_.offset + (draw.first * byte_size(indices_.format)));
    if (draw.base_vertex != 0 && features_.base_vertex) {
      glDrawElementsInstancedBaseVertex(mode_, count, index_type(), first, instances, draw.base_vertex);
    } else {
      glDrawElementsInstanced(mode_, count, index_type(), first, instances);
    }
  } else if (instances == 1) {
    glDrawArrays(mode_, static_cast<GLint>(draw.first), count);
  } else {
    glDrawArraysInstanced(mode_, static_cast<GLint>(draw.first), count, instances);
  }
  if (writes_storage_) glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Executor::execute(const command::DrawIndirect& draw) {
  if (pointed_for_ != std::pair{0, 0U}) point_attributes(0, 0);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, draw.arguments.buffer);
  if (draw.indexed) {
    glDrawElementsIndirect(mode_, index_type(), as_pointer(draw.arguments.offset));
  } else {
    glDrawArraysIndirect(mode_, as_pointer(draw.arguments.offset));
  }
  if (writes_storage_) glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Executor::execute(const command::Dispatch& dispatch) {
  if (dispatch.indirect.buffer != 0) {
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, dispatch.indirect.buffer);
    glDispatchComputeIndirect(static_cast<GLintptr>(dispatch.indirect.offset));
  } else {
    glDispatchCompute(dispatch.workgroups[0], dispatch.workgroups[1], dispatch.workgroups[2]);
  }
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Executor::run(std::span<const Command> commands, std::span<const std::uint32_t> payload) {
  payload_ = payload;
  for (const Command& next : commands) std::visit([this](const auto& each) { execute(each); }, next);
}

}  // namespace tenon::gles
