#pragma once

#include <cstddef>
#include <cstdint>

namespace tenon {

/// For an offset or a count that a limit has bounded. It narrows only where addresses have 32 bits, as in a browser.
[[nodiscard]] constexpr std::size_t to_size(std::uint64_t bounded) noexcept {
  return static_cast<std::size_t>(bounded);
}

}  // namespace tenon
