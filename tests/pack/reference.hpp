#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include <tenon/vertex/format.hpp>

namespace tenon::test {

/// A vertex format, worked out from its WebGPU name and the specification's formulas. Shares no code with tenon.
class Reference {
 public:
  explicit Reference(VertexFormat format) : Reference(to_string(format)) {}

  bool is_float, is_normalized, is_signed, is_packed, is_bgra;
  int components;

  [[nodiscard]] int bits(int component) const { return is_packed && component == 3 ? 2 : width_; }
  [[nodiscard]] std::size_t size() const { return is_packed ? 4 : components * width_ / 8; }
  [[nodiscard]] double largest(int component) const { return std::ldexp(1, bits(component) - (is_signed ? 1 : 0)) - 1; }

  void encode(std::byte* vertex, int component, double value) const {
    if (width_ == 64) return static_cast<void>(std::memcpy(vertex + (8 * component), &value, 8));
    const std::uint64_t mask = (std::uint64_t{1} << bits(component)) - 1;
    const int start = first_bit(component);
    std::uint64_t word = word_at(vertex, start);
    word = (word & ~(mask << (start % 8))) | ((code_of(value, component) & mask) << (start % 8));
    std::memcpy(vertex + (start / 8), &word, bytes_from(start));
  }

  [[nodiscard]] double decode(const std::byte* vertex, int component) const {
    if (double value = 0; width_ == 64) {
      std::memcpy(&value, vertex + (8 * component), 8);
      return value;
    }
    const int start = first_bit(component);
    const std::uint64_t code = (word_at(vertex, start) >> (start % 8)) & ((std::uint64_t{1} << bits(component)) - 1);
    if (is_float) return width_ == 16 ? from_half(code) : std::bit_cast<float>(static_cast<std::uint32_t>(code));
    auto whole = static_cast<double>(code);
    if (whole > largest(component)) whole -= std::ldexp(1, bits(component));
    return is_normalized ? static_cast<float>(std::max(whole / largest(component), -1.0)) : whole;
  }

  [[nodiscard]] static double from_half(std::uint64_t code) {
    const auto exponent = static_cast<int>((code >> 10U) & 31U);
    const auto fraction = static_cast<double>(code & 1023U);
    if (exponent == 31 && fraction != 0) return NAN;
    const double size =
        exponent == 31 ? INFINITY : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    return (code & 0x8000U) != 0 ? -size : size;
  }

 private:
  explicit Reference(std::string_view name)
      : is_float(name[0] == 'f'),
        is_normalized(name[1] == 'n'),
        is_signed(name[0] == 's'),
        is_packed(name.ends_with("10-2")),
        is_bgra(name.ends_with("bgra")),
        components(is_packed ? 4 : 1),
        width_(std::stoi(std::string{name.substr(name.find_first_of("0123456789"))})) {
    if (const std::size_t x = name.find('x'); x != std::string_view::npos) components = name[x + 1] - '0';
  }

  [[nodiscard]] int first_bit(int component) const {
    return width_ * (is_bgra && component % 2 == 0 ? 2 - component : component);
  }
  [[nodiscard]] std::size_t bytes_from(int bit) const { return std::min<std::size_t>(4, size() - (bit / 8)); }
  [[nodiscard]] std::uint64_t word_at(const std::byte* vertex, int bit) const {
    std::uint64_t word = 0;
    std::memcpy(&word, vertex + (bit / 8), bytes_from(bit));
    return word;
  }

  [[nodiscard]] static std::uint64_t to_half(double value) {
    if (std::isnan(value)) return 0x7E00;
    const double size = std::min(std::abs(value), 65536.0);
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    const auto steps = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    return (std::signbit(value) ? 0x8000 : 0) + (static_cast<std::uint64_t>(exponent + 14) * 1024) + steps;
  }

  [[nodiscard]] std::uint64_t code_of(double value, int component) const {
    if (is_float) return width_ == 16 ? to_half(value) : std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (!is_normalized) return static_cast<std::int64_t>(value);
    if (std::isnan(value)) return 0;
    const double clamped = std::clamp(value, is_signed ? -1.0 : 0.0, 1.0);
    const double product = clamped * largest(component);
    // A product that only rounded to a tie belongs to the side of what was lost.
    const double lost = std::fma(clamped, largest(component), -product);
    const bool false_tie = product - std::floor(product) == 0.5 && lost != 0;
    return static_cast<std::int64_t>(false_tie ? product + std::copysign(0.5, lost) : std::nearbyint(product));
  }

  int width_;
};

}  // namespace tenon::test
