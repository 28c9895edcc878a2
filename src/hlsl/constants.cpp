#include <algorithm>
#include <charconv>

#include "hlsl/module.hpp"

// C's grammar and conversions, on the arithmetic of WGSL's constants.

namespace tenon::hlsl {
namespace {

using wgsl::ConstantError;
using wgsl::Form;
using wgsl::Tok;
using ValueKind = wgsl::Kind;

struct Operator {
  std::string_view symbols;
  int precedence;
  Tok operation;
};

constexpr int additive = 9;
constexpr Operator operators[] = {
    {"||", 1, Tok::logical_or}, {"&&", 2, Tok::logical_and},   {"==", 6, Tok::equal},       {"!=", 6, Tok::not_equal},
    {"<=", 7, Tok::less_equal}, {">=", 7, Tok::greater_equal}, {"<<", 8, Tok::shift_left},  {">>", 8, Tok::shift_right},
    {"|", 3, Tok::bar},         {"^", 4, Tok::caret},          {"&", 5, Tok::ampersand},    {"<", 7, Tok::less},
    {">", 7, Tok::greater},     {"+", additive, Tok::plus},    {"-", additive, Tok::minus}, {"*", 10, Tok::star},
    {"/", 10, Tok::slash},      {"%", 10, Tok::percent},
};

/// A literal that does not fit wraps around.
Value converted(const Value& value, ValueKind kind) {
  return wgsl::cast(
      value.kind == ValueKind::abstract_int && kind != value.kind ? wgsl::cast(value, ValueKind::i64) : value, kind);
}

/// Brings all to the widest of their kinds.
void promote(std::span<Value> values) {
  ValueKind widest = ValueKind::abstract_int;
  for (const Value& value : values) widest = std::max(widest, value.kind);
  for (Value& value : values) value = converted(value, widest);
}

bool holds(const Value& value) { return converted(value, ValueKind::boolean).is_true(); }

Value combined(Tok operation, Value left, Value right) {
  if (operation == Tok::logical_or) return wgsl::make_bool(holds(left) || holds(right));
  if (operation == Tok::logical_and) return wgsl::make_bool(holds(left) && holds(right));
  std::array operands{std::move(left), std::move(right)};
  if (operation != Tok::shift_left && operation != Tok::shift_right) promote(operands);
  return wgsl::apply_binary(operation, operands[0], operands[1]);
}

void flatten(const Value& value, std::vector<Value>& numbers) {
  if (value.form == Form::number) return numbers.push_back(value);
  for (const Value& part : *value.parts) flatten(part, numbers);
}

/// As a cast, a constructor or an initialiser does. Only scalars, vectors and arrays of them are kept.
Value as_type(const Value& value, const Meaning& type) {
  if (!type.numeric || type.numeric->columns > 0 || type.lengths.size() > 1 ||
      type.numeric->precision != Precision::full)
    throw ConstantError("constants of this type are not worked out");
  const ValueKind kind = wgsl::kind_of(type.numeric->component);
  const std::size_t rows = type.numeric->rows;
  std::vector<Value> numbers;
  flatten(value, numbers);
  if (numbers.size() == 1 && type.lengths.empty()) numbers.assign(rows, Value{numbers[0]});
  if (numbers.size() < rows) throw ConstantError("there are too few components");
  std::vector<Value> elements;
  for (std::size_t first = 0; first + rows <= numbers.size(); first += rows) {
    std::vector<Value> parts;
    for (const Value& number : std::span{numbers}.subspan(first, rows)) parts.push_back(converted(number, kind));
    elements.push_back(rows == 1 ? parts[0] : wgsl::make_composite(Form::vector, std::move(parts)));
  }
  return type.lengths.empty() ? elements[0] : wgsl::make_composite(Form::array, std::move(elements));
}

class Evaluator {
 public:
  Evaluator(Module& module, Place& at, const Context& context)
      : module_(module), tokens_(module.tokens), at_(at), context_(context) {}

  Value conditional() {
    const Module::Step step{module_, at_};
    Value condition = binary(1);
    if (!accept("?")) return condition;
    std::array<Value, 2> choices{conditional()};
    expect(":");
    choices[1] = conditional();
    promote(choices);
    return choices[holds(condition) ? 0 : 1];
  }

