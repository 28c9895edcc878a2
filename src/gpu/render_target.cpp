#include <tenon/gpu/render_target.hpp>

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "gpu/resources.hpp"

namespace tenon {

RenderTarget::RenderTarget(const Device& device, const RenderTargetOptions& options)
    : state_(std::make_shared<detail::RenderTargetState>()) {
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
    return Texture{detail::make_texture(device, {options.width, options.height, format, samples}, true)};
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
