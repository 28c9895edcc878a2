#include <cmath>
#include <limits>

#include "wgsl/value.hpp"

namespace tenon::wgsl {
namespace {

using Range = std::numeric_limits<std::int64_t>;

std::int64_t wrapping(Tok operation, std::int64_t left, std::int64_t right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  switch (operation) {
    case Tok::plus: return static_cast<std::int64_t>(a + b);
    case Tok::minus: return static_cast<std::int64_t>(a - b);
    case Tok::star: return static_cast<std::int64_t>(a * b);
    case Tok::ampersand: return static_cast<std::int64_t>(a & b);
    case Tok::bar: return static_cast<std::int64_t>(a | b);
    default: return static_cast<std::int64_t>(a ^ b);
  }
}

Value real_arithmetic(Tok operation, Kind kind, double a, double b) {
  switch (operation) {
    case Tok::plus: return make_real(kind, a + b);
    case Tok::minus: return make_real(kind, a - b);
    case Tok::star: return make_real(kind, a * b);
    case Tok::slash:
    case Tok::percent:
      if (b == 0) throw ConstantError("division by zero");
      return make_real(kind, operation == Tok::slash ? a / b : std::fmod(a, b));
    default: throw ConstantError("the operator needs integers");
  }
}

Value integer_arithmetic(Tok operation, Kind kind, std::int64_t a, std::int64_t b) {
  if (operation == Tok::slash || operation == Tok::percent) {
    if (b == 0) throw ConstantError("division by zero");
    if (b == -1 && a == (kind == Kind::i32 ? std::numeric_limits<std::int32_t>::min() : Range::min()))
      throw ConstantError("the division overflows");
    return make_integer(kind, operation == Tok::slash ? a / b : a % b);
  }
  const std::int64_t result = wrapping(operation, a, b);
  if (kind == Kind::abstract_int && operation <= Tok::minus) {
    // A result that wrapped is a multiple of 2^64 away from the true one, far more than a double's error.
    const double nearly = real_arithmetic(operation, Kind::f64, static_cast<double>(a), static_cast<double>(b)).real;
    if (std::abs(nearly - static_cast<double>(result)) > 0x1p62) throw ConstantError("the result overflows 64 bits");
  }
  return make_integer(kind, result);
}

Value shift(Tok operation, const Value& left, const Value& right) {
  if (!is_integer(left.kind) || !is_integer(right.kind)) throw ConstantError("a shift needs integers");
  const int bits = left.kind == Kind::i32 || left.kind == Kind::u32 ? 32 : 64;
  if (right.integer < 0 || right.integer >= bits) throw ConstantError("the shift is as wide as the type, or wider");
  if (operation == Tok::shift_right) return make_integer(left.kind, left.integer >> right.integer);
  Value result =
      make_integer(left.kind, static_cast<std::int64_t>(static_cast<std::uint64_t>(left.integer) << right.integer));
  if (result.integer >> right.integer != left.integer) throw ConstantError("the shift overflows");
  return result;
}

template <class T>
bool compare(Tok operation, T a, T b) {
  switch (operation) {
    case Tok::less: return a < b;
    case Tok::greater: return a > b;
    case Tok::less_equal: return a <= b;
    case Tok::greater_equal: return a >= b;
    case Tok::equal: return a == b;
    default: return a != b;
  }
}

Value apply_to_numbers(Tok operation, std::span<const Value> operands) {
  if (operation == Tok::shift_left || operation == Tok::shift_right) return shift(operation, operands[0], operands[1]);
  const Kind kind = common_kind(operands);
  const Value a = cast(operands[0], kind);
  const Value b = cast(operands[1], kind);
  if (operation >= Tok::less && operation <= Tok::not_equal) {
    return make_bool(is_float(kind) ? compare(operation, a.real, b.real) : compare(operation, a.integer, b.integer));
  }
  if (kind == Kind::boolean && operation < Tok::ampersand) throw ConstantError("there is no arithmetic on bools");
  return is_float(kind) ? real_arithmetic(operation, kind, a.real, b.real)
                        : integer_arithmetic(operation, kind, a.integer, b.integer);
}

Value row_times_matrix(const Value& row, const Value& matrix) {
  std::vector<Value> parts;
  for (const Value& column : *matrix.parts) parts.push_back(dot(row, column));
  return make_composite(Form::vector, std::move(parts));
}

Value matrix_product(const Value& left, const Value& right) {
  if (left.form == Form::vector) return row_times_matrix(left, right);
  const Value rows = transpose(left);
  if (right.form == Form::vector) return row_times_matrix(right, rows);
  std::vector<Value> columns;
  for (const Value& column : *right.parts) columns.push_back(row_times_matrix(column, rows));
  return make_composite(Form::matrix, std::move(columns));
}

}  // namespace

Value dot(const Value& a, const Value& b) {
  if (a.form != Form::vector || b.form != Form::vector) throw ConstantError("a dot product needs two vectors");
  const Value products = apply_binary(Tok::star, a, b);
  Value sum;
  for (const Value& product : *products.parts) sum = apply_binary(Tok::plus, sum, product);
  return sum;
}

Value transpose(const Value& matrix) {
  if (matrix.form != Form::matrix) throw ConstantError("a matrix is needed here");
  std::vector<Value> rows;
  for (std::size_t i = 0; i < matrix.at(0).size(); ++i) {
    std::vector<Value> row;
    for (const Value& column : *matrix.parts) row.push_back(column.at(static_cast<std::int64_t>(i)));
    rows.push_back(make_composite(Form::vector, std::move(row)));
  }
  return make_composite(Form::matrix, std::move(rows));
}

Value apply_unary(Tok operation, const Value& operand) {
  return map_components({&operand, 1}, [operation](std::span<const Value> one) {
    if (operation == Tok::bang) return make_bool(!one[0].is_true());
    if (operation == Tok::minus) return apply_binary(Tok::minus, Value{}, one[0]);
    if (operation != Tok::tilde || !is_integer(one[0].kind))
      throw ConstantError("the operator does not apply to this constant");
    return make_integer(one[0].kind, ~one[0].integer);
  });
}

Value apply_binary(Tok operation, const Value& left, const Value& right) {
  const auto is_linear = [](const Value& value) { return value.form == Form::vector || value.form == Form::matrix; };
  if (operation == Tok::star && is_linear(left) && is_linear(right) &&
      (left.form == Form::matrix || right.form == Form::matrix)) {
    return matrix_product(left, right);
  }
  return map_components(std::array{left, right},
                        [operation](std::span<const Value> pair) { return apply_to_numbers(operation, pair); });
}

}  // namespace tenon::wgsl
