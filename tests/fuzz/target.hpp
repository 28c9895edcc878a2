#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <tenon/base/diagnostic.hpp>

namespace tenon::fuzz {

/// Each target defines this. It may throw `Error`; anything else that escapes is a find.
void consume(const std::string& input);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

/// False if tenon refuses.
template <class Call>
bool accepts(const Call& call) {
  try {
    call();
    return true;
  } catch (const Error& error) {
    require(has_errors(error.diagnostics()), "a refusal holds an error");
    return false;
  }
}

}  // namespace tenon::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);  // NOLINT(*-identifier-naming)
