#pragma once

#include <tenon/pack/plan.hpp>

namespace tenon::detail {

struct Match {
  std::vector<Step> steps;
  std::vector<std::string> labels;
  Diagnostics faults;
  const HostType* tail = nullptr;  ///< What fills the runtime array, and where it lies in the C++ object.
  std::size_t tail_offset = 0;
};

enum class Matching : std::uint8_t {
  plain,
  native,   ///< Also looks for arrays that a compile-time writer can fill.
  offsets,  ///< Also wants every byte to lie where the shader has it.
};

/// Pairs each part of a shader type with the part of a C++ type that has its name.
[[nodiscard]] Match match(const HostType& host, const BlockLayout& block, Matching mode);

/// The place in `native_rules` of the rules under which the C++ type alone gives the same steps.
[[nodiscard]] std::optional<std::size_t> find_native(const HostType& host, const Type& type, std::uint64_t stride);

}  // namespace tenon::detail
