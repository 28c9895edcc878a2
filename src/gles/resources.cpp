#include <cstring>

#include "base/report.hpp"
#include "gles/backend.hpp"

namespace tenon::gles {
namespace {

struct PixelFormat {
  TextureFormat ours;
  GLenum internal;
  GLenum channels;
  GLenum type;
};

constexpr PixelFormat pixel_formats[] = {
    {TextureFormat::r8unorm, GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {TextureFormat::r8snorm, GL_R8_SNORM, GL_RED, GL_BYTE},
    {TextureFormat::r8uint, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
    {TextureFormat::r8sint, GL_R8I, GL_RED_INTEGER, GL_BYTE},
    {TextureFormat::r16uint, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
    {TextureFormat::r16sint, GL_R16I, GL_RED_INTEGER, GL_SHORT},
    {TextureFormat::r16float, GL_R16F, GL_RED, GL_HALF_FLOAT},
    {TextureFormat::rg8unorm, GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {TextureFormat::rg8snorm, GL_RG8_SNORM, GL_RG, GL_BYTE},
    {TextureFormat::rg8uint, GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE},
    {TextureFormat::rg8sint, GL_RG8I, GL_RG_INTEGER, GL_BYTE},
    {TextureFormat::r32uint, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {TextureFormat::r32sint, GL_R32I, GL_RED_INTEGER, GL_INT},
    {TextureFormat::r32float, GL_R32F, GL_RED, GL_FLOAT},
    {TextureFormat::rg16uint, GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT},
    {TextureFormat::rg16sint, GL_RG16I, GL_RG_INTEGER, GL_SHORT},
    {TextureFormat::rg16float, GL_RG16F, GL_RG, GL_HALF_FLOAT},
    {TextureFormat::rgba8unorm, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {TextureFormat::rgba8unorm_srgb, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {TextureFormat::rgba8snorm, GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},
    {TextureFormat::rgba8uint, GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {TextureFormat::rgba8sint, GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
    {TextureFormat::rgb10a2uint, GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV},
    {TextureFormat::rgb10a2unorm, GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {TextureFormat::rg11b10ufloat, GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
    {TextureFormat::rg32uint, GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    {TextureFormat::rg32sint, GL_RG32I, GL_RG_INTEGER, GL_INT},
    {TextureFormat::rg32float, GL_RG32F, GL_RG, GL_FLOAT},
    {TextureFormat::rgba16uint, GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
    {TextureFormat::rgba16sint, GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT},
    {TextureFormat::rgba16float, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    {TextureFormat::rgba32uint, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {TextureFormat::rgba32sint, GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
    {TextureFormat::rgba32float, GL_RGBA32F, GL_RGBA, GL_FLOAT},
    {TextureFormat::depth16unorm, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    {TextureFormat::depth24plus, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {TextureFormat::depth24plus_stencil8, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    {TextureFormat::depth32float, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
};

const PixelFormat& pixel_format(TextureFormat format) {
  for (const PixelFormat& known : pixel_formats) {
    if (known.ours == format) return known;
  }
  fail(Id::target_unsupported, "OpenGL ES has no texture format {}", to_string(format));
}

Bound bind_texture(GLuint name) {
  return {GL_TEXTURE_BINDING_2D, name, [](GLuint bound) { glBindTexture(GL_TEXTURE_2D, bound); }};
}

Bound bind_for_reading(GLuint framebuffer) {
  return {GL_READ_FRAMEBUFFER_BINDING, framebuffer,
          [](GLuint bound) { glBindFramebuffer(GL_READ_FRAMEBUFFER, bound); }};
}

void upload_pixels(const TextureOptions& options, const std::byte* pixels) {
  const PixelFormat& format = pixel_format(options.format);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  const Bound alignment{GL_UNPACK_ALIGNMENT, 1,
                        [](GLuint value) { glPixelStorei(GL_UNPACK_ALIGNMENT, static_cast<GLint>(value)); }};
  for (const GLenum setting : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS})
    glPixelStorei(setting, 0);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(options.width), static_cast<GLsizei>(options.height),
                  format.channels, format.type, pixels);
}

void attach(GLenum point, Native& native) {
  const Object& object = object_of(native);
  if (object.target == GL_RENDERBUFFER) {
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, object.name);
  } else {
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, object.target, object.name, 0);
  }
}

std::unique_ptr<Object> make_framebuffer(const std::shared_ptr<Context>& context, std::span<Native* const> colors,
                                         Native* depth) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  auto framebuffer = std::make_unique<Object>(context, name, [](GLuint own) { glDeleteFramebuffers(1, &own); });
  const Bound bound{GL_DRAW_FRAMEBUFFER_BINDING, name,
                    [](GLuint each) { glBindFramebuffer(GL_DRAW_FRAMEBUFFER, each); }};
  std::vector<GLenum> points;
  for (Native* color : colors)
    attach(points.emplace_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(points.size())), *color);
  if (depth != nullptr) attach(GL_DEPTH_ATTACHMENT, *depth);
  glDrawBuffers(static_cast<GLsizei>(points.size()), points.data());
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    fail(Id::target_unsupported, "this OpenGL driver cannot draw to, or read from, these formats");
  return framebuffer;
}

std::vector<Native*> pointers_to(std::span<const NativePtr> objects) {
  std::vector<Native*> pointers;
  for (const NativePtr& object : objects) pointers.push_back(object.get());
  return pointers;
}

GLint to_native(AddressMode mode) {
  return std::array{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT}.at(static_cast<std::size_t>(mode));
}

}  // namespace

GLenum internal_format(TextureFormat format) { return pixel_format(format).internal; }

NativePtr GlBackend::make_buffer(std::uint64_t size, std::string_view /*label*/) {
  const Context::Current current{*context_};
  clear_errors();
  GLuint name = 0;
  glGenBuffers(1, &name);
  auto buffer = std::make_shared<Object>(context_, name, [](GLuint own) { glDeleteBuffers(1, &own); });
  glBindBuffer(GL_COPY_WRITE_BUFFER, name);
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(size), std::vector<std::byte>(size).data(),
               GL_DYNAMIC_DRAW);
  check_errors("a buffer");
  return buffer;
}

void GlBackend::write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  const Context::Current current{*context_};
  glBindBuffer(GL_COPY_WRITE_BUFFER, object_of(buffer).name);
  glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                  bytes.data());
}

void GlBackend::read_buffer(Native& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  const Context::Current current{*context_};
  glBindBuffer(GL_COPY_READ_BUFFER, object_of(buffer).name);
  const void* const mapped = glMapBufferRange(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset),
                                              static_cast<GLsizeiptr>(bytes.size()), GL_MAP_READ_BIT);
  if (mapped == nullptr) fail(Id::driver_error, "OpenGL could not map the buffer (error {:#06x})", glGetError());
  std::memcpy(bytes.data(), mapped, bytes.size());
  glUnmapBuffer(GL_COPY_READ_BUFFER);
}

NativePtr GlBackend::make_texture(const TextureOptions& options, bool /*attachment*/) {
  const Context::Current current{*context_};
  const PixelFormat& format = pixel_format(options.format);
  const auto width = static_cast<GLsizei>(options.width);
  const auto height = static_cast<GLsizei>(options.height);
  clear_errors();
  GLuint name = 0;
  std::shared_ptr<Object> texture;
  if (options.samples > 1) {
    glGenRenderbuffers(1, &name);
    texture = std::make_shared<Object>(context_, name, [](GLuint own) { glDeleteRenderbuffers(1, &own); });
    texture->target = GL_RENDERBUFFER;
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, static_cast<GLsizei>(options.samples), format.internal, width,
                                     height);
  } else {
    glGenTextures(1, &name);
    texture = std::make_shared<Object>(context_, name, [](GLuint own) { glDeleteTextures(1, &own); });
    const Bound bound = bind_texture(name);
    if (!features_.desktop || features_.compute) {
      glTexStorage2D(GL_TEXTURE_2D, 1, format.internal, width, height);
    } else {
      glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format.internal), width, height, 0, format.channels,
                   format.type, nullptr);
    }
    // One level and no filtering make any format complete. A sampler brings its own filters.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    upload_pixels(
        options,
        std::vector<std::byte>(std::size_t{options.width} * options.height * tenon::info(options.format).size).data());
  }
  texture->format = format.internal;
  check_errors("a texture");
  return texture;
}

void GlBackend::write_texture(Native& texture, const TextureOptions& options, std::span<const std::byte> pixels) {
  const Context::Current current{*context_};
  const Bound bound = bind_texture(object_of(texture).name);
  upload_pixels(options, pixels.data());
}

void GlBackend::read_texture(Native& texture, const TextureOptions& options, std::span<std::byte> pixels) {
  const Context::Current current{*context_};
  const PixelFormat& format = pixel_format(options.format);
  clear_errors();
  const std::unique_ptr<Object> framebuffer = make_framebuffer(context_, std::array{&texture}, nullptr);
  const Bound bound = bind_for_reading(framebuffer->name);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  const Bound alignment{GL_PACK_ALIGNMENT, 1,
                        [](GLuint value) { glPixelStorei(GL_PACK_ALIGNMENT, static_cast<GLint>(value)); }};
  for (const GLenum setting : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) glPixelStorei(setting, 0);
  glReadPixels(0, 0, static_cast<GLsizei>(options.width), static_cast<GLsizei>(options.height), format.channels,
               format.type, pixels.data());
  check_errors(fmt::format("to read {} pixels", to_string(options.format)));
}

NativePtr GlBackend::make_sampler(const SamplerOptions& options) {
  const Context::Current current{*context_};
  GLuint name = 0;
  glGenSamplers(1, &name);
  auto sampler = std::make_shared<Object>(context_, name, [](GLuint own) { glDeleteSamplers(1, &own); });
  constexpr std::array filters{GL_NEAREST,
                               GL_LINEAR,
                               GL_NEAREST_MIPMAP_NEAREST,
                               GL_LINEAR_MIPMAP_NEAREST,
                               GL_NEAREST_MIPMAP_LINEAR,
                               GL_LINEAR_MIPMAP_LINEAR};
  const std::size_t mipmaps = options.mipmap_filter ? 2 + (2 * static_cast<std::size_t>(*options.mipmap_filter)) : 0;
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, filters.at(static_cast<std::size_t>(options.mag_filter)));
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, filters.at(mipmaps + static_cast<std::size_t>(options.min_filter)));
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, to_native(options.address_u));
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, to_native(options.address_v));
  glSamplerParameteri(name, GL_TEXTURE_WRAP_R, to_native(options.address_w));
  if (options.compare) {
    glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, static_cast<GLint>(gles::to_native(*options.compare)));
  }
  return sampler;
}

NativePtr GlBackend::make_target(const detail::Attachments& attachments) {
  const Context::Current current{*context_};
  auto target = std::make_shared<TargetObject>();
  target->attachments = attachments;
  target->framebuffer = make_framebuffer(context_, pointers_to(attachments.colors), attachments.depth.get());
  if (!attachments.resolves.empty())
    target->resolved = make_framebuffer(context_, pointers_to(attachments.resolves), nullptr);
  return target;
}

}  // namespace tenon::gles
