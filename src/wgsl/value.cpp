#include "wgsl/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <tenon/base/limits.hpp>

namespace tenon::wgsl {
namespace {

bool converts_freely(Kind from, Kind to) {
  return from == to || (from == Kind::abstract_int && to != Kind::boolean) ||
         (from == Kind::abstract_float && is_float(to));
}

Value cast_number(const Value& value, Kind kind) {
  if (kind == Kind::boolean) return make_bool(value.as_real() != 0);
  if (is_float(kind)) return make_real(kind, value.as_real());
  if (is_float(value.kind)) {
    const bool wide = kind != Kind::i32 && kind != Kind::u32;
    const double narrow_most = kind == Kind::u32 ? 0x1p32 - 1 : 0x1p31 - 1;
    const double most = wide ? 0x1p63 - 1024 : narrow_most;
    const double least = kind == Kind::u32 || kind == Kind::u64 ? 0 : -most - 1;
    return make_integer(kind, static_cast<std::int64_t>(std::clamp(value.real, least, most)));
  }
  Value result = make_integer(kind, value.integer);
  if (value.kind == Kind::abstract_int && result.integer != value.integer) {
    throw ConstantError(fmt::format("{} does not fit {}", value.integer, to_string(concrete(kind))));
  }
  return result;
}

Value swizzle(const Value& vector, std::string_view letters) {
  std::vector<Value> parts;
  for (const char letter : letters) {
    const std::size_t index = std::string_view{"xyzwrgba"}.find(letter);
    if (index == std::string_view::npos || letters.size() > 4)
      throw ConstantError(fmt::format("a vector has no member '{}'", letters));
    parts.push_back(vector.at(static_cast<std::int64_t>(index % 4)));
  }
  return parts.size() == 1 ? parts[0] : make_composite(Form::vector, std::move(parts));
}

/// `from_chars` for a double, which Emscripten and Apple lack. `strtod` would want the locale's own decimal point, so
/// it is given none, and an exponent that makes up for that.
std::from_chars_result parse_real(std::string_view text, bool hex, double& value) {
  std::string digits{text.substr(0, text.find_first_not_of(hex ? ".0123456789abcdefABCDEF" : ".0123456789"))};
  text.remove_prefix(digits.size());
  const char mark = hex ? 'p' : 'e';
  std::from_chars_result result{std::to_address(text.begin()), {}};
  std::int32_t exponent = 0;
  if (text.size() > 1 && (text[0] | 0x20) == mark)
    result = std::from_chars(text.data() + (text[1] == '+' ? 2 : 1), std::to_address(text.end()), exponent);
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const std::int64_t shift = static_cast<std::int64_t>(digits.size() - point) * (hex ? 4 : 1);
  value = std::strtod(fmt::format("{}{}{}{}", hex ? "0x" : "", digits, mark, exponent - shift).c_str(), nullptr);
  if (std::isinf(value)) result.ec = std::errc::result_out_of_range;
  return result;
}

}  // namespace

Kind kind_of(Scalar component) {
  switch (component) {
    case Scalar::boolean: return Kind::boolean;
    case Scalar::i32: return Kind::i32;
    case Scalar::u32: return Kind::u32;
    case Scalar::i64: return Kind::i64;
    case Scalar::u64: return Kind::u64;
    case Scalar::f16: return Kind::f16;
    case Scalar::f32: return Kind::f32;
    case Scalar::f64: return Kind::f64;
    default: throw ConstantError(fmt::format("there are no constants of type {}", to_string(component)));
  }
}

Scalar concrete(Kind kind) noexcept {
  using enum Scalar;
  return std::array{boolean, i32, i32, u32, i64, u64, f32, f16, f32, f64}[static_cast<std::size_t>(kind)];
}

std::size_t Value::size() const noexcept {
  if (parts) return parts->size();
  if (!type) return 0;
  return type.is_array() ? type.count() : type.members().size();
}

Value Value::at(std::int64_t index) const {
  const auto position = static_cast<std::size_t>(index);
  if (position >= size())
    throw ConstantError(fmt::format("the index {} is outside a value of {} parts", index, size()));
  if (parts) return form == Form::array && type ? coerce((*parts)[position], type.element()) : (*parts)[position];
  return zero_of(type.is_array() ? type.element() : type.members()[position].type);
}

Value Value::member(std::string_view name) const {
  if (form == Form::vector) return swizzle(*this, name);
  if (names) return at(std::ranges::find(*names, name) - names->begin());
  const Member* found = type ? type.find_member(name) : nullptr;
  if (found == nullptr) throw ConstantError(fmt::format("the value has no member '{}'", name));
  return at(found - type.members().data());
}

bool Value::is_true() const {
  if (form != Form::number || kind != Kind::boolean) throw ConstantError("a bool is needed here");
  return integer != 0;
}

Value make_integer(Kind kind, std::int64_t value) {
  if (kind == Kind::i32) value = static_cast<std::int32_t>(value);
  if (kind == Kind::u32) value = static_cast<std::uint32_t>(value);
  return {.kind = kind, .integer = value};
}

Value make_real(Kind kind, double value) {
  if (kind == Kind::f16) value = static_cast<float>(half{value});
  if (kind == Kind::f32) value = static_cast<float>(value);
  if (!std::isfinite(value)) throw ConstantError("the result is not a finite number");
  return {.kind = kind, .real = value};
}

Value make_bool(bool value) { return {.kind = Kind::boolean, .integer = value ? 1 : 0}; }

Value make_composite(Form form, std::vector<Value> parts) {
  Value result{.form = form};
  if (form != Form::structure &&
      std::ranges::all_of(parts, [](const Value& part) { return part.form <= Form::matrix; })) {
    result.kind = common_kind(parts);
    for (Value& part : parts) part = cast(part, result.kind);
  }
  for (const Value& part : parts) result.depth = std::max(result.depth, part.depth + 1);
  if (result.depth > limit::type_depth)
    throw ConstantError(fmt::format("values are nested more than {} deep", limit::type_depth));
  result.parts = std::make_shared<std::vector<Value>>(std::move(parts));
  return result;
}

Value zero_of(const Type& type) {
  if (!type.is_numeric()) return {.form = type.is_array() ? Form::array : Form::structure, .type = type};
  const Shape& shape = type.shape();
  Value zero{.kind = kind_of(shape.component)};
  if (shape.rows > 1) zero = make_composite(Form::vector, std::vector(shape.rows, zero));
  return shape.columns > 1 ? make_composite(Form::matrix, std::vector(shape.columns, zero)) : zero;
}

Value parse_literal(std::string_view text, bool floating) {
  const bool hex = text.size() > 2 && (text[1] | 0x20) == 'x';
  const char* const first = text.data() + (hex ? 2 : 0);
  const char* const last = text.data() + text.size();
  Value value{.kind = floating ? Kind::abstract_float : Kind::abstract_int};
  const auto [end, fault] = floating ? parse_real({first, last}, hex, value.real)
                                     : std::from_chars(first, last, value.integer, hex ? 16 : 10);
  if (fault != std::errc{}) throw ConstantError(fmt::format("{} is out of range", text));
  if (end == last) return value;
  const bool wide = *end == 'l';
  switch (text.back()) {
    case 'i': return cast(value, wide ? Kind::i64 : Kind::i32);
    case 'u': return cast(value, wide ? Kind::u64 : Kind::u32);
    case 'h': return cast(value, Kind::f16);
    default: return cast(value, wide ? Kind::f64 : Kind::f32);
  }
}

Value cast(const Value& value, Kind kind) {
  if (value.form <= Form::matrix && value.kind == kind) return value;
  return map_components({&value, 1}, [kind](std::span<const Value> one) { return cast_number(one[0], kind); });
}

Value coerce(const Value& value, const Type& type) {
  const auto mismatch = [&] { return ConstantError(fmt::format("the value is not of type {}", type.name())); };
  if (value.type && value.type.name() == type.name()) return value;
  if (type.is_array() && value.form == Form::array && value.parts && value.size() == type.count()) {
    // Parts are shared, so converting all the way down could take exponential time. `at` converts on the way in.
    Value result = value;
    result.type = type;
    return result;
  }
  if (!type.is_numeric()) throw mismatch();
  const Value model = zero_of(type);
  if (value.form != model.form || value.size() != model.size() || !converts_freely(value.kind, model.kind))
    throw mismatch();
  if (value.form == Form::matrix && value.at(0).size() != type.shape().rows) throw mismatch();
  return cast(value, model.kind);
}

Kind common_kind(std::span<const Value> values) {
  Kind common = values.empty() ? Kind::abstract_int : values[0].kind;
  for (const Value& value : values) {
    if (converts_freely(common, value.kind)) {
      common = value.kind;
    } else if (!converts_freely(value.kind, common)) {
      throw ConstantError(
          fmt::format("{} and {} cannot be mixed", to_string(concrete(common)), to_string(concrete(value.kind))));
    }
  }
  return common;
}

}  // namespace tenon::wgsl
