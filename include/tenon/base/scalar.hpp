#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <tenon/base/half.hpp>

namespace tenon {

static_assert(std::endian::native == std::endian::little, "tenon: GPUs are little-endian, and so must the host be");

enum class Scalar : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

[[nodiscard]] constexpr bool is_float(Scalar kind) noexcept { return kind >= Scalar::f16; }
[[nodiscard]] constexpr bool is_integer(Scalar kind) noexcept { return kind != Scalar::boolean && !is_float(kind); }
[[nodiscard]] constexpr bool is_signed(Scalar kind) noexcept {
  return kind == Scalar::i8 || kind == Scalar::i16 || kind == Scalar::i32 || kind == Scalar::i64;
}

/// Bytes in a GPU buffer, where a bool takes four.
[[nodiscard]] constexpr std::uint32_t byte_size(Scalar kind) noexcept {
  using enum Scalar;
  if (kind == i8 || kind == u8) return 1;
  if (kind == i16 || kind == u16 || kind == f16) return 2;
  return kind == i64 || kind == u64 || kind == f64 ? 8 : 4;
}

/// WGSL's spelling.
[[nodiscard]] constexpr std::string_view to_string(Scalar kind) noexcept {
  constexpr const char* names[] = {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"};
  return names[static_cast<int>(kind)];
}

template <class T>
concept HostScalar = (std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_enum_v<T> || std::is_same_v<T, half>;

template <HostScalar T>
[[nodiscard]] consteval Scalar scalar_of() {
  using enum Scalar;
  if constexpr (std::is_enum_v<T>) {
    return scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return boolean;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr Scalar kinds[][2] = {{u8, i8}, {u16, i16}, {u32, i32}, {u64, i64}};
    return kinds[std::countr_zero(sizeof(T))][std::is_signed_v<T> ? 1 : 0];
  } else {
    constexpr Scalar kinds[] = {f16, f32, f64};
    return kinds[std::countr_zero(sizeof(T)) - 1];
  }
}

}  // namespace tenon
