#pragma once

#include <bit>
#include <vector>

#include <tenon/pack/static_transfer.hpp>

// Moves values between C++ objects and a shader's layout in one pass. What is moved is known at compile time, so each
// move has a fixed size. Only where it goes is read from a table. Nothing here checks a size.

namespace tenon::detail {

/// Where one part of a C++ type goes. A type has one for itself, followed by those of its element or its fields.
struct Destination {
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  std::uint32_t offset = 0;  ///< In the enclosing struct.
  std::uint32_t step = 0;    ///< To the next element, or to the next of a matrix's vectors as C++ stores them.
  std::uint16_t inner = 0;   ///< For a matrix that the shader stores the other way: from component to component.
  bool changes_sign = false;
};

struct Scatter {
  std::vector<Destination> destinations;
  std::vector<std::uint32_t> gaps;  ///< Where 16 bytes are made zeros first.
  std::size_t size = 0;             ///< Of all that one value fills.
  bool to_words = false;            ///< Doubles and small integers are stored in 32 bits.
  /// The shader has every field, its matrices lie as those of C++ do, and each vector of three components has room for
  /// four. The loop then has no test in it, and stores a vector of three in one move.
  bool is_regular = false;
};

// NOLINTBEGIN(bugprone-branch-clone): the linter takes the branches that are left out for equal ones.
/// 0 for a type whose size is not fixed.
template <class T>
inline constexpr std::size_t part_count = [] {
  if constexpr (FixedArray<T>) {
    constexpr std::size_t inner = part_count<typename ArrayTraits<T>::Element>;
    return inner == 0 || ArrayTraits<T>::count == 0 ? 0 : 1 + inner;
  } else if constexpr (Described<T>) {
    std::size_t count = 1;
    fields_of<T>.each([&]<class Field>(Field, auto) {
      constexpr std::size_t inner = part_count<typename Field::Type>;
      count = count == 0 || inner == 0 ? 0 : count + inner;
    });
    return count;
  } else {
    return Numeric<T> ? 1 : 0;
  }
}();

/// A bool is a word either way.
constexpr Scalar stored_kind(Scalar kind, bool to_words) noexcept {
  if (kind == Scalar::boolean) return Scalar::u32;
  if (to_words && kind == Scalar::f64) return Scalar::f32;
  if (!to_words || !is_integer(kind) || byte_size(kind) >= 4) return kind;
  return is_signed(kind) ? Scalar::i32 : Scalar::u32;
}

/// False if `to_words` makes no difference to the type.
template <class T>
inline constexpr bool has_other_widths = [] {
  if constexpr (FixedArray<T>) {
    return has_other_widths<typename ArrayTraits<T>::Element>;
  } else if constexpr (Described<T>) {
    bool has = false;
    fields_of<T>.each([&]<class Field>(Field, auto) { has |= has_other_widths<typename Field::Type>; });
    return has;
  } else {
    return stored_kind(shape_of<T>.component, true) != stored_kind(shape_of<T>.component, false);
  }
}();

// NOLINTEND(bugprone-branch-clone)

/// Calls `visit(number, its destination, its GPU bytes)` for each scalar, vector and matrix that the shader has.
template <bool HasAll, class Value, class Bytes, class Visit>
TENON_INLINE void each_number(Value& value, const Destination* to, Bytes bytes, const Visit& visit) noexcept {
  using T = std::remove_const_t<Value>;
  if constexpr (Numeric<T>) {
    visit(value, *to, bytes);
  } else if constexpr (FixedArray<T>) {
    for (std::size_t i = 0; i < ArrayTraits<T>::count; ++i)
      each_number<HasAll>(value[i], to + 1, bytes + (i * to->step), visit);
  } else {
    ++to;
    fields_of<T>.each([&]<class Field>(Field, auto) {
      if (HasAll || to->offset != Destination::nowhere)
        each_number<HasAll>(Field::in(value), to, bytes + to->offset, visit);
      to += part_count<typename Field::Type>;
    });
  }
}

template <bool ToWords, Numeric T>
struct NumberMoves {
  using Component = typename MathTraits<T>::Component;
  static constexpr Shape shape = shape_of<T>.as_stored();
  static constexpr Scalar kind = stored_kind(shape.component, ToWords);
  using Word = std::conditional_t<kind == Scalar::f32, float,
                                  std::conditional_t<kind == Scalar::i32, std::int32_t, std::uint32_t>>;
  using OnGpu = std::conditional_t<kind == shape.component, Component, Word>;
  static constexpr bool is_plain = kind == shape.component && shape.row_step == sizeof(Component);