  Value binary(int least) {
    Value left = unary();
    while (true) {
      const auto* const found =
          std::ranges::find_if(operators, [this](const Operator& each) { return tokens_.spells(at_, each.symbols); });
      if (found == std::end(operators) || found->precedence < least) return left;
      at_ += static_cast<Place>(found->symbols.size());
      left = combined(found->operation, std::move(left), binary(found->precedence + 1));
    }
  }

 private:
  bool accept(std::string_view wanted) {
    const bool is_there = tokens_[at_] == wanted;
    if (is_there) ++at_;
    return is_there;
  }
  void expect(std::string_view wanted) {
    if (!accept(wanted)) tokens_.expected(at_, fmt::format("'{}'", wanted));
  }

  Value unary() {
    const Module::Step step{module_, at_};
    if (accept("+")) return unary();
    if (accept("-")) return combined(Tok::minus, {}, unary());
    if (accept("!")) return wgsl::make_bool(!holds(unary()));
    if (accept("~")) return wgsl::apply_unary(Tok::tilde, unary());
    if (Place inside = at_ + 1; tokens_[at_] == "(" && tokens_.is_word(inside)) {
      if (const auto type = module_.find_type(inside, context_); type && tokens_[inside] == ")") {
        at_ = inside + 1;
        return as_type(unary(), *type);
      }
    }
    Value value = primary();
    while (true) {
      if (accept(".")) {
        value = value.member(tokens_[at_++]);
      } else if (accept("[")) {
        value = value.at(converted(conditional(), ValueKind::i64).integer);
        expect("]");
      } else {
        return value;
      }
    }
  }

  std::vector<Value> list(std::string_view closer) {
    std::vector<Value> values;
    while (!accept(closer)) {
      values.push_back(conditional());
      if (tokens_[at_] != closer) expect(",");
    }
    return values;
  }

  /// Only the order of its numbers matters.
  static Value gathered(std::span<const Value> values) {
    auto numbers = std::make_shared<std::vector<Value>>();
    for (const Value& value : values) {
      if (value.form == Form::array && value.parts.use_count() > 1)
        throw ConstantError("an array cannot be part of a list");
      flatten(value, *numbers);
    }
    return {.form = Form::array, .parts = std::move(numbers)};
  }

  Value primary() {
    if (accept("{")) return gathered(list("}"));
    if (accept("(")) {
      Value inner = conditional();
      expect(")");
      return inner;
    }
    if (accept("true") || accept("false")) return wgsl::make_bool(tokens_[at_ - 1] == "true");
    if (accept("sizeof")) {
      expect("(");
      const Place first = at_;
      const Type type = module_.lay_out(module_.type_argument(at_, context_), d3d_structured, first).type;
      expect(")");
      return wgsl::make_integer(ValueKind::u32, type ? static_cast<std::int64_t>(type.size()) : 0);
    }
    if (!tokens_.is_word(at_) && !tokens_.spells(at_, "::")) return literal();
    if (const auto type = module_.find_type(at_, context_)) {
      expect("(");
      return as_type(gathered(list(")")), *type);
    }
    return named();
  }

  Value named() {
    const Declaration* const found = look_up(tokens_, at_, *context_.scope);
    const Place name = at_ - 1;
    if (found != nullptr && context_.arguments && context_.arguments->values.contains(found))
      return std::get<Value>(context_.arguments->values.at(found));
    if (found != nullptr) return module_.value_of(*found, context_.arguments);
    if (!accept("(")) tokens_.fail(name, Id::hlsl_syntax, "'{}' is not declared", tokens_[name]);
    const bool is_alike = is_one_of(tokens_[name], "min max abs clamp floor ceil sqrt pow exp2 log2");
    if (!is_alike) tokens_.fail(name, Id::hlsl_layout, "the result of '{}' is not worked out", tokens_[name]);
    std::vector<Value> arguments = list(")");
    promote(arguments);
    return wgsl::call_builtin(tokens_[name], arguments).value();
  }

