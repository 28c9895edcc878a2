#pragma once

#include <tenon/pack/host_type.hpp>

// This header leaves out <memory> and <string>, which would more than double its cost to include.

namespace tenon {

struct BlockLayout;
struct Diagnostic;

namespace detail {

enum class Packed : std::uint8_t { value, list };

/// The part of a `Packer` that is compiled once.
class PackerPlans {
 public:
  PackerPlans(const HostType& value, const HostType& list, const BlockLayout& block);
  PackerPlans(const PackerPlans& other);
  PackerPlans& operator=(const PackerPlans& other);
  ~PackerPlans();

  /// Null unless a value can be written with no check and no call. Copies share it.
  [[nodiscard]] const Scatter* inline_scatter() const noexcept;
  [[nodiscard]] std::size_t size_for(Packed what, const void* value) const;
  std::size_t write(Packed what, std::span<std::byte> out, const void* value) const;
  void read(std::span<const std::byte> in, void* value) const;

 private:
  struct State;
  State* state_ = nullptr;  ///< Owned.
};

[[nodiscard]] std::vector<Diagnostic> check_fit(const HostType& host, const BlockLayout& block);
[[nodiscard]] std::vector<Diagnostic> check_offsets(const HostType& host, const BlockLayout& block);

}  // namespace detail

/// Writes a C++ type into a shader's block or array. Members are matched by name, once, in any order.
/// Immutable, and safe to share between threads.
template <class T>
class Packer {
 public:
  /// Throws an error that names each missing and mistyped member. Fields that the shader lacks are left out.
  /// Where the block is a bare array, or holds nothing but an array, `T` may be its element.
  explicit Packer(const BlockLayout& block)
      : plans_(detail::host_type<T>(), detail::host_type<std::span<const T>>(), block) {
    if (const detail::Scatter* whole = plans_.inline_scatter()) {
      inline_size_ = whole->size;
      gaps_ = whole->gaps;
      for (std::size_t i = 0; i != destinations_.size(); ++i) destinations_[i] = whole->destinations[i];
    }
  }

  // No move, so that no Packer is ever empty.
  Packer(const Packer&) = default;
  Packer& operator=(const Packer&) = default;
  ~Packer() = default;

  /// The bytes that `write` fills: for a runtime array, exactly its elements.
  [[nodiscard]] std::size_t size_for(const T& value) const noexcept {
    return plans_.size_for(detail::Packed::value, &value);
  }
  [[nodiscard]] std::size_t size_for(std::span<const T> elements) const {
    return plans_.size_for(detail::Packed::list, &elements);
  }

  /// Returns the number of bytes written. Never reads the span, and writes nothing if it throws.
  TENON_INLINE std::size_t write(std::span<std::byte> bytes, const T& value) const {
    if constexpr (detail::part_count<T> > 0) {
      if (bytes.size() >= inline_size_) {
        detail::scatter<false, true>(bytes.data(), value, destinations_.data(), gaps_);
        return inline_size_;
      }
    }
    return plans_.write(detail::Packed::value, bytes, &value);
  }

  /// For a packer of an array's elements.
  std::size_t write(std::span<std::byte> bytes, std::span<const T> elements) const {
    return plans_.write(detail::Packed::list, bytes, &elements);
  }

  [[nodiscard]] T read(std::span<const std::byte> bytes) const {
    T value{};
    plans_.read(bytes, &value);
    return value;
  }

 private:
  detail::PackerPlans plans_;
  std::size_t inline_size_ = SIZE_MAX;  ///< Of a value, if writing it needs no call.
  std::span<const std::uint32_t> gaps_;
  std::array<detail::Destination, detail::part_count<T>> destinations_{};
};

/// An error for each reason why a `Packer<T>` could not be made, and a note for each field that the shader lacks.
template <class T>
[[nodiscard]] std::vector<Diagnostic> check_fit(const BlockLayout& block) {
  return detail::check_fit(detail::host_type<T>(), block);
}

/// For a struct padded by hand: every reason why a plain copy of it would not be the block's bytes.
template <class T>
[[nodiscard]] std::vector<Diagnostic> check_offsets(const BlockLayout& block) {
  return detail::check_offsets(detail::host_type<T>(), block);
}

}  // namespace tenon
