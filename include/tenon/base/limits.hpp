#pragma once

#include <cstdint>

/// What tenon refuses past, whatever the device. docs/limits.md gives the reasons.
namespace tenon::limit {

inline constexpr std::uint64_t source_bytes = 16U << 20U;
inline constexpr std::uint64_t data_file_bytes = 256U << 20U;
inline constexpr std::uint64_t json_bytes = 32U << 20U;
inline constexpr std::uint64_t json_nodes = 3'000'000;  ///< Lists, objects, keys and strings.
inline constexpr std::uint32_t syntax_depth = 256;
inline constexpr std::uint32_t expression_operators = 2048;
inline constexpr std::uint32_t type_depth = 64;
inline constexpr std::uint32_t include_depth = 32;
inline constexpr std::uint64_t macro_tokens = 1'000'000;
inline constexpr std::uint32_t glsl_constants = 4096;    ///< Those after these are not listed.
inline constexpr std::uint32_t embedded_extensions = 5;  ///< That one embedded shader can ask a device about.
inline constexpr std::uint64_t type_bytes = 0xFFFF'FFFF;
inline constexpr std::uint64_t expanded_members = 250'000;
inline constexpr std::uint64_t reachability_steps = 20'000'000;
inline constexpr std::uint32_t vertex_attributes = 256;
inline constexpr std::uint32_t stage_variables = 256;
inline constexpr std::uint32_t bind_groups = 256;
inline constexpr std::uint64_t scene_vertices = 100'000'000;
inline constexpr std::uint32_t picture_side = 8192;

}  // namespace tenon::limit
