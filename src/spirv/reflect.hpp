#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>

#include <tenon/shader/shader_layout.hpp>

namespace tenon::spirv {

/// Struct and member names. SPIR-V stores a bool in a block as an integer, so only the source knows these.
using BoolMembers = std::set<std::pair<std::string, std::string>>;

/// The words are in the host's byte order. Results and errors point at `file`.
[[nodiscard]] ShaderLayout reflect(std::span<const std::uint32_t> module, const SourceSpan& file,
                                   const BoolMembers& bools = {});

}  // namespace tenon::spirv
