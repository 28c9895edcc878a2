#pragma once

#include <map>

#include "webgpu/objects.hpp"

namespace tenon::webgpu {

/// Does by drawing what WebGPU has no command for. Its calls belong inside an error scope.
class Blitter {
 public:
  /// Buffers are copied only in whole words, so other bytes go through a row of one-byte texels, this long.
  static constexpr std::uint32_t byte_row_length = 4096;

  explicit Blitter(WGPUDevice device) noexcept : device_(device) {}

  [[nodiscard]] Owned<WGPUTexture> make_texture(WGPUExtent3D size, WGPUTextureFormat format,
                                                WGPUTextureUsage usage) const;
  [[nodiscard]] WGPUTexture byte_row();
  void generate_mips(WGPUCommandEncoder encoder, WGPUTexture texture, const detail::TexturePart& part);
  /// A new `r32float` texture with the depths of one level of one layer.
  [[nodiscard]] Owned<WGPUTexture> depth_as_floats(WGPUCommandEncoder encoder, WGPUTexture texture, std::uint32_t level,
                                                   std::uint32_t layer);
  /// Stretches one 2D texture over another, which is seen as having `format`.
  void stretch(WGPUCommandEncoder encoder, WGPUTexture from, WGPUTexture to, WGPUTextureFormat format);

 private:
  /// Each is a fragment entry point, and the number of its texture.
  enum class Source : std::uint8_t { flat = 1, volume, depth };

  [[nodiscard]] WGPURenderPipeline pipeline(Source source, WGPUTextureFormat format);
  void draw(WGPUCommandEncoder encoder, Source source, WGPUTextureView from, WGPUTexture to, std::uint32_t level,
            std::uint32_t layer, std::optional<WGPUTextureFormat> format = {});

  WGPUDevice device_;
  Owned<WGPUTexture> byte_row_;
  Owned<WGPUShaderModule> shader_;
  Owned<WGPUSampler> sampler_;
  std::map<std::pair<Source, WGPUTextureFormat>, Owned<WGPURenderPipeline>> pipelines_;
};

}  // namespace tenon::webgpu
