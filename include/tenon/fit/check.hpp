#pragma once

#include <tenon/base/diagnostic.hpp>
#include <tenon/fit/target.hpp>
#include <tenon/shader/shader.hpp>

namespace tenon {

/// What would break on the target: limits, features that it lacks, and uniform layouts that are not portable.
/// Only what the entry points use counts; with no names given, all of them do.
[[nodiscard]] Diagnostics check_shader(const Shader& shader, const Limits& limits,
                                       std::span<const std::string> entry_points = {});

}  // namespace tenon
