#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string_view>

#include <tenon/base/diagnostic.hpp>

namespace tenon::test {

/// The folder of sample shaders, layouts and scenes.
inline std::filesystem::path cases() { return TENON_CASES; }

/// Holds if a diagnostic has the ID, and the text of them all holds each of the words.
inline testing::AssertionResult reports(const Diagnostics& found, Id id,
                                        std::initializer_list<std::string_view> words = {}) {
  const std::string text = to_string(found);
  if (!std::ranges::contains(found, id, &Diagnostic::id))
    return testing::AssertionFailure() << "no " << to_string(id) << " in:\n" << text;
  for (const std::string_view word : words) {
    if (!text.contains(word)) return testing::AssertionFailure() << "no '" << word << "' in:\n" << text;
  }
  return testing::AssertionSuccess();
}

template <class Call>
Diagnostics thrown_by(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.diagnostics();
  }
  return {};
}

}  // namespace tenon::test

/// `EXPECT_REFUSED(call, Id::name_unknown, "word", ...)`. A call that holds a bare comma goes in parentheses.
#define EXPECT_REFUSED(call, id, ...) \
  EXPECT_TRUE(::tenon::test::reports(::tenon::test::thrown_by([&] { static_cast<void>(call); }), id, {__VA_ARGS__}))
