#include <tenon/gpu/texture.hpp>

#include "base/report.hpp"
#include "gpu/resources.hpp"

namespace tenon {
namespace {

std::size_t transfer_size(const detail::TextureState& texture) {
  const TextureOptions& options = texture.options;
  if (texture.wrapped || options.samples > 1 || is_depth(options.format)) {
    fail(Id::target_unsupported, "pixels cannot be moved to or from a wrapped, multisampled or depth texture");
  }
  return std::size_t{options.width} * options.height * info(options.format).size;
}

}  // namespace

std::shared_ptr<detail::TextureState> detail::make_texture(const Device& device, const TextureOptions& options,
                                                           bool attachment) {
  const std::uint32_t most = device.limits().texture_side;
  if (options.width == 0 || options.height == 0 || options.width > most || options.height > most) {
    fail(Id::target_limit, "a texture's sides must be from 1 to {}, not {} and {}", most, options.width,
         options.height);
  }
  if (options.samples != 1 && options.samples != 4)
    fail(Id::invalid_argument, "a texture has 1 or 4 samples, not {}", options.samples);
  detail::NativePtr native = device.state()->backend().make_texture(options, attachment || options.samples > 1);
  return std::make_shared<detail::TextureState>(detail::TextureState{device.state(), std::move(native), options});
}

Texture::Texture(const Device& device, const TextureOptions& options, std::span<const std::byte> pixels)
    : state_(detail::make_texture(device, options, false)) {
  if (!pixels.empty()) write(pixels);
}

const TextureOptions& Texture::options() const noexcept { return state_->options; }

void Texture::write(std::span<const std::byte> pixels) {
  if (const std::size_t size = transfer_size(*state_); pixels.size() != size) {
    fail(Id::count_mismatch, "{} by {} pixels of {} take {} bytes, not {}", options().width, options().height,
         to_string(options().format), size, pixels.size());
  }
  state_->device->settle(*state_->native);
  state_->device->backend().write_texture(*state_->native, options(), pixels);
}

Image Texture::read() const {
  Image image{options().width, options().height, options().format, std::vector<std::byte>(transfer_size(*state_))};
  state_->device->flush();
  state_->device->backend().read_texture(*state_->native, options(), image.pixels);
  return image;
}

Sampler::Sampler(const Device& device, const SamplerOptions& options)
    : state_(std::make_shared<detail::SamplerState>(
          detail::SamplerState{device.state(), device.state()->backend().make_sampler(options), options})) {}

}  // namespace tenon
