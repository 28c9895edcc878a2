#pragma once

#include <tenon/gpu/render_state.hpp>

#include "base/report.hpp"
#include "gles/gl.hpp"

namespace tenon::gles {

inline GLenum to_native(BlendFactor value) {
  switch (value) {
    case BlendFactor::zero: return GL_ZERO;
    case BlendFactor::one: return GL_ONE;
    case BlendFactor::src: return GL_SRC_COLOR;
    case BlendFactor::one_minus_src: return GL_ONE_MINUS_SRC_COLOR;
    case BlendFactor::src_alpha: return GL_SRC_ALPHA;
    case BlendFactor::one_minus_src_alpha: return GL_ONE_MINUS_SRC_ALPHA;
    case BlendFactor::dst: return GL_DST_COLOR;
    case BlendFactor::one_minus_dst: return GL_ONE_MINUS_DST_COLOR;
    case BlendFactor::dst_alpha: return GL_DST_ALPHA;
    case BlendFactor::one_minus_dst_alpha: return GL_ONE_MINUS_DST_ALPHA;
    case BlendFactor::src_alpha_saturated: return GL_SRC_ALPHA_SATURATE;
    case BlendFactor::constant: return GL_CONSTANT_COLOR;
    case BlendFactor::one_minus_constant: return GL_ONE_MINUS_CONSTANT_COLOR;
  }
  fail_enumerator("BlendFactor");
}

inline GLenum to_native(BlendOperation value) {
  switch (value) {
    case BlendOperation::add: return GL_FUNC_ADD;
    case BlendOperation::subtract: return GL_FUNC_SUBTRACT;
    case BlendOperation::reverse_subtract: return GL_FUNC_REVERSE_SUBTRACT;
    case BlendOperation::min: return GL_MIN;
    case BlendOperation::max: return GL_MAX;
  }
  fail_enumerator("BlendOperation");
}

inline GLenum to_native(Compare value) {
  switch (value) {
    case Compare::never: return GL_NEVER;
    case Compare::less: return GL_LESS;
    case Compare::equal: return GL_EQUAL;
    case Compare::less_equal: return GL_LEQUAL;
    case Compare::greater: return GL_GREATER;
    case Compare::not_equal: return GL_NOTEQUAL;
    case Compare::greater_equal: return GL_GEQUAL;
    case Compare::always: return GL_ALWAYS;
  }
  fail_enumerator("Compare");
}

inline GLenum to_native(Topology value) {
  switch (value) {
    case Topology::point_list: return GL_POINTS;
    case Topology::line_list: return GL_LINES;
    case Topology::line_strip: return GL_LINE_STRIP;
    case Topology::triangle_list: return GL_TRIANGLES;
    case Topology::triangle_strip: return GL_TRIANGLE_STRIP;
  }
  fail_enumerator("Topology");
}

inline GLenum to_native(FrontFace value) {
  switch (value) {
    case FrontFace::ccw: return GL_CCW;
    case FrontFace::cw: return GL_CW;
  }
  fail_enumerator("FrontFace");
}

inline GLenum to_native(IndexFormat value) {
  switch (value) {
    case IndexFormat::uint16: return GL_UNSIGNED_SHORT;
    case IndexFormat::uint32: return GL_UNSIGNED_INT;
  }
  fail_enumerator("IndexFormat");
}

inline GLenum to_native(Access value) {
  switch (value) {
    case Access::read: return GL_READ_ONLY;
    case Access::write: return GL_WRITE_ONLY;
    case Access::read_write: return GL_READ_WRITE;
  }
  fail_enumerator("Access");
}

inline GLenum to_native(AddressMode value) {
  switch (value) {
    case AddressMode::clamp_to_edge: return GL_CLAMP_TO_EDGE;
    case AddressMode::repeat: return GL_REPEAT;
    case AddressMode::mirror_repeat: return GL_MIRRORED_REPEAT;
  }
  fail_enumerator("AddressMode");
}

inline GLenum to_native(StencilOperation value) {
  switch (value) {
    case StencilOperation::keep: return GL_KEEP;
    case StencilOperation::zero: return GL_ZERO;
    case StencilOperation::replace: return GL_REPLACE;
    case StencilOperation::invert: return GL_INVERT;
    case StencilOperation::increment_clamp: return GL_INCR;
    case StencilOperation::decrement_clamp: return GL_DECR;
    case StencilOperation::increment_wrap: return GL_INCR_WRAP;
    case StencilOperation::decrement_wrap: return GL_DECR_WRAP;
  }
  fail_enumerator("StencilOperation");
}

inline GLenum to_native(Filter filter, std::optional<Filter> mipmap_filter = {}) {
  const bool is_linear = filter == Filter::linear;
  if (!mipmap_filter) return is_linear ? GL_LINEAR : GL_NEAREST;
  if (mipmap_filter == Filter::linear) return is_linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
  return is_linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
}

}  // namespace tenon::gles
