#include <tenon/gpu/texture.hpp>

#include <algorithm>

#include "base/report.hpp"
#include "base/to_size.hpp"
#include "gpu/reading.hpp"

// Moving pixels to and from textures.

namespace tenon {
namespace {

using detail::Rows;
using detail::TextureRegion;

/// Refuses a rectangle that does not lie in the texture, or that cuts a block.
TextureRegion region_of(const detail::TextureState& texture, const std::optional<Rect>& given) {
  const TextureOptions& options = texture.options;
  if (texture.wrapped || options.samples > 1)
    fail(Id::target_unsupported, "pixels cannot be moved to or from a wrapped or multisampled texture");
  Rect rect = given.value_or(Rect{0, 0, options.width, options.height});
  const TextureFormatInfo& format = info(options.format);
  if (rect.x > options.width || rect.width > options.width - rect.x || rect.y > options.height ||
      rect.height > options.height - rect.y) {
    fail(Id::index_out_of_range, "{} by {} pixels at ({}, {}) lie outside the texture's {} by {}", rect.width,
         rect.height, rect.x, rect.y, options.width, options.height);
  }
  const auto cuts = [](std::uint32_t start, std::uint32_t size, std::uint32_t side, std::uint32_t block) {
    return start % block != 0 || (size % block != 0 && start + size != side);
  };
  if (cuts(rect.x, rect.width, options.width, format.block_width) ||
      cuts(rect.y, rect.height, options.height, format.block_height))
    fail(Id::invalid_argument, "a region of {} is made of whole blocks of {} by {}", format.name, format.block_width,
         format.block_height);
  if (texture.resource->rows == Rows::bottom_first) rect.y = options.height - rect.y - rect.height;
  return {options.format, texture.part.first_level, rect, texture.part.first_layer, options.layers};
}

/// How the texels of a region lie in some bytes.
struct Spacing {
  std::size_t pitch;
  std::size_t texel_step;
  bool is_flipped;
};

std::vector<std::byte> tight_rows(std::span<const std::byte> bytes, const Spacing& spacing,
                                  const TextureRegion& region) {
  const std::size_t texel = info(region.format).size;
  const std::size_t height = region.rect.height;
  const std::size_t run = spacing.texel_step == texel ? region.row_bytes() : texel;
  std::vector<std::byte> tight(region.bytes());
  std::byte* to = tight.data();
  for (std::size_t row = 0; row < height * region.layers; ++row) {
    const std::size_t y = row % height;
    const std::byte* from = bytes.data() + ((row - y + (spacing.is_flipped ? height - 1 - y : y)) * spacing.pitch);
    for (std::size_t x = 0; x < region.rect.width; x += run / texel)
      to = std::copy_n(from + (x * spacing.texel_step), run, to);
  }
  return tight;
}

}  // namespace

Texture::Texture(const Device& device, const TextureOptions& options, std::span<const std::byte> pixels)
    : Texture(detail::make_texture(device, options)) {
  if (pixels.empty()) return;
  const TextureOptions& made = state_->options;
  if (pixels.size() != state_->resource->bytes) {
    write(pixels);
    generate_mips();
    return;
  }
  for (std::uint32_t index = 0; index < made.mip_levels; ++index) {
    const std::size_t size = detail::whole_level(made, index).bytes();
    level(index).write(pixels.first(size));
    pixels = pixels.subspan(size);
  }
}

const TextureOptions& Texture::options() const noexcept { return state_->options; }

void Texture::write(std::span<const std::byte> pixels, const std::optional<Rect>& region) {
  const TextureRegion place = region_of(*state_, region);
  if (is_depth(place.format)) fail(Id::target_unsupported, "depth cannot be written, only cleared and drawn");
  if (pixels.size() != place.bytes()) {
    fail(Id::count_mismatch, "{} by {} pixels of {}{} take {} bytes, not {}", place.rect.width, place.rect.height,
         to_string(place.format), place.layers > 1 ? fmt::format(" in {} layers", place.layers) : "", place.bytes(),
         pixels.size());
  }
  if (pixels.empty()) return;
  detail::Resource& resource = *state_->resource;
  std::vector<std::byte> flipped;
  if (resource.rows == Rows::bottom_first)
    pixels = flipped = tight_rows(pixels, {to_size(place.row_bytes()), info(place.format).size, true}, place);
  state_->device->scheduler().write(resource, place, pixels);
  if (resource.rows == Rows::unsettled) resource.rows = Rows::top_first;
}

void Texture::generate_mips() {
  if (options().mip_levels == 1) return;
  const TextureFormat format = options().format;
  if (state_->wrapped || info(format).sample_type != SampleType::filterable_float ||
      state_->device->backend().support(format).sample_counts == 0) {
    fail(with_note(error(Id::target_unsupported, "mips cannot be generated for {} texture of {}",
                         state_->wrapped ? "a wrapped" : "a", to_string(format)),
                   "that needs a format that can be filtered and drawn to; write each level instead"));
  }
  state_->device->scheduler().generate_mips(*state_->resource, state_->part);
}

Pending<Image> Texture::read_later(const std::optional<Rect>& region) const {
  const TextureRegion place = region_of(*state_, region);
  const std::size_t step = state_->device->backend().support(place.format).read_size;
  if (step == 0) fail(Id::target_unsupported, "this device cannot read {} back", to_string(place.format));
  const Spacing spacing{to_size(round_up(step * place.rect.width, 256)), step,
                        state_->resource->rows == Rows::bottom_first};
  TextureRegion result = place;
  if (is_depth(place.format)) result.format = TextureFormat::r32float;
  const auto decode = [spacing, result](std::span<const std::byte> bytes, void* value) {
    *static_cast<Image*>(value) = {result.rect.width, result.rect.height, result.format,
                                   tight_rows(bytes, spacing, result), result.layers};
  };
  if (place.bytes() == 0) return detail::make_handle<Pending<Image>>(detail::Reading{{}, decode});
  return detail::make_handle<Pending<Image>>(detail::Reading{
      state_->device, state_->device->scheduler().fetch(*state_->resource, place, spacing.pitch), decode});
}

}  // namespace tenon
