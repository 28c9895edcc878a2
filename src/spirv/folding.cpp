#include "spirv/folding.hpp"

namespace tenon::spirv {
namespace {

using namespace spv;
using Result = std::optional<std::uint64_t>;

Result unary(Op op, Integer a) {
  switch (op) {
    case OpSNegate: return 0 - a.bits;
    case OpNot:
    case OpLogicalNot: return ~a.bits;
    case OpSConvert: return a.as_signed();
    case OpUConvert:
    case OpBitcast: return a.bits;
    default: return std::nullopt;
  }
}

Result divide(Op op, Integer a, Integer b) {
  if (b.bits == 0) return std::nullopt;
  if (op == OpUDiv) return a.bits / b.bits;
  if (op == OpUMod) return a.bits % b.bits;
  if (b.as_signed() == -1) return op == OpSDiv ? 0 - a.bits : 0;
  if (op == OpSDiv) return a.as_signed() / b.as_signed();
  const std::int64_t rest = a.as_signed() % b.as_signed();
  return op == OpSMod && rest != 0 && (rest < 0) != (b.as_signed() < 0) ? rest + b.as_signed() : rest;
}

Result shift(Op op, Integer a, Integer b) {
  if (b.bits >= a.width) return std::nullopt;
  if (op == OpShiftRightArithmetic) return a.as_signed() >> b.bits;
  return op == OpShiftRightLogical ? a.bits >> b.bits : a.bits << b.bits;
}

Result binary(Op op, Integer a, Integer b) {
  switch (op) {
    case OpIAdd: return a.bits + b.bits;
    case OpISub: return a.bits - b.bits;
    case OpIMul: return a.bits * b.bits;
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return divide(op, a, b);
    case OpShiftRightLogical:
    case OpShiftRightArithmetic:
    case OpShiftLeftLogical: return shift(op, a, b);
    case OpBitwiseOr:
    case OpLogicalOr: return a.bits | b.bits;
    case OpBitwiseAnd:
    case OpLogicalAnd: return a.bits & b.bits;
    case OpBitwiseXor: return a.bits ^ b.bits;
    case OpIEqual:
    case OpLogicalEqual: return a.bits == b.bits;
    case OpINotEqual:
    case OpLogicalNotEqual: return a.bits != b.bits;
    case OpULessThan: return a.bits < b.bits;
    case OpULessThanEqual: return a.bits <= b.bits;
    case OpUGreaterThan: return a.bits > b.bits;
    case OpUGreaterThanEqual: return a.bits >= b.bits;
    case OpSLessThan: return a.as_signed() < b.as_signed();
    case OpSLessThanEqual: return a.as_signed() <= b.as_signed();
    case OpSGreaterThan: return a.as_signed() > b.as_signed();
    case OpSGreaterThanEqual: return a.as_signed() >= b.as_signed();
    default: return std::nullopt;
  }
}

}  // namespace

Result fold(Op op, std::span<const Integer> operands) {
  if (operands.size() == 1) return unary(op, operands[0]);
  if (operands.size() == 2) return binary(op, operands[0], operands[1]);
  if (operands.size() == 3 && op == OpSelect) return operands[operands[0].bits != 0 ? 1 : 2].bits;
  return std::nullopt;
}

}  // namespace tenon::spirv
