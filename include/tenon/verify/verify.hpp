#pragma once

#include <vector>

#include <tenon/gpu/device.hpp>

namespace tenon {

enum class Verdict : std::uint8_t {
  agrees,
  differs,
  not_run,  ///< The driver cannot run the block, which says nothing about its layout.
};

struct BlockVerdict {
  std::string block{};
  Verdict verdict = Verdict::not_run;
  std::size_t values = 0;  ///< How many the probe compared.
  std::vector<std::string> reasons{};
};

/// Proves the layout of each block on the device. Every component of every member is given a value of its own, and a
/// compute shader made of the shader's own declarations reads them back by name. Of an array it reads the first two
/// elements and the last.
[[nodiscard]] std::vector<BlockVerdict> verify(const Device& device, const Shader& shader);

}  // namespace tenon
