#include "gles/attributes.hpp"

#include "base/report.hpp"
#include "gles/context.hpp"

namespace tenon::gles {
namespace {

GLenum type_of(Encoding encoding) {
  if (encoding == Encoding::unorm10) return GL_UNSIGNED_INT_2_10_10_10_REV;
  if (encoding == Encoding::snorm10) return GL_INT_2_10_10_10_REV;
  switch (storage_of(encoding)) {
    case Scalar::u8: return GL_UNSIGNED_BYTE;
    case Scalar::i8: return GL_BYTE;
    case Scalar::u16: return GL_UNSIGNED_SHORT;
    case Scalar::i16: return GL_SHORT;
    case Scalar::u32: return GL_UNSIGNED_INT;
    case Scalar::i32: return GL_INT;
    case Scalar::f16: return GL_HALF_FLOAT;
    case Scalar::f64: return GL_DOUBLE;
    default: return GL_FLOAT;
  }
}

}  // namespace

AttributePointer pointer_for(const VertexSlot& slot, const VertexSlot::Attribute& attribute) {
  if (attribute.format == VertexFormat::unorm8x4_bgra) {
    fail(Id::vertex_format_unsupported, "'{}' is BGRA, which OpenGL ES cannot read; convert it to unorm8x4",
         attribute.name);
  }
  const FormatInfo& format = info(attribute.format);
  const std::uint32_t divisor = slot.step_mode == StepMode::instance ? 1 : 0;
  return {.buffer = slot.buffer,
          .location = attribute.location,
          .size = static_cast<std::int32_t>(format.components),
          .type = type_of(format.encoding),
          .normalized = is_normalized(format.encoding),
          .integer = !is_float(attribute.input),
          .stride = static_cast<std::int32_t>(slot.stride),
          .offset = attribute.offset,
          .divisor = slot.stride == 0 ? INT32_MAX : divisor};
}

void set_pointer(const AttributePointer& pointer, std::uint64_t start) {
  if (pointer.type == GL_DOUBLE) {
    glVertexAttribLPointer(pointer.location, pointer.size, pointer.type, pointer.stride,
                           as_pointer(start + pointer.offset));
  } else if (pointer.integer) {
    glVertexAttribIPointer(pointer.location, pointer.size, pointer.type, pointer.stride,
                           as_pointer(start + pointer.offset));
  } else {
    glVertexAttribPointer(pointer.location, pointer.size, pointer.type, pointer.normalized ? GL_TRUE : GL_FALSE,
                          pointer.stride, as_pointer(start + pointer.offset));
  }
}

std::vector<AttributePointer> attribute_pointers(const VertexInput& input, std::optional<std::uint32_t> program) {
  if (program) {
    GLint linked = GL_FALSE;
    if (glIsProgram(*program) == GL_TRUE) glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) fail(Id::invalid_argument, "{} is not the name of a linked program", *program);
  }
  std::vector<AttributePointer> pointers;
  for (const VertexSlot& slot : input.slots) {
    for (const VertexSlot::Attribute& attribute : slot.attributes) {
      AttributePointer pointer = pointer_for(slot, attribute);
      pointer.offset += slot.bind_offset;
      if (program) {
        const GLint location = glGetAttribLocation(*program, attribute.name.c_str());
        if (location < 0) continue;
        pointer.location = static_cast<std::uint32_t>(location) + attribute.column;
      }
      pointers.push_back(pointer);
    }
  }
  return pointers;
}

void set_attribute_pointers(std::span<const AttributePointer> pointers, std::span<const std::uint32_t> buffers) {
  for (const AttributePointer& pointer : pointers) {
    if (pointer.buffer >= buffers.size())
      fail(Id::count_mismatch, "an attribute reads buffer {}, but {} are given", pointer.buffer, buffers.size());
  }
  for (const AttributePointer& pointer : pointers) {
    glBindBuffer(GL_ARRAY_BUFFER, buffers[pointer.buffer]);
    glEnableVertexAttribArray(pointer.location);
    glVertexAttribDivisor(pointer.location, pointer.divisor);
    set_pointer(pointer, 0);
  }
}

}  // namespace tenon::gles
