#pragma once

#include <cstddef>

namespace tenon::test {

/// The heap allocations that this thread has made so far.
[[nodiscard]] std::size_t allocation_count();

template <class Call>
[[nodiscard]] std::size_t allocations_in(const Call& call) {
  const std::size_t before = allocation_count();
  call();
  return allocation_count() - before;
}

}  // namespace tenon::test
