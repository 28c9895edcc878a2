#pragma once

#include <cstdint>
#include <span>
#include <spirv_cross/spirv.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace tenon::spirv {

using Word = std::uint32_t;
using Words = std::vector<Word>;

struct Entry {
  spv::ExecutionModel model;
  Word function;
  std::string name;
  Words interface;
};

struct Global {
  Word id;
  Word type;  ///< Of the value, not of the pointer to it.
  spv::StorageClass storage;
};

struct Function {
  Words callees;
  Words pointers;  ///< Every ID that it uses as a pointer.
  Words sampled;   ///< The sampled images that it reads through their sampler.
};

struct LocalSize {
  bool is_ids;
  Words values;
};

/// What one checked pass over a module finds.
struct Outline {
  /// A module of the types, constants, names and decorations alone, for SPIRV-Cross. That library trusts every ID and
  /// index, and refuses instructions newer than itself, so it gets only what was checked and is needed.
  Words declarations;
  std::vector<Entry> entries;
  std::vector<Global> globals;
  Words specialization_constants;
  std::unordered_map<Word, Words> vector_constants;  ///< The IDs of their components.
  std::unordered_map<Word, LocalSize> local_sizes;
  std::unordered_map<Word, Function> functions;
  /// For each pointer, image or sampler that is not a variable, the IDs that it is made from.
  std::unordered_map<Word, Words> origins;
  Words compared;  ///< The sampled images that are read with a depth comparison.
};

/// Refuses a module that is cut short or wrongly framed. The words are in the host's byte order.
[[nodiscard]] Outline outline_module(std::span<const Word> module);

}  // namespace tenon::spirv
