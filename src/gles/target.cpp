#include "gles/target.hpp"

#include <algorithm>

#include "base/report.hpp"

namespace tenon::gles {
namespace {

void attach(GLenum point, const Layer& layer) {
  const TextureObject& texture = *layer.texture;
  const auto level = static_cast<GLint>(layer.level);
  if (texture.target == GL_RENDERBUFFER) {
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, texture.name);
  } else if (texture.target == GL_TEXTURE_CUBE_MAP) {
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer.layer, texture.name,
                           level);
  } else if (texture.options.dimension == TextureDimension::d2 || texture.target == GL_TEXTURE_RECTANGLE) {
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, texture.target, texture.name, level);
  } else {
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, texture.name, level, static_cast<GLint>(layer.layer));
  }
}

GLenum depth_point(TextureFormat format) {
  return format == TextureFormat::depth24plus_stencil8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

void bind_for_drawing(GLuint framebuffer) { glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer); }

bool is_complete(const Object& framebuffer) {
  const Bound bound{GL_DRAW_FRAMEBUFFER_BINDING, framebuffer.name, bind_for_drawing};
  return glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

std::unique_ptr<Object> make_framebuffer(const std::shared_ptr<Context>& context, std::span<const Layer> colors,
                                         const Layer& depth) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  auto framebuffer = std::make_unique<Object>(context, name, [](GLuint own) { glDeleteFramebuffers(1, &own); });
  framebuffer->only_lane = context->lane();
  const Bound bound{GL_DRAW_FRAMEBUFFER_BINDING, name, bind_for_drawing};
  std::vector<GLenum> points;
  for (const Layer& color : colors)
    attach(points.emplace_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(points.size())), color);
  if (depth.texture != nullptr) attach(depth_point(depth.texture->options.format), depth);
  glDrawBuffers(static_cast<GLsizei>(points.size()), points.data());
  return framebuffer;
}

Layer layer_of(const detail::Attachment& attachment) {
  if (!attachment.texture) return {};
  return {&texture_of(*attachment.texture->native), attachment.part.first_level, attachment.part.first_layer};
}

GLint attachment_parameter(GLenum attachment, GLenum name) {
  GLint value = 0;
  glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
  return value;
}

bool is_attached(GLenum attachment) {
  return attachment != GL_NONE && attachment_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

GLenum draw_buffer(std::size_t index) {
  return static_cast<GLenum>(integer(GL_DRAW_BUFFER0 + static_cast<GLenum>(index)));
}

}  // namespace

std::unique_ptr<Object> framebuffer_for(const Layer& only) {
  const std::shared_ptr<Context>& context = only.texture->context;
  return is_depth(only.texture->options.format) ? make_framebuffer(context, {}, only)
                                                : make_framebuffer(context, {&only, 1}, {});
}

bool can_draw_to(const TextureObject& texture) { return is_complete(*framebuffer_for({&texture})); }

TargetObject::TargetObject(std::shared_ptr<Context> context, const detail::Attachments& attachments)
    : context_(std::move(context)) {
  in_this_lane(attachments);
}

const TargetObject::Framebuffers& TargetObject::in_this_lane(const detail::Attachments& attachments) {
  Framebuffers& own = lanes_[context_->lane()];
  if (own.drawn) return own;
  std::vector<Layer> colors;
  std::ranges::transform(attachments.colors, std::back_inserter(colors), layer_of);
  for (const detail::Attachment& resolve : attachments.resolves)
    own.resolves.push_back(resolve.texture ? framebuffer_for(layer_of(resolve)) : nullptr);
  std::unique_ptr<Object> drawn = make_framebuffer(context_, colors, layer_of(attachments.depth));
  if (!is_complete(*drawn)) fail(Id::target_unsupported, "this OpenGL driver cannot draw to these formats together");
  own.drawn = std::move(drawn);
  return own;
}

void TargetObject::bind(const detail::Attachments& attachments) {
  glBindFramebuffer(GL_FRAMEBUFFER, in_this_lane(attachments).drawn->name);
  glViewport(0, 0, static_cast<GLsizei>(attachments.width), static_cast<GLsizei>(attachments.height));
}

void TargetObject::finish(const Features& features, const detail::Attachments& attachments,
                          const detail::Loads& loads) {
  const auto width = static_cast<GLint>(attachments.width);
  const auto height = static_cast<GLint>(attachments.height);
  std::array<GLenum, detail::most_color_attachments + 1> discarded{};
  GLsizei count = 0;
  for (GLenum i = 0; const std::unique_ptr<Object>& resolve : in_this_lane(attachments).resolves) {
    if (loads.discards[i]) discarded[count++] = GL_COLOR_ATTACHMENT0 + i;
    if (resolve) {
      glDisable(GL_SCISSOR_TEST);
      glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolve->name);
      glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    ++i;
  }
  if (loads.discards_depth) discarded[count++] = depth_point(*attachments.format.depth);
  if (count > 0 && (!features.desktop || features.compute))
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, count, discarded.data());
}

