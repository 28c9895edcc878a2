#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "wgsl/words.hpp"

namespace tenon::wgsl {

/// Says why an operation on constants is not allowed. The evaluator adds the position.
class ConstantError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The scalar types of constant expressions. Abstract ones convert to the others without being asked.
enum class Kind : std::uint8_t { boolean, abstract_int, i32, u32, i64, u64, abstract_float, f16, f32, f64 };

[[nodiscard]] constexpr bool is_float(Kind kind) noexcept { return kind >= Kind::abstract_float; }
[[nodiscard]] constexpr bool is_integer(Kind kind) noexcept { return kind != Kind::boolean && !is_float(kind); }
[[nodiscard]] Kind kind_of(Scalar component);
/// What an abstract kind becomes when nothing else decides.
[[nodiscard]] Scalar concrete(Kind kind) noexcept;

enum class Form : std::uint8_t { number, vector, matrix, array, structure };

/// The value of a constant expression. Copies share their parts.
struct Value {
  Form form = Form::number;
  Kind kind = Kind::abstract_int;  ///< Of a number, or of the numbers in a vector or matrix.
  std::int64_t integer = 0;        ///< Also a bool.
  double real = 0;
  /// Components, columns, elements or members. Null for an array or struct of zeros, which may be vast.
  std::shared_ptr<const std::vector<Value>> parts{};
  Type type{};  ///< Of a struct, and of an array unless that is abstract.
  std::shared_ptr<const std::vector<std::string_view>> names{};  ///< Of the members of a built-in result.
  std::uint32_t depth = 0;
  bool stand_in = false;  ///< It depends on an override with no default, so only its type is right.

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] Value at(std::int64_t index) const;
  [[nodiscard]] Value member(std::string_view name) const;
  [[nodiscard]] double as_real() const noexcept { return is_float(kind) ? real : static_cast<double>(integer); }
  [[nodiscard]] bool is_true() const;
};

/// A concrete integer wraps around, as the specification says.
[[nodiscard]] Value make_integer(Kind kind, std::int64_t value);
/// Rounds to the kind's precision, and refuses a result that is not finite.
[[nodiscard]] Value make_real(Kind kind, double value);
[[nodiscard]] Value make_bool(bool value);
/// The numbers in a vector, a matrix or an array are brought to one kind.
[[nodiscard]] Value make_composite(Form form, std::vector<Value> parts);
[[nodiscard]] Value zero_of(const Type& type);
[[nodiscard]] Value parse_literal(std::string_view text, bool floating);

/// As `f32(x)` does, component by component.
[[nodiscard]] Value cast(const Value& value, Kind kind);
/// Only the conversions that need no asking.
[[nodiscard]] Value coerce(const Value& value, const Type& type);
[[nodiscard]] Kind common_kind(std::span<const Value> values);

/// Applies a function of numbers to each component. A lone number goes with every component.
template <class Function>
[[nodiscard]] Value map_components(std::span<const Value> values, const Function& function) {
  const Value* model = nullptr;
  for (const Value& value : values) {
    if (value.form == Form::number) continue;
    if (value.form > Form::matrix ||
        (model != nullptr && (model->form != value.form || model->size() != value.size()))) {
      throw ConstantError("the operands' shapes do not match");
    }
    model = &value;
  }
  if (model == nullptr) return function(values);
  std::vector<Value> parts;
  for (std::size_t i = 0; i < model->size(); ++i) {
    std::vector<Value> operands;
    for (const Value& value : values) operands.push_back(value.form == Form::number ? value : (*value.parts)[i]);
    parts.push_back(map_components(operands, function));
  }
  return make_composite(model->form, std::move(parts));
}

[[nodiscard]] Value apply_unary(Tok operation, const Value& operand);
[[nodiscard]] Value apply_binary(Tok operation, const Value& left, const Value& right);
[[nodiscard]] Value dot(const Value& a, const Value& b);
[[nodiscard]] Value transpose(const Value& matrix);

/// Nothing if there is no such built-in function for constants.
[[nodiscard]] std::optional<Value> call_builtin(std::string_view name, std::span<const Value> arguments);
[[nodiscard]] Value bitcast(const Value& value, const Type& type);

}  // namespace tenon::wgsl
