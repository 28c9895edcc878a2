#include "base/report.hpp"
#include "gles/backend.hpp"
#include "gpu/handles.hpp"

namespace tenon::gles {
namespace {

using detail::state_of;

GlBackend& backend_of(const detail::DeviceState& device) {
  auto* const backend = dynamic_cast<GlBackend*>(&device.backend());
  if (backend == nullptr) fail(Id::device_mismatch, "the device is not an OpenGL one");
  return *backend;
}

const GlBackend& adopted_backend(const Device& device) {
  const GlBackend& backend = backend_of(*state_of(device));
  if (backend.context()->is_owned())
    fail(Id::device_mismatch, "objects of your own can be used only with an adopted context");
  return backend;
}

template <class State>
GLuint native_of(const State& state) {
  backend_of(*state.device);
  state.device->scheduler().lend(*state.resource);
  return object_of(*state.resource->native).name;
}

bool compares(const TextureObject& texture) {
  const BoundTexture bound{texture};
  GLint mode = GL_NONE;
  glGetTexParameteriv(texture.target, GL_TEXTURE_COMPARE_MODE, &mode);
  return mode != GL_NONE;
}

}  // namespace

Device adopt() { return detail::make_device(std::make_unique<GlBackend>(std::make_shared<Context>())); }

Pass wrap_framebuffer(const Device& device, const RenderTargetFormat& format, Sharing sharing) {
  const GlBackend& backend = adopted_backend(device);
  const Context::Current current{*backend.context()};
  RenderTargetFormat found = query_framebuffer(backend.features());
  if (format.depth) found.depth = format.depth;
  return detail::wrap_pass(device, nullptr, std::move(found), sharing);
}

Buffer wrap_buffer(const Device& device, std::uint32_t name) {
  const GlBackend& backend = adopted_backend(device);
  const Context::Current current{*backend.context()};
  if (glIsBuffer(name) == GL_FALSE) fail(Id::invalid_argument, "{} is not the name of a buffer", name);
  glBindBuffer(GL_COPY_READ_BUFFER, name);
  const auto get = [](GLenum parameter) {
    GLint64 value = 0;
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, parameter, &value);
    return static_cast<std::uint64_t>(value);
  };
  auto object = std::make_shared<BufferObject>(backend.context(), name, nullptr);
  object->is_immutable = backend.features().has_buffer_storage && get(GL_BUFFER_IMMUTABLE_STORAGE) != 0 &&
                         (get(GL_BUFFER_STORAGE_FLAGS) & GL_DYNAMIC_STORAGE_BIT) == 0;
  return detail::make_handle<Buffer>(
      detail::BufferState{state_of(device), detail::lent_resource(std::move(object)), get(GL_BUFFER_SIZE)});
}

Texture wrap_texture(const Device& device, std::uint32_t name, const TextureOptions& options,
                     std::optional<TextureDimension> dimension) {
  const GlBackend& backend = adopted_backend(device);
  const Context::Current current{*backend.context()};
  if (glIsTexture(name) == GL_FALSE) fail(Id::invalid_argument, "{} is not the name of a texture", name);
  TextureOptions whole = options;
  whole.dimension = dimension.value_or(options.dimension);
  whole = detail::settled(whole);
  const auto object = std::make_shared<TextureObject>(backend.context(), name, nullptr, whole,
                                                      target_of(whole.dimension, whole.samples));
  take_error();
  std::ignore = BoundTexture{*object};
  if (take_error() != GL_NO_ERROR)
    fail(Id::invalid_argument, "the texture {} is not a {} one", name, to_string(whole.dimension));
  const detail::ResourcePtr resource = detail::lent_resource(object);
  resource->is_volume = whole.dimension == TextureDimension::d3;
  return detail::make_handle<Texture>(
      detail::TextureState{.device = state_of(device),
                           .resource = resource,
                           .options = whole,
                           .wrapped = true,
                           .own_sampler_compares = is_depth(whole.format) && whole.samples == 1 && compares(*object)});
}

Sampler wrap_sampler(const Device& device, std::uint32_t name, const SamplerOptions& options) {
  const std::shared_ptr<Context>& context = adopted_backend(device).context();
  const Context::Current current{*context};
  if (glIsSampler(name) == GL_FALSE) fail(Id::invalid_argument, "{} is not the name of a sampler", name);
  return detail::make_handle<Sampler>(detail::SamplerState{
      state_of(device), detail::lent_resource(std::make_shared<Object>(context, name, nullptr)), options});
}

std::uint32_t native(const Sampler& sampler) { return native_of(*state_of(sampler)); }
std::uint32_t native(const Texture& texture) { return native_of(*state_of(texture)); }

std::uint32_t native(const Buffer& buffer) {
  const GLuint name = native_of(*state_of(buffer));
  buffer_of(*state_of(buffer)->resource->native).has_unseen_writes = true;
  return name;
}

}  // namespace tenon::gles
