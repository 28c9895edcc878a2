#pragma once

#include <tenon/gpu/render_state.hpp>
#include <tenon/webgpu/descriptors.hpp>

#include "gpu/backend.hpp"

// By name, since the numbers differ between revisions of webgpu.h.

namespace tenon::webgpu {

using detail::pick;

inline WGPUIndexFormat to_native(IndexFormat format) {
  return pick(format, {WGPUIndexFormat_Uint16, WGPUIndexFormat_Uint32});
}
inline WGPUFrontFace to_native(FrontFace face) { return pick(face, {WGPUFrontFace_CCW, WGPUFrontFace_CW}); }
inline WGPUCullMode to_native(CullMode mode) {
  return pick(mode, {WGPUCullMode_None, WGPUCullMode_Front, WGPUCullMode_Back});
}
inline WGPUFilterMode to_native(Filter filter) { return pick(filter, {WGPUFilterMode_Nearest, WGPUFilterMode_Linear}); }

inline WGPUPrimitiveTopology to_native(Topology topology) {
  return pick(topology,
              {WGPUPrimitiveTopology_PointList, WGPUPrimitiveTopology_LineList, WGPUPrimitiveTopology_LineStrip,
               WGPUPrimitiveTopology_TriangleList, WGPUPrimitiveTopology_TriangleStrip});
}

inline WGPUAddressMode to_native(AddressMode mode) {
  return pick(mode, {WGPUAddressMode_ClampToEdge, WGPUAddressMode_Repeat, WGPUAddressMode_MirrorRepeat});
}

inline WGPUCompareFunction to_native(Compare compare) {
  return pick(compare, {WGPUCompareFunction_Never, WGPUCompareFunction_Less, WGPUCompareFunction_Equal,
                        WGPUCompareFunction_LessEqual, WGPUCompareFunction_Greater, WGPUCompareFunction_NotEqual,
                        WGPUCompareFunction_GreaterEqual, WGPUCompareFunction_Always});
}

inline WGPUBlendFactor to_native(BlendFactor factor) {
  return pick(factor, {WGPUBlendFactor_Zero, WGPUBlendFactor_One, WGPUBlendFactor_Src, WGPUBlendFactor_OneMinusSrc,
                       WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha, WGPUBlendFactor_Dst,
                       WGPUBlendFactor_OneMinusDst, WGPUBlendFactor_DstAlpha, WGPUBlendFactor_OneMinusDstAlpha});
}

inline WGPUBlendOperation to_native(BlendOperation operation) {
  return pick(operation, {WGPUBlendOperation_Add, WGPUBlendOperation_Subtract, WGPUBlendOperation_ReverseSubtract,
                          WGPUBlendOperation_Min, WGPUBlendOperation_Max});
}

[[nodiscard]] WGPUTextureViewDimension to_native(TextureDimension dimension);

}  // namespace tenon::webgpu
