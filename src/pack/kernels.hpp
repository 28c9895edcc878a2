#pragma once

#include <array>
#include <cstddef>

#include <tenon/pack/indices.hpp>
#include <tenon/vertex/format.hpp>

// The vectorised loops, compiled for each instruction set and chosen at run time. All work on dense runs of numbers.

namespace tenon::detail {

inline constexpr std::size_t encoding_count = static_cast<std::size_t>(Encoding::float64) + 1;

/// Converts `count` numbers. For a packed encoding that is four to a word.
using Convert = void (*)(std::byte* out, const std::byte* in, std::size_t count);
/// True if every number is whole and in range.
using Fits = bool (*)(const std::byte* in, std::size_t count, double least, double most);

struct VertexKernels {
  /// By source, then destination. Null where the way leads through floats.
  std::array<std::array<Convert, encoding_count>, encoding_count> convert{};
  /// Doubles to the floats that then encode as the doubles would have, without rounding twice.
  std::array<Convert, encoding_count> narrow{};
  std::array<Fits, encoding_count> fits{};
  Convert swap_red_and_blue = nullptr;
  /// A copy that goes around the cache. `count` is in bytes.
  Convert stream = nullptr;
};

[[nodiscard]] const VertexKernels& vertex_kernels();

/// `out` may be null, to scan only.
[[nodiscard]] IndexRange convert_indices(std::byte* out, IndexFormat format, IndexView indices, bool restarts);

/// Outputs from this size on are written around the cache: they would only push everything else out of it.
inline constexpr std::size_t streaming_bytes = 16U << 20U;

}  // namespace tenon::detail
