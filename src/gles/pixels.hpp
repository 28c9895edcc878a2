#pragma once

#include "gles/texture.hpp"

namespace tenon::gles {

/// A program whose fragment stage, given with no version, runs for each pixel and reads the sampler `source`.
[[nodiscard]] std::unique_ptr<Object> link_covering(const std::shared_ptr<Context>& context, const Features& features,
                                                    const std::string& fragment);
/// Draws with such a program into the bound framebuffer, which has the texture's size.
void cover(const Features& features, const Object& program, const TextureObject& source);

/// See `FormatSupport`. `sample` is a texture of the format.
[[nodiscard]] std::uint32_t read_size(const Features& features, const TextureObject& sample, bool renders);

/// Reads textures back and makes their mips, in one lane of a context.
class PixelMover {
 public:
  explicit PixelMover(Features features) noexcept : features_(features) {}

  /// It may draw, so a vertex array must be bound.
  void read(const detail::command::CopyTextureToBuffer& copy);
  void generate_mips(TextureObject& texture, const detail::TexturePart& part) const;

 private:
  [[nodiscard]] std::shared_ptr<TextureObject> depth_bits(const TextureObject& texture, std::uint32_t level,
                                                          std::uint32_t layer, const Rect& rect);

  Features features_;
  std::unique_ptr<Object> depth_reader_;
};

}  // namespace tenon::gles
