#include <tenon/pack/type_of.hpp>

#include <tenon/layout/struct_builder.hpp>

#include "base/report.hpp"

namespace tenon::detail {
namespace {

/// `gfx::Box<float>` as `TENON_FIELDS` was given it becomes `Box`.
std::string plain_name(std::string_view spelled) {
  spelled = spelled.substr(0, spelled.find('<'));
  spelled.remove_prefix(spelled.find_last_of(":( ") + 1);
  return std::string{spelled.substr(0, spelled.find(')'))};
}

}  // namespace

void fail_short_span(std::size_t needed, std::size_t given) {
  fail(Id::span_too_short, "the value takes {} bytes, but the span has {}", needed, given);
}

Type lay_out(const HostType& host, Rules rules) {
  switch (host.kind) {
    case HostType::Kind::array: return Type::array(lay_out(*host.element, rules), host.count, rules);
    case HostType::Kind::range: return Type::runtime_array(lay_out(*host.element, rules), rules);
    case HostType::Kind::structure: {
      StructBuilder builder{plain_name(host.name), rules};
      for (const HostMember& member : host.members) builder.add(std::string{member.name}, lay_out(*member.type, rules));
      return std::move(builder).build();
    }
    case HostType::Kind::numeric: break;
  }
  const Scalar component = host.stored == Scalar::boolean && is_wgsl(rules) ? Scalar::u32 : host.stored;
  if (host.shape.columns == 1) return Type::vector(component, host.shape.rows, rules);
  return Type::matrix(component, host.shape.columns, host.shape.rows, rules);
}

}  // namespace tenon::detail
