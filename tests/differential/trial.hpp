#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace tenon::differential {

/// The same numbers from a seed on every platform, which the standard distributions do not give.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t between(std::uint32_t least, std::uint32_t most) {
    return least + static_cast<std::uint32_t>(engine_() % (most - least + 1));
  }
  bool one_in(std::uint32_t cases) { return between(1, cases) == 1; }
  template <class List>
  auto pick(const List& list) {
    return list[between(0, static_cast<std::uint32_t>(list.size() - 1))];
  }

 private:
  std::mt19937 engine_;
};

/// The seeds from $TENON_SEED on, $TENON_COUNT of them. Each makes one case.
struct Seeds {
  explicit Seeds(std::uint32_t quick_count)
      : first(setting("TENON_SEED", 1)), end(first + setting("TENON_COUNT", quick_count)) {}

  static std::uint32_t setting(const char* name, std::uint32_t fallback) {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : fallback;
  }

  std::uint32_t first;
  std::uint32_t end;
};

/// `fault` says what is wrong with a case, or nothing; `simpler(a_case)` lists its neighbours that are one step
/// smaller.
template <class Case, class Fault>
Case shrink(Case failing, const Fault& fault) {
  for (;;) {
    const std::vector<Case> candidates = simpler(failing);
    const auto found = std::ranges::find_if(candidates, [&](const Case& each) { return !fault(each).empty(); });
    if (found == candidates.end()) return failing;
    failing = *found;
  }
}

}  // namespace tenon::differential
