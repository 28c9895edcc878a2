#pragma once

#include <tenon/shader/shader.hpp>

namespace tenon::probe {

/// The storage block of floats that a probe fills, one for each of its readings.
inline constexpr const char* results = "tenon_probe_results";

/// Something to read: a path that ends at a scalar, or at a runtime array, whose length is then read.
struct Reading {
  std::string path;
  bool is_length = false;
  bool is_atomic = false;
};

/// A compute shader with the declarations of `shader`, and with `block` as reflected there.
/// With no readings it shows whether the driver takes those declarations at all.
[[nodiscard]] Shader make(const Shader& shader, const Binding& block, std::span<const Reading> readings,
                          std::string_view glsl_version);

}  // namespace tenon::probe
