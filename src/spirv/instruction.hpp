#pragma once

#include <cstdint>
#include <span>
#include <spirv_cross/spirv.hpp>
#include <string_view>
#include <vector>

#include "base/report.hpp"

namespace tenon::spirv {

using Word = std::uint32_t;
using Words = std::vector<Word>;

inline constexpr std::size_t header_words = 5;

/// Asking for an operand that is not there refuses the module.
struct Instruction {
  spv::Op op;
  std::span<const Word> operands;

  [[nodiscard]] std::span<const Word> from(std::size_t index) const {
    if (index > operands.size())
      fail(Id::spirv_invalid, "an instruction with opcode {} has too few operands", static_cast<Word>(op));
    return operands.subspan(index);
  }
  [[nodiscard]] std::span<const Word> range(std::size_t first, std::size_t end) const {
    return operands.subspan(first, operands.size() - from(end).size() - first);
  }
  Word operator[](std::size_t index) const { return range(index, index + 1)[0]; }

  [[nodiscard]] std::string_view text(std::size_t index) const {
    const std::string_view bytes{reinterpret_cast<const char*>(from(index).data()), from(index).size_bytes()};
    if (!bytes.contains('\0')) fail(Id::spirv_invalid, "a string has no end");
    return bytes.substr(0, bytes.find('\0'));
  }
};

[[nodiscard]] constexpr bool is_between(spv::Op op, spv::Op first, spv::Op last) { return op >= first && op <= last; }

/// Refuses a module that is wrongly framed.
template <class Visit>
void each_instruction(std::span<const Word> module, const Visit& visit) {
  for (std::size_t at = header_words; at < module.size();) {
    const std::size_t length = module[at] >> 16U;
    if (length == 0) fail(Id::spirv_invalid, "the instruction at word {} has a length of 0", at);
    if (length > module.size() - at)
      fail(Id::spirv_invalid, "the module is cut short inside the instruction at word {}", at);
    visit(Instruction{static_cast<spv::Op>(module[at] & spv::OpCodeMask), module.subspan(at + 1, length - 1)});
    at += length;
  }
}

}  // namespace tenon::spirv
