#pragma once

#include <tenon/pack/scatter.hpp>
#include <tenon/pack/structs.hpp>

namespace tenon {

/// Values for the front of a longer array, whose other elements become zeros.
template <class T>
struct ZeroFilled : std::span<const T> {};

/// `block.set("lights", zero_filled(three_lights))`. It borrows the values.
template <Contiguous Range>
[[nodiscard]] ZeroFilled<std::remove_cv_t<ElementOf<const Range>>> zero_filled(const Range& values) noexcept {
  return {{values.data(), values.size()}};
}

namespace detail {

struct HostType;

struct HostMember {
  std::string_view name;
  std::size_t offset = 0;
  const HostType* type = nullptr;
  bool zero_filled = false;
};

/// A C++ type as data, so that matching it to a shader is compiled once and not for every type.
struct HostType {
  enum class Kind : std::uint8_t { numeric, array, range, structure };

  Kind kind = Kind::numeric;
  std::size_t size = 0;
  Shape shape{};
  Scalar stored = Scalar::f32;
  const HostType* element = nullptr;
  std::size_t count = 0;
  bool zero_filled = false;
  /// Of a range: its first element, and how many there are.
  std::pair<const std::byte*, std::size_t> (*elements)(const void* range) = nullptr;
  void (*resize)(void* range, std::size_t count) = nullptr;
  std::string_view name{};
  std::span<const HostMember> members{};
  const std::array<Movers, 2>* movers = nullptr;  ///< Its `movers_of`, unless it holds a vector or a span.
};

template <class T>
const HostType& host_type();

template <class T>
HostType describe() {
  HostType type{.size = sizeof(T)};
  if constexpr (part_count<T> > 0) type.movers = movers_of<T>.data();
  if constexpr (Numeric<T>) {
    type.shape = shape_of<T>;
    type.stored = stored_scalar<T>;
  } else if constexpr (FixedArray<T>) {
    type.kind = HostType::Kind::array;
    type.element = &host_type<typename ArrayTraits<T>::Element>();
    type.count = ArrayTraits<T>::count;
  } else if constexpr (OpenArray<T>) {
    type.kind = HostType::Kind::range;
    type.element = &host_type<OpenElement<T>>();
    type.zero_filled = std::is_same_v<T, ZeroFilled<OpenElement<T>>>;
    type.elements = [](const void* range) {
      const T& values = *static_cast<const T*>(range);
      return std::pair{reinterpret_cast<const std::byte*>(values.data()), static_cast<std::size_t>(values.size())};
    };
    if constexpr (requires(T& range) { range.resize(0); } && std::is_default_constructible_v<OpenElement<T>>) {
      type.resize = [](void* range, std::size_t count) { static_cast<T*>(range)->resize(count); };
    }
  } else if constexpr (Described<T>) {
    static std::array<HostMember, fields_of<T>.size> members;
    fields_of<T>.each([]<class Field>(Field, std::size_t i) {
      members[i] = {fields_of<T>.names[i], host_offset<T, Field>(), &host_type<typename Field::Type>(),
                    Field::zero_filled};
    });
    type.kind = HostType::Kind::structure;
    type.name = fields_of<T>.type_name;
    type.members = members;
  } else {
    static_assert(can_lay_out<std430, T>());
  }
  return type;
}

template <class T>
const HostType& host_type() {
  static const HostType type = describe<T>();
  return type;
}

}  // namespace detail
}  // namespace tenon