  TENON_INLINE static Component component(const T& value, std::size_t line, std::size_t i) noexcept {
    Component given;
    std::memcpy(&given, reinterpret_cast<const std::byte*>(&value) + (line * shape.column_step) + (i * shape.row_step),
                sizeof(given));
    return given;
  }

  /// `Count` components of each vector, of which any past its own are zeros.
  template <std::size_t Count>
  TENON_INLINE static void store_lines(const T& value, std::size_t step, std::byte* out) noexcept {
    for (std::size_t line = 0; line < shape.columns; ++line, out += step) {
      if constexpr (is_plain && Count == shape.rows) {
        std::memcpy(out, reinterpret_cast<const std::byte*>(&value) + (line * shape.column_step),
                    Count * sizeof(OnGpu));
      } else if constexpr (is_plain && sizeof(OnGpu) == 4) {
        // Two moves, where compilers would make three or four.
        const std::byte* const in = reinterpret_cast<const std::byte*>(&value) + (line * shape.column_step);
        std::uint64_t last = 0;
        std::memcpy(&last, in + 8, 4);
        std::memcpy(out, in, 8);
        std::memcpy(out + 8, &last, 8);
      } else {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
          const std::array<OnGpu, Count> stored{
              (I < shape.rows ? static_cast<OnGpu>(component(value, line, I % shape.rows)) : OnGpu{})...};
          (std::memcpy(out + (I * sizeof(OnGpu)), &stored[I], sizeof(OnGpu)), ...);
        }(std::make_index_sequence<Count>{});
      }
    }
  }

  TENON_INLINE static void store_regular(const T& value, const Destination& to, std::byte* out) noexcept {
    store_lines<shape.rows == 3 ? 4 : shape.rows>(value, shape.rows > 2 ? 4 * sizeof(OnGpu) : to.step, out);
  }

  TENON_INLINE static void store(const T& value, const Destination& to, std::byte* out) noexcept {
    if (shape.columns == 1 || to.inner == 0) return store_lines<shape.rows>(value, to.step, out);
    for (std::size_t line = 0, step = to.step, inner = to.inner; line < shape.columns; ++line) {
      for (std::size_t i = 0; i < shape.rows; ++i) {
        const auto stored = static_cast<OnGpu>(component(value, line, i));
        std::memcpy(out + (line * step) + (i * inner), &stored, sizeof(stored));
      }
    }
  }

  template <bool IsRegular>
  TENON_INLINE static void load(T& value, const Destination& from, const std::byte* in) noexcept {
    auto* const out = reinterpret_cast<std::byte*>(&value);
    const std::size_t step = IsRegular && shape.rows > 2 ? 4 * sizeof(OnGpu) : from.step;
    const std::size_t inner = !IsRegular && shape.columns > 1 ? from.inner : 0;
    for (std::size_t line = 0; line < shape.columns; ++line) {
      if (is_plain && inner == 0) {
        std::memcpy(out + (line * shape.column_step), in + (line * step), shape.rows * sizeof(Component));
        continue;
      }
      for (std::size_t i = 0; i < shape.rows; ++i) {
        OnGpu stored;
        std::memcpy(&stored, in + (line * step) + (i * (inner == 0 ? sizeof(stored) : inner)), sizeof(stored));
        const auto given = static_cast<Component>(stored);
        std::memcpy(out + (line * shape.column_step) + (i * shape.row_step), &given, sizeof(given));
      }
    }
  }

  /// Its top bit is set if a component may not fit.
  TENON_INLINE static std::uint64_t doubt([[maybe_unused]] const T& value,
                                          [[maybe_unused]] const Destination& to) noexcept {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < std::size_t{shape.columns} * shape.rows; ++i) {
      if constexpr (shape.component == Scalar::f64 && kind == Scalar::f32) {
        // The sum carries into the top bit from a size of 2^127 on.
        bits |= (std::bit_cast<std::uint64_t>(component(value, i / shape.rows, i % shape.rows)) & INT64_MAX) +
                (std::uint64_t{0x382} << 52U);
      } else if constexpr (is_integer(kind) && shape.component != Scalar::boolean) {
        bits |= static_cast<std::uint64_t>(static_cast<OnGpu>(component(value, i / shape.rows, i % shape.rows)))
                << (64 - (8 * sizeof(OnGpu)));
      }
    }
    return is_float(kind) || to.changes_sign ? bits : 0;
  }
};

