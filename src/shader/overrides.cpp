#include "shader/overrides.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "base/scalar_io.hpp"
#include "base/text.hpp"

namespace tenon {
namespace {

bool is_for(const OverrideValue& given, const Override& declared) {
  return given.name == declared.name || (declared.id && given.name == std::to_string(*declared.id));
}

bool holds(Scalar type, double value) {
  if (type == Scalar::boolean) return value == 0 || value == 1;
  return std::isfinite(value) && visit_scalar(type, [&]<class T>(T) { return fits<T>(value); });
}

}  // namespace

std::optional<double> value_given_for(const Override& declared, std::span<const OverrideValue> values) {
  std::optional<double> found;
  for (const OverrideValue& given : values) {
    if (is_for(given, declared)) found = given.value;
  }
  if (found && !holds(declared.type, *found)) {
    fail(declared.source, Id::value_out_of_range, "{} does not fit the override '{}', of type {}", *found,
         declared.name, to_string(declared.type));
  }
  return found;
}

void require_declared(const ShaderLayout& layout, std::span<const OverrideValue> values) {
  for (const OverrideValue& given : values) {
    if (given.is_optional ||
        std::ranges::any_of(layout.overrides, [&](const Override& each) { return is_for(given, each); }))
      continue;
    fail(with_note(error(Id::name_unknown, "the shader has no override '{}'", given.name),
                   suggest(given.name, names_of(layout.overrides))));
  }
}

void require_declared(std::span<const Shader> shaders, std::span<const OverrideValue> values) {
  ShaderLayout all;
  for (const Shader& shader : shaders) std::ranges::copy(shader.layout().overrides, std::back_inserter(all.overrides));
  require_declared(all, values);
}

std::vector<OverrideValue> joined(std::vector<OverrideValue> earlier, std::span<const OverrideValue> later) {
  earlier.append_range(later);
  return earlier;
}

std::vector<OverrideValue> all_optional(std::vector<OverrideValue> values) {
  for (OverrideValue& given : values) given.is_optional = true;
  return values;
}

}  // namespace tenon
