#pragma once

#include <tenon/gpu/texture.hpp>
#include <tenon/pack/indices.hpp>

namespace tenon {

enum class FrontFace : std::uint8_t { ccw, cw };
enum class CullMode : std::uint8_t { none, front, back };

/// A strip's index format is not here: it follows the indices.
struct PrimitiveState {
  Topology topology = Topology::triangle_list;
  FrontFace front_face = FrontFace::ccw;
  CullMode cull_mode = CullMode::none;
};

/// Applies where the target has a depth attachment.
struct DepthState {
  Compare compare = Compare::less;
  bool write = true;
};

enum class BlendFactor : std::uint8_t {
  zero,
  one,
  src,
  one_minus_src,
  src_alpha,
  one_minus_src_alpha,
  dst,
  one_minus_dst,
  dst_alpha,
  one_minus_dst_alpha,
};
enum class BlendOperation : std::uint8_t { add, subtract, reverse_subtract, min, max };

struct BlendComponent {
  BlendFactor source = BlendFactor::one;
  BlendFactor destination = BlendFactor::zero;
  BlendOperation operation = BlendOperation::add;
};

struct BlendState {
  BlendComponent color{};
  BlendComponent alpha{};
};

inline constexpr BlendState alpha_blend{{BlendFactor::src_alpha, BlendFactor::one_minus_src_alpha},
                                        {BlendFactor::one, BlendFactor::one_minus_src_alpha}};
inline constexpr BlendState additive_blend{{BlendFactor::one, BlendFactor::one}, {BlendFactor::one, BlendFactor::one}};

}  // namespace tenon
