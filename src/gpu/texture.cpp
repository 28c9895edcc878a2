#include <tenon/gpu/texture.hpp>

#include <algorithm>

#include <tenon/base/limits.hpp>
#include <tenon/gpu/pass.hpp>

#include "base/report.hpp"
#include "gpu/resources.hpp"

namespace tenon {
namespace {

bool is_depth(TextureFormat format) { return info(format).sample_type == SampleType::depth; }

std::shared_ptr<detail::TextureState> make_texture(const Device& device, const TextureOptions& options,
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

std::size_t transfer_size(const detail::TextureState& texture) {
  const TextureOptions& options = texture.options;
  if (texture.wrapped || options.samples > 1 || is_depth(options.format)) {
    fail(Id::target_unsupported, "pixels cannot be moved to or from a wrapped, multisampled or depth texture");
  }
  return std::size_t{options.width} * options.height * info(options.format).size;
}

}  // namespace

Texture::Texture(const Device& device, const TextureOptions& options, std::span<const std::byte> pixels)
    : state_(make_texture(device, options, false)) {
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

RenderTarget::RenderTarget(const Device& device, const TargetOptions& options)
    : state_(std::make_shared<detail::TargetState>()) {
  if (std::max(options.width, options.height) > limit::picture_side) {
    fail(Id::limit_exceeded, "a picture of {} by {} is past the limit of {} a side", options.width, options.height,
         limit::picture_side);
  }
  if (options.colors.size() > device.limits().color_attachments || std::ranges::any_of(options.colors, is_depth) ||
      (options.depth ? !is_depth(*options.depth) : options.colors.empty())) {
    fail(Id::invalid_argument, "a target takes up to {} colour formats and a depth format, and at least one of them",
         device.limits().color_attachments);
  }
  const auto attachment = [&](TextureFormat format, std::uint32_t samples) {
    return Texture{make_texture(device, {options.width, options.height, format, samples}, true)};
  };
  detail::Attachments& parts =
      state_->attachments = {options.width, options.height, {options.colors, options.depth, options.samples}};
  for (const TextureFormat format : options.colors) {
    const Texture& color = state_->colors.emplace_back(attachment(format, 1));
    if (options.samples != 1) parts.resolves.push_back(color.state()->native);
    parts.colors.push_back((options.samples != 1 ? attachment(format, options.samples) : color).state()->native);
  }
  if (options.depth) parts.depth = state_->depth.emplace(attachment(*options.depth, options.samples)).state()->native;
  state_->device = device.state();
  state_->native = device.state()->backend().make_target(parts);
}

Texture RenderTarget::color(std::size_t attachment) const {
  if (attachment >= state_->colors.size())
    fail(Id::index_out_of_range, "the target has no colour attachment {}", attachment);
  return state_->colors[attachment];
}

Texture RenderTarget::depth() const {
  if (!state_->depth) fail(Id::invalid_argument, "the target has no depth attachment");
  return *state_->depth;
}

Image RenderTarget::read_pixels(std::size_t attachment) const {
  Image image = color(attachment).read();
  if (!state_->device->backend().rows_from_bottom) return image;
  const std::size_t pitch = image.pixels.size() / image.height;
  std::byte* const first = image.pixels.data();
  for (std::size_t top = 0, bottom = image.height - 1; top < bottom; ++top, --bottom) {
    std::swap_ranges(first + (top * pitch), first + ((top + 1) * pitch), first + (bottom * pitch));
  }
  return image;
}

}  // namespace tenon