  Value literal() {
    std::string_view text = tokens_[at_];
    if (text.empty() || (!is_digit(text[0]) && (text[0] != '.' || text.size() == 1)))
      tokens_.expected(at_, "a constant");
    const bool is_hex = text.size() > 2 && (text[1] | 0x20) == 'x';
    // The sign of an exponent is a token of its own.
    if (!is_hex && (text.back() | 0x20) == 'e' && at_ + 2 < tokens_.end()) text = spanning(text, tokens_[at_ += 2]);
    ++at_;
    const bool is_real = !is_hex && text.find_first_of(".eEfFhH") != std::string_view::npos;
    const std::size_t digits = text.find_last_not_of(is_real ? "fFhHlL" : "uUlL") + 1;
    const std::string suffix = lower_case(text.substr(digits));
    if (is_real)
      return converted(wgsl::parse_literal(text.substr(0, digits), true),
                       suffix == "f" ? ValueKind::f32 : ValueKind::abstract_float);
    std::uint64_t bits = 0;
    const char* const end = text.data() + digits;
    const auto parsed =
        std::from_chars(text.data() + (is_hex ? 2 : 0), end, bits, is_hex ? 16 : (text[0] == '0' ? 8 : 10));
    if (parsed.ec != std::errc{} || parsed.ptr != end)
      throw ConstantError(fmt::format("'{}' is no number", printable(text)));
    const bool is_wide = suffix.contains('l') || bits > UINT32_MAX;
    const ValueKind kind = suffix.contains('u') ? (is_wide ? ValueKind::u64 : ValueKind::u32)
                                                : (is_wide ? ValueKind::i64 : ValueKind::abstract_int);
    return wgsl::make_integer(kind, static_cast<std::int64_t>(bits));
  }

  Module& module_;
  const Tokens& tokens_;
  Place& at_;
  const Context& context_;
};

template <class Work>
Value blaming(const Tokens& tokens, Place place, const Work& work) {
  try {
    return work();
  } catch (const ConstantError& fault) {
    tokens.fail(place, Id::hlsl_layout, "{}", fault.what());
  }
}

Value work_out(Module& module, const Declaration& constant, const std::shared_ptr<const Arguments>& arguments) {
  const Tokens& tokens = module.tokens;
  const bool is_enumerator = constant.kind == Declaration::Kind::enumerator;
  if (is_enumerator && constant.initializer == 0) {
    const std::vector<const Declaration*>& all = constant.owner->members;
    const auto own = std::ranges::lower_bound(all, constant.name, {}, &Declaration::name);
    return own == all.begin() ? Value{} : combined(Tok::plus, module.value_of(*own[-1], arguments), {.integer = 1});
  }
  if (!is_enumerator && (!constant.head.is_static || !constant.head.is_const || constant.initializer == 0))
    tokens.fail(constant.name, Id::hlsl_layout, "'{}' is not 'static const', so its value is not known",
                tokens[constant.name]);
  Place at = constant.initializer;
  const Value value = module.evaluate(at, {constant.scope, arguments});
  if (at != constant.end) tokens.expected(at, "the end of the constant");
  return is_enumerator ? value : as_type(value, module.meaning_of(constant, arguments));
}

}  // namespace

Value Module::evaluate(Place& at, const Context& context, bool in_angles) {
  Evaluator evaluator{*this, at, context};
  return blaming(tokens, at, [&] { return in_angles ? evaluator.binary(additive) : evaluator.conditional(); });
}

std::uint32_t Module::evaluate_count(Place& at, const Context& context, bool in_angles) {
  const Place first = at;
  const Value value = evaluate(at, context, in_angles);
  const double count = value.as_real();
  if (value.form != Form::number || count < 0 || count > UINT32_MAX || count != static_cast<std::uint32_t>(count))
    tokens.fail(first, Id::hlsl_layout, "a whole number from 0 to {} is needed here", UINT32_MAX);
  return static_cast<std::uint32_t>(count);
}

Value Module::value_of(const Declaration& constant, const std::shared_ptr<const Arguments>& arguments) {
  const Step step{*this, constant.name};
  const auto work = [&] {
    return blaming(tokens, constant.name, [&] { return work_out(*this, constant, arguments); });
  };
  auto known = values_.find(&constant);
  if (arguments && (known == values_.end() || !std::holds_alternative<Value>(known->second))) return work();
  if (known == values_.end()) {
    try {
      known = values_.insert_or_assign(&constant, work()).first;
    } catch (const Error& fault) {
      known = values_.insert_or_assign(&constant, fault).first;
    }
  }
  if (const Error* const fault = std::get_if<Error>(&known->second)) throw Error{fault->diagnostics()};
  return std::get<Value>(known->second);
}

}  // namespace tenon::hlsl
