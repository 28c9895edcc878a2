#pragma once

#include <bit>
#include <cstdint>

namespace tenon {

/// An IEEE 754 binary16 number, for storage. Rounds to nearest even; every NaN becomes 0x7E00.
struct half {
  std::uint16_t bits = 0;

  constexpr half() = default;
  constexpr half(double value) noexcept : bits(encode(value)) {}

  [[nodiscard]] static constexpr half from_bits(std::uint16_t pattern) noexcept {
    half result;
    result.bits = pattern;
    return result;
  }

  constexpr operator float() const noexcept {
    const std::uint32_t sign = (bits & 0x8000U) << 16U;
    const std::uint32_t magnitude = bits & 0x7FFFU;
    if (magnitude > infinity) return std::bit_cast<float>(0x7FC0'0000U);
    if (magnitude == infinity) return std::bit_cast<float>(sign | 0x7F80'0000U);
    const std::uint32_t widened = magnitude < 0x400U
                                      ? std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F)
                                      : (magnitude << 13U) + ((127U - 15U) << 23U);
    return std::bit_cast<float>(sign | widened);
  }

 private:
  static constexpr std::uint16_t infinity = 0x7C00;

  static constexpr std::uint16_t encode(double value) noexcept {
    const auto wide = std::bit_cast<std::uint64_t>(value);
    const auto sign = static_cast<std::uint16_t>((wide >> 48U) & 0x8000U);
    const std::uint64_t magnitude = wide & 0x7FFF'FFFF'FFFF'FFFFU;
    if (magnitude > 0x7FF0'0000'0000'0000U) return 0x7E00;
    const auto size = std::bit_cast<double>(magnitude);
    if (size >= 65520.0) return sign | infinity;
    // Doubles near 2^28 are 2^-24 apart, as subnormal halves are, so the addition does the rounding.
    if (size < 0x1p-14) return sign | static_cast<std::uint16_t>(std::bit_cast<std::uint64_t>(size + 0x1p28));
    const std::uint64_t rebiased = magnitude - (std::uint64_t{1023 - 15} << 52U);
    const std::uint64_t to_even = (std::uint64_t{1} << 41U) - 1 + ((rebiased >> 42U) & 1U);
    return sign | static_cast<std::uint16_t>((rebiased + to_even) >> 42U);
  }
};

}  // namespace tenon