template <bool ToWords, bool IsRegular, class T>
TENON_FLATTEN inline void scatter(std::byte* out, const T& value, const Destination* to,
                                  std::span<const std::uint32_t> gaps) noexcept {
  for (const std::uint32_t gap : gaps) std::memset(out + gap, 0, 16);
  if constexpr (IsRegular) {
    // Vectors of three come first, since their fourth component may be another member's place.
    each_number<true>(value, to, out,
                      []<class Number>(const Number& number, const Destination& place, std::byte* bytes) {
                        if constexpr (NumberMoves<ToWords, Number>::shape.rows == 3)
                          NumberMoves<ToWords, Number>::store_regular(number, place, bytes);
                      });
    each_number<true>(value, to, out,
                      []<class Number>(const Number& number, const Destination& place, std::byte* bytes) {
                        if constexpr (NumberMoves<ToWords, Number>::shape.rows != 3)
                          NumberMoves<ToWords, Number>::store_regular(number, place, bytes);
                      });
  } else {
    each_number<false>(value, to, out,
                       []<class Number>(const Number& number, const Destination& place, std::byte* bytes) {
                         NumberMoves<ToWords, Number>::store(number, place, bytes);
                       });
  }
}

/// The compiled loops of one C++ type. Each takes `count` values, and a `Scatter::size` of bytes for each.
struct Movers {
  void (*write)(const Scatter& by, std::byte* out, const void* values, std::size_t count) = nullptr;
  /// Only where nothing read back can be out of range.
  void (*read)(const Scatter& by, const std::byte* in, void* values, std::size_t count) = nullptr;
  /// A quick look, which may also doubt a value that fits.
  bool (*surely_fit)(const Scatter& by, const void* values, std::size_t count) = nullptr;
};

template <bool ToWords, bool IsRegular, class T>
struct MoversOf {
  /// No store can change a copy, so the loop keeps it in registers.
  static std::array<Destination, part_count<T>> table_of(const Scatter& by) noexcept {
    std::array<Destination, part_count<T>> table;
    std::memcpy(table.data(), by.destinations.data(), sizeof(table));
    return table;
  }

  TENON_FLATTEN static void write(const Scatter& by, std::byte* out, const void* values, std::size_t count) {
    const auto table = table_of(by);
    const std::span gaps{by.gaps};
    for (const std::size_t size = by.size; const T& value : std::span{static_cast<const T*>(values), count})
      scatter<ToWords, IsRegular>(std::exchange(out, out + size), value, table.data(), gaps);
  }

  TENON_FLATTEN static void read(const Scatter& by, const std::byte* in, void* values, std::size_t count) {
    const auto table = table_of(by);
    for (const std::size_t size = by.size; T& value : std::span{static_cast<T*>(values), count}) {
      each_number<IsRegular>(value, table.data(), std::exchange(in, in + size),
                             []<class Number>(Number& number, const Destination& place, const std::byte* bytes) {
                               using Plain = std::remove_const_t<Number>;
                               NumberMoves<ToWords, Plain>::template load<IsRegular>(const_cast<Plain&>(number), place,
                                                                                     bytes);
                             });
    }
  }

  TENON_FLATTEN static bool surely_fit(const Scatter& by, const void* values, std::size_t count) {
    const auto table = table_of(by);
    std::uint64_t doubt = 0;
    for (const T& value : std::span{static_cast<const T*>(values), count}) {
      each_number<IsRegular>(value, table.data(), std::size_t{0},
                             [&]<class Number>(const Number& number, const Destination& to, std::size_t) {
                               doubt |= NumberMoves<ToWords, Number>::doubt(number, to);
                             });
    }
    return doubt >> 63U == 0;
  }

  static constexpr Movers all{write, read, surely_fit};
};

/// By `to_words`, and then by `is_regular`.
template <class T>
inline constexpr std::array<std::array<Movers, 2>, 2> movers_of{
    {{MoversOf<false, false, T>::all, MoversOf<false, true, T>::all},
     {MoversOf<has_other_widths<T>, false, T>::all, MoversOf<has_other_widths<T>, true, T>::all}}};

}  // namespace tenon::detail
