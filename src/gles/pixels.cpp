#include "gles/pixels.hpp"

#include "gles/program.hpp"
#include "gles/target.hpp"

namespace tenon::gles {
namespace {

/// OpenGL ES promises to give only four bytes of unorm, or four words of any other kind.
bool is_promised(const PixelFormat& format) {
  return (format.channels == GL_RGBA && format.type == GL_UNSIGNED_BYTE) || info(format.ours).size == 16;
}

/// Any other format's bits are put into integers, and read from there.
bool needs_twin(const Features& features, const PixelFormat& format) {
  return is_depth(format.ours) || (features.copy_image && !is_promised(format));
}

/// One whose texels have the same size, and so can take the same bits.
TextureFormat integer_twin(TextureFormat format) {
  switch (info(format).size) {
    case 1: return TextureFormat::r8uint;
    case 2: return TextureFormat::r16uint;
    case 4: return TextureFormat::r32uint;
    default: return TextureFormat::rg32uint;
  }
}

/// Whether the format is the one further choice that the driver offers for reading it.
bool is_drivers_choice(const TextureObject& texture) {
  const std::unique_ptr<Object> framebuffer = framebuffer_for({&texture});
  const Bound bound{GL_READ_FRAMEBUFFER_BINDING, framebuffer->name,
                    [](GLuint each) { glBindFramebuffer(GL_READ_FRAMEBUFFER, each); }};
  return std::cmp_equal(integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT), texture.format.channels) &&
         std::cmp_equal(integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), texture.format.type);
}

/// From one layer to another, and from a rectangle of the first to all of the second.
void blit(const Layer& from, const Rect& rect, const Layer& to, GLbitfield what, GLenum filter) {
  const std::unique_ptr<Object> source = framebuffer_for(from);
  const std::unique_ptr<Object> destination = framebuffer_for(to);
  const Rect whole = detail::whole_level(to.texture->options, to.level).rect;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source->name);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination->name);
  const auto at = [](std::uint32_t pixel) { return static_cast<GLint>(pixel); };
  glBlitFramebuffer(at(rect.x), at(rect.y), at(rect.x + rect.width), at(rect.y + rect.height), 0, 0, at(whole.width),
                    at(whole.height), what, filter);
}

}  // namespace

std::unique_ptr<Object> link_covering(const std::shared_ptr<Context>& context, const Features& features,
                                      const std::string& fragment) {
  const std::string version = features.desktop ? "#version 330\n" : "#version 300 es\n";
  return link_plain(
      context, version + "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
      version + "precision highp float; precision highp int; uniform highp sampler2D source;" + fragment);
}

void cover(const Features& features, const Object& program, const TextureObject& source) {
  glViewport(0, 0, static_cast<GLsizei>(source.options.width), static_cast<GLsizei>(source.options.height));
  set_plain_rasterizer(features);
  for (const GLenum off : {GL_CULL_FACE, GL_BLEND}) glDisable(off);
  glUseProgram(program.name);
  glActiveTexture(GL_TEXTURE0);
  glBindSampler(0, 0);
  const BoundTexture bound{source};
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::uint32_t read_size(const Features& features, const TextureObject& sample, bool renders) {
  const TextureFormat format = sample.options.format;
  if (is_compressed(format)) return 0;
  if (needs_twin(features, sample.format)) return 16;
  const bool is_exact = renders && !to_string(format).ends_with("snorm") &&
                        (features.desktop || is_promised(sample.format) || is_drivers_choice(sample));
  return is_exact ? info(format).size : 0;
}

/// OpenGL ES reads no depth, so a shader writes its bits as integers.
std::shared_ptr<TextureObject> PixelMover::depth_bits(const TextureObject& texture, std::uint32_t level,
                                                      std::uint32_t layer, const Rect& rect) {
  const std::shared_ptr<Context>& context = texture.context;
  if (!depth_reader_) {
    depth_reader_ = link_covering(
        context, features_,
        "out uint bits; void main() { bits = floatBitsToUint(texelFetch(source, ivec2(gl_FragCoord.xy), 0).r); }");
  }
  const auto flat = allocate_texture(context, {rect.width, rect.height, texture.options.format});
  auto bits = allocate_texture(context, {rect.width, rect.height, TextureFormat::r32uint});
  blit({&texture, level, layer}, rect, {flat.get()}, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
  const std::unique_ptr<Object> framebuffer = framebuffer_for({bits.get()});
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer->name);
  cover(features_, *depth_reader_, *flat);
  return bits;
}

void PixelMover::read(const detail::command::CopyTextureToBuffer& copy) {
  const auto& [format, level, rect, first_layer, layers] = *copy.region;
  const TextureObject& texture = texture_of(*copy.from);
  const auto x = static_cast<GLint>(rect.x);
  const auto y = static_cast<GLint>(rect.y);
  const auto width = static_cast<GLsizei>(rect.width);
  const auto height = static_cast<GLsizei>(rect.height);
  const SavedTarget saved{features_};
  open_all_pixels(features_);
  if (features_.forgets_old_targets) glFinish();
  for (std::uint32_t i = 0; i < layers; ++i) {
    std::shared_ptr<TextureObject> twin;
    if (is_depth(format)) {
      twin = depth_bits(texture, level, first_layer + i, rect);
    } else if (needs_twin(features_, texture.format)) {
      twin = allocate_texture(texture.context, {rect.width, rect.height, integer_twin(format)});
      glCopyImageSubData(texture.name, texture.target, static_cast<GLint>(level), x, y,
                         static_cast<GLint>(first_layer + i), twin->name, GL_TEXTURE_2D, 0, 0, 0, 0, width, height, 1);
    }
    const std::unique_ptr<Object> framebuffer =
        framebuffer_for(twin ? Layer{twin.get()} : Layer{&texture, level, first_layer + i});
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->name);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, object_of(*copy.to).name);
    for (const GLenum setting : {GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) glPixelStorei(setting, 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(copy.pitch / (twin ? 16 : info(format).size)));
    void* const start = as_pointer(copy.pitch * rect.height * i);
    twin ? glReadPixels(0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, start)
         : glReadPixels(x, y, width, height, texture.format.channels, texture.format.type, start);
  }
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void PixelMover::generate_mips(TextureObject& texture, const detail::TexturePart& part) const {
  if (features_.forgets_old_targets) glFinish();
  const std::uint32_t last = part.first_level + part.levels - 1;
  if (part.dimension == TextureDimension::d3 || part.layers == texture.options.layers) {
    const BoundTexture bound{texture};
    texture.set_levels({part.first_level, last});
    glGenerateMipmap(texture.target);
    return texture.set_levels({0, texture.options.mip_levels - 1});
  }
  const SavedTarget saved{features_};
  open_all_pixels(features_);
  for (std::uint32_t level = part.first_level; level < last; ++level) {
    for (std::uint32_t layer = part.first_layer; layer < part.first_layer + part.layers; ++layer)
      blit({&texture, level, layer}, detail::whole_level(texture.options, level).rect, {&texture, level + 1, layer},
           GL_COLOR_BUFFER_BIT, GL_LINEAR);
  }
}

}  // namespace tenon::gles
