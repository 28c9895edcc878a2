#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv_cross/spirv.hpp>

namespace tenon::spirv {

/// An integer or bool constant. The bits above its width are 0.
struct Integer {
  /// `bit_count` is from 1 to 64.
  Integer(std::uint64_t value, std::uint32_t bit_count)
      : bits(value & (~std::uint64_t{0} >> (64 - bit_count))), width(bit_count) {}

  [[nodiscard]] std::int64_t as_signed() const noexcept {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
  }

  std::uint64_t bits;
  std::uint32_t width;
};

/// The bits that `OpSpecConstantOp` gives, or nothing where they are undefined. SPIRV-Cross's own evaluator knows only
/// 32 bits and no conversions, and takes exponential time on shared operands.
[[nodiscard]] std::optional<std::uint64_t> fold(spv::Op op, std::span<const Integer> operands);

}  // namespace tenon::spirv
