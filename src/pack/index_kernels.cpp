#include <algorithm>

#include "base/scalar_io.hpp"
#include "pack/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pack/index_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::detail::HWY_NAMESPACE {
namespace {

/// Has no branches, so that the compiler vectorises it for the instruction set at hand. `To` is void to scan only.
template <class To, class From, bool Restarts>
IndexRange convert([[maybe_unused]] std::byte* HWY_RESTRICT out, const std::byte* HWY_RESTRICT in, std::size_t count) {
  From least = restart_index<From>;
  From most = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const From index = load<From>(in + (i * sizeof(From)));
    least = std::min(least, index);
    // Adding one wraps a restart value round to 0, out of the way of the maximum.
    most = std::max(most, static_cast<From>(index + (Restarts ? 1 : 0)));
    if constexpr (!std::is_void_v<To>) {
      const bool widens_restart = Restarts && sizeof(To) > sizeof(From) && index == restart_index<From>;
      store(out + (i * sizeof(To)), widens_restart ? restart_index<To> : static_cast<To>(index));
    }
  }
  const std::uint64_t end = std::uint64_t{most} + (Restarts ? 0 : 1);
  return count == 0 || end == 0 ? IndexRange{} : IndexRange{least, end};
}

template <class From, bool Restarts>
IndexRange convert_to(std::byte* out, IndexFormat format, IndexView indices) {
  const auto* in = static_cast<const std::byte*>(indices.data);
  if (out == nullptr) return convert<void, From, Restarts>(out, in, indices.count);
  if (format == IndexFormat::uint16) return convert<std::uint16_t, From, Restarts>(out, in, indices.count);
  return convert<std::uint32_t, From, Restarts>(out, in, indices.count);
}

template <bool Restarts>
IndexRange convert_from(std::byte* out, IndexFormat format, IndexView indices) {
  if (indices.width == 1) return convert_to<std::uint8_t, Restarts>(out, format, indices);
  if (indices.width == 2) return convert_to<std::uint16_t, Restarts>(out, format, indices);
  return convert_to<std::uint32_t, Restarts>(out, format, indices);
}

IndexRange convert_any(std::byte* out, IndexFormat format, IndexView indices, bool restarts) {
  return restarts ? convert_from<true>(out, format, indices) : convert_from<false>(out, format, indices);
}

}  // namespace
}  // namespace tenon::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::detail {

HWY_EXPORT(convert_any);

IndexRange convert_indices(std::byte* out, IndexFormat format, IndexView indices, bool restarts) {
  // Loads that straddle cache lines are slow, so what comes before the first whole line goes on its own.
  const std::size_t head = std::min(indices.count, elements_before(cache_line, indices.data, indices.width));
  const IndexView rest{static_cast<const std::byte*>(indices.data) + (head * indices.width), indices.count - head,
                       indices.width};
  const auto convert = HWY_DYNAMIC_DISPATCH(convert_any);
  const IndexRange a = convert(out, format, {indices.data, head, indices.width}, restarts);
  const IndexRange b = convert(out == nullptr ? out : out + (head * byte_size(format)), format, rest, restarts);
  if (a.end == 0 || b.end == 0) return a.end == 0 ? b : a;
  return {std::min(a.first, b.first), std::max(a.end, b.end)};
}

}  // namespace tenon::detail
#endif
