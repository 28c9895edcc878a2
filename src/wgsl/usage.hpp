#pragma once

#include "wgsl/module.hpp"

namespace tenon::wgsl {

/// Works out what an entry point statically uses, through every function that it calls.
class Usage {
 public:
  /// `binding_of` gives each declaration's place among the bindings, or `undeclared`.
  Usage(const Module& shader, std::span<const std::uint32_t> binding_of, std::pmr::memory_resource& memory);

  void fill(DeclarationIndex function, EntryPoint& entry);

 private:
  [[nodiscard]] bool is_sampled(const Handover& handover) const;

  const Module& module_;
  std::span<const std::uint32_t> binding_of_;
  std::pmr::vector<DeclarationIndex> reached_by_;
  std::pmr::vector<bool> sampled_parameters_;  ///< One for each of the outline's fields.
  std::uint64_t steps_ = 0;
};

}  // namespace tenon::wgsl
