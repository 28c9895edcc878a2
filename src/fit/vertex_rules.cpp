#include "fit/vertex_rules.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"

namespace tenon {
namespace {

std::uint32_t offset_multiple(const FormatInfo& format, Target target) {
  if (target == Target::webgpu || target == Target::d3d12 || is_packed(format.encoding)) return format.align();
  return byte_size(storage_of(format.encoding));
}

Scalar base_type(Scalar component) {
  if (is_float(component)) return component == Scalar::f64 ? component : Scalar::f32;
  return is_signed(component) ? Scalar::i32 : Scalar::u32;
}

std::string_view formats_for(Scalar base) {
  if (base == Scalar::f32) return "float16, float32, unorm or snorm";
  if (base == Scalar::f64) return "float64";
  return base == Scalar::i32 ? "sint" : "uint";
}

class BufferCheck {
 public:
  BufferCheck(const MatchedBuffer& matched, const VertexInputOptions& options)
      : matched_(matched), record_(matched.buffer.record), options_(options), target_(options.limits.target) {}

  Diagnostics run() && {
    if (matched_.is_bound()) check_stride();
    for (std::size_t i = 0; i < matched_.feeds.size(); ++i) {
      const Feed& feed = matched_.feeds[i];
      const RecordLayout::Attribute& attribute = record_.attributes[i];
      if (!feed.is_bound()) continue;
      check_format(attribute, feed);
      check_offset(attribute, feed);
      if (feed.input != nullptr) {
        check_type(attribute, *feed.input);
        check_overlap(i);
      } else if (*feed.location >= options_.limits.vertex_attributes) {
        found_.push_back(error(Id::target_limit, "{} is at location {}, and {} has {} locations", subject(attribute),
                               *feed.location, options_.limits.title(), options_.limits.vertex_attributes));
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::string subject(const RecordLayout::Attribute& attribute) const {
    return fmt::format("the attribute '{}' of the buffer '{}'", attribute.name, record_.name);
  }

  void add(Severity severity, Diagnostic diagnostic, std::string note) {
    found_.push_back(with_severity(with_note(std::move(diagnostic), std::move(note)), severity));
  }

  void check_stride() {
    const auto has = fmt::format("the buffer '{}' has a stride of {}", record_.name, record_.stride);
    if (const std::uint32_t multiple = stride_multiple(matched_, target_); record_.stride % multiple != 0) {
      add(Severity::error,
          error(Id::vertex_stride, "{}, and {} needs a multiple of {}", has, options_.limits.title(), multiple),
          fmt::format("pad each record to {} bytes, and give that as the stride", round_up(record_.stride, multiple)));
    }
    if (record_.stride > options_.limits.vertex_stride) {
      add(Severity::error,
          error(Id::vertex_stride, "{}, and {} allows at most {}", has, options_.limits.title(),
                options_.limits.vertex_stride),
          matched_.stride_stated ? "split the buffer, or use smaller formats"
                                 : "with no byteStride, the stride reaches the end of the last attribute");
    }
    if (record_.stride == 0 && target_ == Target::webgl2) {
      add(Severity::warning, error(Id::vertex_stride, "{}, which vertexAttribPointer takes as tightly packed", has),
          "use a constant attribute, or a divisor above the instance count");
    }
  }

  void check_format(const RecordLayout::Attribute& attribute, const Feed& feed) {
    const VertexFormat portable = portable_format(attribute.format, target_);
    if (portable == attribute.format) return;
    // The bytes are swapped on upload where tenon does the uploading.
    if (attribute.format == VertexFormat::unorm8x4_bgra && options_.packed_by_tenon) return;
    const bool absent = info(attribute.format).encoding == Encoding::float64 || target_ == Target::d3d12 ||
                        (target_ == Target::webgpu && info(attribute.format).webgl_only());
    add(absent ? Severity::error : Severity::warning,
        error(feed.source(), Id::vertex_format_unsupported, "{} is {}, which {} {}", subject(attribute),
              to_string(attribute.format), options_.limits.title(), absent ? "does not have" : "does not guarantee"),
        fmt::format("convert the data to {}", to_string(portable)));
  }

  void check_type(const RecordLayout::Attribute& attribute, const Variable& input) {
    const Scalar wanted = base_type(input_shape(input)->component);
    const FormatInfo& format = info(attribute.format);
    if (shader_scalar_of(format.encoding) == wanted) {
      if (wanted != Scalar::f64 || format.components == input_shape(input)->rows) return;
      return add(Severity::error,
                 error(input.source, Id::vertex_format_type, "{} is {}, but the input is {}", subject(attribute),
                       format.name, input.type.name()),
                 "a GPU neither adds nor drops doubles; give as many as the input has");
    }
    const bool converted = is_gl(target_) && wanted == Scalar::f32 && is_integer(format.encoding);
    add(converted ? Severity::warning : Severity::error,
        error(input.source, Id::vertex_format_type, "{} is {}, but the input is {}", subject(attribute),
              to_string(attribute.format), input.type.name()),
        converted ? "GL converts the integers as they are, so that 255 gives 255.0; WebGPU and Vulkan refuse this"
                  : fmt::format("use a {} format, or change the input's type", formats_for(wanted)));
  }

  void check_offset(const RecordLayout::Attribute& attribute, const Feed& feed) {
    const std::uint32_t multiple = offset_multiple(info(attribute.format), target_);
    if (attribute.offset % multiple != 0) {
      add(Severity::error,
          error(feed.source(), Id::vertex_offset, "{} is at offset {}, and {} on {} needs a multiple of {}",
                subject(attribute), attribute.offset, to_string(attribute.format), options_.limits.title(), multiple),
          fmt::format("move it to {}", round_up(attribute.offset, multiple)));
    }
    const std::uint64_t end = attribute.offset + attribute.size();
    const auto ends = fmt::format("{} takes bytes {} to {}", subject(attribute), attribute.offset, end);
    if (record_.stride == 0) {
      if (end > options_.limits.vertex_stride && target_ != Target::webgl2) {
        found_.push_back(error(feed.source(), Id::vertex_offset, "{}, past the largest stride, {}", ends,
                               options_.limits.vertex_stride));
      }
    } else if (end - (feed.by_location ? 0 : record_.plane_of(attribute)) > record_.stride) {
      // GL and Vulkan read records that overlap, but nothing can write them.
      const bool readable = target_ != Target::webgpu && !feed.by_location && !options_.packed_by_tenon;
      add(readable ? Severity::warning : Severity::error,
          error(feed.source(), Id::vertex_offset, "{}, which overruns the stride of {}", ends, record_.stride),
          fmt::format("strides and offsets count bytes; this attribute needs a stride of {}", end));
    }
  }

  /// Against the attributes before it. Components that the shader drops may overlap freely.
  void check_overlap(std::size_t index) {
    const auto end_of_read = [&](std::size_t i) {
      const RecordLayout::Attribute& attribute = record_.attributes[i];
      const FormatInfo& format = info(attribute.format);
      const std::uint32_t read = std::min(format.components, input_shape(*matched_.feeds[i].input)->rows);
      const std::uint32_t dropped = is_packed(format.encoding) ? 0 : format.components - read;
      return attribute.offset + attribute.size() - (dropped * (format.size / format.components));
    };
    const RecordLayout::Attribute& attribute = record_.attributes[index];
    for (std::size_t i = 0; i < index; ++i) {
      const RecordLayout::Attribute& other = record_.attributes[i];
      if (matched_.feeds[i].input == nullptr) continue;
      for (const std::uint64_t shift : {std::uint64_t{0}, record_.stride}) {
        if (attribute.offset >= end_of_read(i) + shift || other.offset + shift >= end_of_read(index)) continue;
        add(Severity::warning,
            error(matched_.feeds[index].source(), Id::vertex_overlap, "{}, at offset {}, overlaps '{}'{}",
                  subject(attribute), attribute.offset, other.name, shift == 0 ? "" : " of the next record"),
            fmt::format("'{}' takes bytes {} to {}, and the stride is {}", other.name, other.offset,
                        other.offset + other.size(), record_.stride));
        return;
      }
    }
  }

  const MatchedBuffer& matched_;
  const RecordLayout& record_;
  const VertexInputOptions& options_;
  Target target_;
  Diagnostics found_;
};

}  // namespace

std::uint32_t stride_multiple(const MatchedBuffer& matched, Target target) {
  std::uint32_t multiple = target == Target::webgpu ? 4 : 1;
  for (std::size_t i = 0; i < matched.feeds.size(); ++i) {
    if (matched.feeds[i].is_bound())
      multiple = std::max(multiple, offset_multiple(info(matched.buffer.record.attributes[i].format), target));
  }
  return multiple;
}

VertexFormat portable_format(VertexFormat format, Target target) {
  if (info(format).encoding == Encoding::float64 && target != Target::vulkan && target != Target::opengl)
    return *find_vertex_format(Encoding::float32, info(format).components);
  if (is_gl(target)) return format == VertexFormat::unorm8x4_bgra ? VertexFormat::unorm8x4 : format;
  if (format == VertexFormat::snorm10_10_10_2) return VertexFormat::snorm16x4;
  return info(format).webgl_only() ? *find_vertex_format(info(format).encoding, 4) : format;
}

Diagnostics check_vertex_buffer(const MatchedBuffer& matched, const VertexInputOptions& options) {
  return BufferCheck{matched, options}.run();
}

Diagnostics check_input_locations(const EntryPoint& entry, const Limits& limits) {
  if (entry.inputs.size() > limit::vertex_attributes)
    return {error(entry.source, Id::limit_exceeded, "the shader has more than {} vertex attributes",
                  limit::vertex_attributes)};
  Diagnostics found;
  const std::vector<std::uint64_t> locations = input_locations(entry);
  for (std::size_t i = 0; i < locations.size(); ++i) {
    const Variable& input = entry.inputs[i];
    const std::uint64_t last = locations[i] + location_count(input.type) - 1;
    if (last < limits.vertex_attributes) continue;
    found.push_back(error(input.source, Id::target_limit, "the input '{}' needs location {}, and {} has {} locations",
                          input.name, last, limits.title(), limits.vertex_attributes));
  }
  return found;
}

}  // namespace tenon
