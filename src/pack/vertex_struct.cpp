#include <tenon/pack/vertices.hpp>

#include <tenon/layout/type.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::detail {
namespace {

std::optional<VertexFormat> natural_format(const HostType& type) {
  const bool is_list = type.kind == HostType::Kind::array && type.element->kind == HostType::Kind::numeric &&
                       type.element->shape.rows == 1;
  if (!is_list && type.kind != HostType::Kind::numeric) return std::nullopt;
  const Shape shape = is_list ? type.element->shape : type.shape.as_stored();
  if (dense_code(shape) == 0 && (shape.columns > 1 || shape.component == Scalar::boolean)) return std::nullopt;
  for (const FormatInfo& format : vertex_formats) {
    if (!is_normalized(format.encoding) && storage_of(format.encoding) == shape.component &&
        format.components == (is_list ? type.count : shape.rows))
      return format.format;
  }
  return std::nullopt;
}

}  // namespace

BufferLayout buffer_layout_of(const HostType& vertex, std::string name, std::span<const MemberFormat> formats) {
  for (const MemberFormat& given : formats) {
    const HostMember* member = find_named(vertex.members, given.name);
    if (member == nullptr)
      fail(with_note(error(Id::name_unknown, "{} has no field '{}'", vertex.name, given.name),
                     suggest(given.name, names_of(vertex.members))));
    const auto natural = natural_format(*member->type);
    const bool holds_floats = natural && is_float(storage_of(info(*natural).encoding));
    if (info(given.format).size != member->type->size ||
        (holds_floats && info(*natural).encoding != info(given.format).encoding)) {
      fail(with_note(error(Id::type_mismatch, "the {} bytes of the field '{}' are not a {}", member->type->size,
                           given.name, to_string(given.format)),
                     "a struct's layout describes it as it is; interleave converts"));
    }
  }
  BufferLayout layout{.name = std::move(name), .byte_stride = static_cast<std::uint32_t>(vertex.size)};
  for (const HostMember& member : vertex.members) {
    const MemberFormat* given = find_named(formats, member.name);
    const auto format = given != nullptr ? given->format : natural_format(*member.type);
    if (!format)
      fail(Id::vertex_format_unsupported, "no vertex format holds the field '{}' of {}", member.name, vertex.name);
    layout.attributes.push_back({std::string{member.name}, *format, static_cast<std::uint32_t>(member.offset)});
    if (member.type->kind == HostType::Kind::numeric && member.type->shape.columns > 1)
      layout.attributes.back().order = member.type->shape.order();
  }
  return layout;
}

}  // namespace tenon::detail