void set_plain_rasterizer(const Features& features) {
  for (const GLenum off : {GL_RASTERIZER_DISCARD, GL_SAMPLE_COVERAGE}) glDisable(off);
  if (!features.desktop) return glDepthRangef(0, 1);
  glDepthRange(0, 1);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  for (const GLenum off : {GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP}) glDisable(off);
  for (const GLenum on : {GL_PROGRAM_POINT_SIZE, GL_MULTISAMPLE, GL_TEXTURE_CUBE_MAP_SEAMLESS}) glEnable(on);
}

void open_all_pixels(const Features& features) {
  for (const GLenum test : {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_DITHER, GL_RASTERIZER_DISCARD}) glDisable(test);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  if (features.desktop) glEnable(GL_FRAMEBUFFER_SRGB);
}

void clear(const RenderTargetFormat& format, const detail::Loads& loads) {
  for (std::size_t i = 0; i < format.colors.size(); ++i) {
    if (!loads.clears[i]) continue;
    const auto attachment = static_cast<GLint>(i);
    const SampleType type = info(format.colors[i]).sample_type;
    if (type != SampleType::sint && type != SampleType::uint) {
      glClearBufferfv(GL_COLOR, attachment, loads.clears[i]->data());
      continue;
    }
    std::array<GLuint, 4> bits{};
    std::ranges::transform(detail::clear_value(format.colors[i], *loads.clears[i]), bits.begin(),
                           [](double whole) { return static_cast<GLuint>(static_cast<std::int64_t>(whole)); });
    if (type == SampleType::uint) {
      glClearBufferuiv(GL_COLOR, attachment, bits.data());
    } else {
      glClearBufferiv(GL_COLOR, attachment, reinterpret_cast<const GLint*>(bits.data()));
    }
  }
  if (loads.clear_stencil && format.depth == TextureFormat::depth24plus_stencil8) {
    const GLint value = *loads.clear_stencil;
    glStencilMask(0xFF);
    glClearBufferiv(GL_STENCIL, 0, &value);
  }
  if (!loads.clear_depth || !format.depth) return;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &*loads.clear_depth);
}

RenderTargetFormat query_framebuffer(const Features& features) {
  RenderTargetFormat format;
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return format;
  // A window has depth whether it was wanted or not, and a program that does not want it never clears it.
  if (integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0) return format;
  if (is_attached(GL_DEPTH_ATTACHMENT))
    format.depth =
        is_attached(GL_STENCIL_ATTACHMENT) ? TextureFormat::depth24plus_stencil8 : TextureFormat::depth24plus;
  format.colors.clear();
  for (std::size_t i = 0; i < features.draw_buffers; ++i) {
    if (!is_attached(draw_buffer(i))) continue;
    format.colors.resize(i + 1, TextureFormat::rgba8unorm);
    const GLint type = attachment_parameter(draw_buffer(i), GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    if (type == GL_INT) format.colors[i] = TextureFormat::rgba32sint;
    if (type == GL_UNSIGNED_INT) format.colors[i] = TextureFormat::rgba32uint;
  }
  return format;
}

SavedTarget::SavedTarget(const Features& features)
    : switches_{{{GL_SCISSOR_TEST, {}}, {GL_STENCIL_TEST, {}}, {GL_DITHER, {}}, {GL_DITHER, {}}}} {
  if (features.desktop) switches_.back().first = GL_FRAMEBUFFER_SRGB;
  glGetIntegerv(GL_VIEWPORT, viewport_.data());
  glGetIntegerv(GL_SCISSOR_BOX, scissor_.data());
  glGetBooleanv(GL_COLOR_WRITEMASK, color_mask_.data());
  for (auto& [capability, was_on] : switches_) was_on = glIsEnabled(capability) == GL_TRUE;
}

SavedTarget::~SavedTarget() {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, static_cast<GLuint>(draw_));
  glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(read_));
  glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
  glScissor(scissor_[0], scissor_[1], scissor_[2], scissor_[3]);
  glColorMask(color_mask_[0], color_mask_[1], color_mask_[2], color_mask_[3]);
  for (const auto& [capability, was_on] : switches_) enable(capability, was_on);
}

DrawBufferMask::DrawBufferMask(const Features& features, std::uint32_t written, std::size_t count)
    : count_(static_cast<GLsizei>(count)), is_desktop_(features.desktop) {
  std::array<GLenum, 32> masked{};
  for (std::size_t i = 0; i < count; ++i) {
    before_[i] = draw_buffer(i);
    if ((written >> i & 1U) != 0) masked[i] = before_[i];
  }
  glDrawBuffers(count_, masked.data());
}

DrawBufferMask::~DrawBufferMask() {
  // Before OpenGL 4.5 only this call takes a window's GL_BACK.
  if (is_desktop_ && count_ == 1) {
    glDrawBuffer(before_[0]);
  } else {
    glDrawBuffers(count_, before_.data());
  }
}

}  // namespace tenon::gles
