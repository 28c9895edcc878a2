#include "gles/texture.hpp"

#include <algorithm>

#include "base/report.hpp"

namespace tenon::gles {
namespace {

struct Kind {
  TextureDimension dimension;
  bool is_multisampled;
  GLenum target;
  GLenum binding;
};

constexpr Kind kinds[] = {
    {TextureDimension::d1, false, GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    {TextureDimension::d1_array, false, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
    {TextureDimension::d2, false, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {TextureDimension::d2, true, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {TextureDimension::d2_array, false, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {TextureDimension::d2_array, true, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {TextureDimension::cube, false, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {TextureDimension::cube_array, false, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {TextureDimension::d3, false, GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {TextureDimension::rectangle, false, GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    {TextureDimension::buffer, false, GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
};

const PixelFormat& pixel_format(TextureFormat format) {
  const PixelFormat* found = find_pixel_format(format);
  if (found == nullptr) fail(Id::target_unsupported, "OpenGL ES has no texture format {}", to_string(format));
  return *found;
}

std::shared_ptr<TextureObject> name_texture(const std::shared_ptr<Context>& context, const TextureOptions& options) {
  GLuint name = 0;
  glGenTextures(1, &name);
  return std::make_shared<TextureObject>(
      context, name, [](GLuint own) { glDeleteTextures(1, &own); }, options, target_of(options.dimension, 1));
}

/// No filtering makes any format complete. A sampler brings its own filters.
void make_complete(const TextureObject& texture) {
  const BoundTexture bound{texture};
  glTexParameteri(texture.target, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(texture.levels.second));
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(texture.target, filter, GL_NEAREST);
}

}  // namespace

GLenum target_of(TextureDimension dimension, std::uint32_t samples) {
  for (const Kind& kind : kinds) {
    if (kind.dimension == dimension && kind.is_multisampled == (samples > 1)) return kind.target;
  }
  fail(Id::invalid_argument, "a {} texture cannot have several samples", to_string(dimension));
}

TextureObject::TextureObject(std::shared_ptr<Context> owner, GLuint given, Context::Delete deleter,
                             const TextureOptions& whole, GLenum kind)
    : Object(std::move(owner), given, deleter), options(whole), format(pixel_format(whole.format)), target(kind) {}

void TextureObject::set_levels(std::pair<std::uint32_t, std::uint32_t> wanted) {
  if (std::exchange(levels, wanted) == wanted) return;
  glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, static_cast<GLint>(wanted.first));
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(wanted.second));
}

BoundTexture::BoundTexture(const TextureObject& texture)
    : target_(texture.target),
      previous_(static_cast<GLuint>(integer(std::ranges::find(kinds, target_, &Kind::target)->binding))) {
  glBindTexture(target_, texture.name);
}

std::shared_ptr<TextureObject> allocate_texture(const std::shared_ptr<Context>& context,
                                                const TextureOptions& options) {
  const GLenum format = pixel_format(options.format).internal;
  const auto width = static_cast<GLsizei>(options.width);
  const auto height = static_cast<GLsizei>(options.height);
  const auto levels = static_cast<GLsizei>(options.mip_levels);
  if (options.samples > 1) {
    GLuint name = 0;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, static_cast<GLsizei>(options.samples), format, width, height);
    return std::make_shared<TextureObject>(
        context, name, [](GLuint own) { glDeleteRenderbuffers(1, &own); }, options, GL_RENDERBUFFER);
  }
  std::shared_ptr<TextureObject> texture = name_texture(context, options);
  const BoundTexture bound{*texture};
  if (texture->target == GL_TEXTURE_2D || texture->target == GL_TEXTURE_CUBE_MAP) {
    glTexStorage2D(texture->target, levels, format, width, height);
  } else {
    glTexStorage3D(texture->target, levels, format, width, height, static_cast<GLsizei>(options.layers));
  }
  make_complete(*texture);
  return texture;
}

std::shared_ptr<TextureObject> make_view(const TextureObject& texture, const detail::TexturePart& part) {
  const bool is_volume = part.dimension == TextureDimension::d3;
  std::shared_ptr<TextureObject> view = name_texture(
      texture.context, {.format = texture.options.format, .mip_levels = part.levels, .dimension = part.dimension});
  const auto texture_view = is_desktop_gl() ? glTextureView : glTextureViewOES;
  texture_view(view->name, view->target, texture.name, texture.format.internal, part.first_level, part.levels,
               part.first_layer, is_volume ? 1 : part.layers);
  make_complete(*view);
  return view;
}

void write_pixels(const TextureObject& texture, const detail::TextureRegion& region,
                  std::span<const std::byte> pixels) {
  // WebGL takes an array of the channels' type, which cannot start at just any address.
  if (is_webgl && reinterpret_cast<std::uintptr_t>(pixels.data()) % 4 != 0)
    return write_pixels(texture, region, std::vector(pixels.begin(), pixels.end()));
  const BoundTexture bound{texture};
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  const Bound alignment{GL_UNPACK_ALIGNMENT, 1,
                        [](GLuint value) { glPixelStorei(GL_UNPACK_ALIGNMENT, static_cast<GLint>(value)); }};
  for (const GLenum setting : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                               GL_UNPACK_SKIP_IMAGES})
    glPixelStorei(setting, 0);
  const auto [ours, internal, channels, type] = texture.format;
  const auto level = static_cast<GLint>(region.level);
  const auto x = static_cast<GLint>(region.rect.x);
  const auto y = static_cast<GLint>(region.rect.y);
  const auto width = static_cast<GLsizei>(region.rect.width);
  const auto height = static_cast<GLsizei>(region.rect.height);
  const auto size = static_cast<GLsizei>(pixels.size() / region.layers);
  for (std::uint32_t i = 0; i < region.layers; ++i) {
    const std::byte* const bytes = &pixels[pixels.size() / region.layers * i];
    const auto layer = static_cast<GLint>(region.first_layer + i);
    const GLenum flat = texture.target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : GL_TEXTURE_2D;
    if (texture.target == GL_TEXTURE_2D || texture.target == GL_TEXTURE_CUBE_MAP) {
      is_compressed(ours) ? glCompressedTexSubImage2D(flat, level, x, y, width, height, internal, size, bytes)
                          : glTexSubImage2D(flat, level, x, y, width, height, channels, type, bytes);
    } else {
      is_compressed(ours)
          ? glCompressedTexSubImage3D(texture.target, level, x, y, layer, width, height, 1, internal, size, bytes)
          : glTexSubImage3D(texture.target, level, x, y, layer, width, height, 1, channels, type, bytes);
    }
  }
}

}  // namespace tenon::gles
