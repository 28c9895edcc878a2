#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gles/backend.hpp"
#include "gpu/pass_state.hpp"

namespace tenon::gles {
namespace {

GlBackend& backend_of(const detail::DeviceState& device) {
  auto* const backend = dynamic_cast<GlBackend*>(&device.backend());
  if (backend == nullptr) fail(Id::device_mismatch, "the device is not an OpenGL one");
  return *backend;
}

const std::shared_ptr<Context>& adopted_context(const Device& device) {
  const std::shared_ptr<Context>& context = backend_of(*device.state()).context();
  if (context->is_owned()) fail(Id::device_mismatch, "objects of your own can be used only with an adopted context");
  return context;
}

GLenum target_of(TextureDimension dimension, std::uint32_t samples) {
  switch (dimension) {
    case TextureDimension::d2: return samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    case TextureDimension::d2_array: return samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_ARRAY;
    case TextureDimension::cube: return GL_TEXTURE_CUBE_MAP;
    case TextureDimension::cube_array: return GL_TEXTURE_CUBE_MAP_ARRAY;
    case TextureDimension::d3: return GL_TEXTURE_3D;
    default: fail(Id::target_unsupported, "OpenGL ES has no {} textures", to_string(dimension));
  }
}

}  // namespace

Device open(const OpenOptions& options) {
  for (EGLDisplay display : Context::displays()) {
    std::shared_ptr<Context> context = Context::create(display, options.desktop);
    if (!context) continue;
    auto backend = std::make_unique<GlBackend>(std::move(context));
    if (lower_case(backend->info.adapter).find(lower_case(options.adapter)) != std::string::npos)
      return Device{std::make_shared<detail::DeviceState>(std::move(backend))};
  }
  if (!options.adapter.empty()) fail(Id::device_unavailable, "no OpenGL adapter is named '{}'", options.adapter);
  fail(with_note(error(Id::device_unavailable, "EGL has no driver for OpenGL{}", options.desktop ? "" : " ES"),
                 "libegl-mesa0 and libgl1-mesa-dri make one that needs no GPU"));
}

std::vector<DeviceInfo> adapters() {
  std::vector<DeviceInfo> all;
  for (EGLDisplay display : Context::displays()) {
    std::shared_ptr<Context> context = Context::create(display, false);
    if (!context) continue;
    const GlBackend backend{std::move(context)};
    if (std::ranges::find(all, backend.info.adapter, &DeviceInfo::adapter) == all.end()) all.push_back(backend.info);
  }
  return all;
}

Device adopt() {
  return Device{std::make_shared<detail::DeviceState>(std::make_unique<GlBackend>(std::make_shared<Context>()))};
}

Pass wrap_framebuffer(const Device& device, RenderTargetFormat format, Sharing sharing) {
  adopted_context(device);
  return Pass{std::make_unique<detail::PassState>(device.state(), std::make_shared<TargetObject>(), std::move(format),
                                                  sharing)};
}

Buffer wrap_buffer(const Device& device, std::uint32_t name) {
  const std::shared_ptr<Context>& context = adopted_context(device);
  const Context::Current current{*context};
  if (glIsBuffer(name) == GL_FALSE) fail(Id::invalid_argument, "{} is not the name of a buffer", name);
  GLint64 size = 0;
  glBindBuffer(GL_COPY_READ_BUFFER, name);
  glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
  return Buffer{std::make_shared<detail::BufferState>(detail::BufferState{
      device.state(), std::make_shared<Object>(context, name, nullptr), static_cast<std::uint64_t>(size)})};
}

Texture wrap_texture(const Device& device, std::uint32_t name, const TextureOptions& options,
                     TextureDimension dimension) {
  auto object = std::make_shared<Object>(adopted_context(device), name, nullptr);
  const Context::Current current{*object->context};
  if (glIsTexture(name) == GL_FALSE) fail(Id::invalid_argument, "{} is not the name of a texture", name);
  object->target = target_of(dimension, options.samples);
  object->format = internal_format(options.format);
  return Texture{std::make_shared<detail::TextureState>(
      detail::TextureState{device.state(), std::move(object), options, dimension, true})};
}

std::uint32_t native(const Buffer& buffer) {
  backend_of(*buffer.state()->device);
  return object_of(*buffer.state()->native).name;
}

std::uint32_t native(const Texture& texture) {
  backend_of(*texture.state()->device);
  return object_of(*texture.state()->native).name;
}

}  // namespace tenon::gles
