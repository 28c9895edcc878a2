#pragma once

#include <filesystem>
#include <string>

#include <tenon/shader/shader.hpp>

namespace tenon::cli {

/// One block of one shader, as the command line names it.
struct BlockChoice {
  std::filesystem::path shader{};
  GlslOptions glsl{};
  std::string name{};  ///< May be empty if the shader has one block.
};

/// Refuses an `output` that is one of the shader's files.
[[nodiscard]] BlockLayout load_block(const BlockChoice& choice, const std::filesystem::path& output);

}  // namespace tenon::cli
