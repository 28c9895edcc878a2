#include "wgsl/usage.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

namespace tenon::wgsl {

Usage::Usage(const Module& shader, std::span<const std::uint32_t> binding_of, std::pmr::memory_resource& memory)
    : module_(shader),
      binding_of_(binding_of),
      reached_by_(binding_of.size(), undeclared, &memory),
      sampled_parameters_(shader.outline.fields.size(), false, &memory) {
  for (const DeclarationIndex index : shader.graph.order()) {
    const Declaration& caller = shader.outline.declarations[index];
    for (const Handover& handover : caller.handovers.in(shader.outline.handovers)) {
      if (handover.from_parameter && is_sampled(handover))
        sampled_parameters_[caller.fields.first + handover.origin] = true;
    }
  }
}

bool Usage::is_sampled(const Handover& handover) const {
  const DeclarationIndex index = module_.graph.find(handover.callee);
  if (index == undeclared)
    return handover.position < 2 && module_.tokens.word_of(handover.callee).meaning == Meaning::sampling_function;
  const Run parameters = module_.outline.declarations[index].fields;
  return handover.position < parameters.count && sampled_parameters_[parameters.first + handover.position];
}

void Usage::fill(DeclarationIndex function, EntryPoint& entry) {
  const Outline& outline = module_.outline;
  const auto enter = [&](DeclarationIndex index, TokenIndex) {
    if (std::exchange(reached_by_[index], function) == function) return false;
    if (binding_of_[index] != undeclared) entry.uses.push_back(binding_of_[index]);
    return outline.declarations[index].kind == DeclarationKind::function;
  };
  module_.graph.walk(function, enter, [&](DeclarationIndex index) {
    const Declaration& caller = outline.declarations[index];
    steps_ += caller.references.count + caller.handovers.count + 1;
    if (steps_ > limit::reachability_steps) {
      fail(entry.source, Id::limit_exceeded, "the entry points reach more than {} names in all; split the shader",
           limit::reachability_steps);
    }
    for (const Handover& handover : caller.handovers.in(outline.handovers)) {
      const DeclarationIndex passed = handover.from_parameter ? undeclared : module_.graph.find(handover.origin);
      if (passed == undeclared || binding_of_[passed] == undeclared) continue;
      const Resolved& type = module_.type_of(passed);
      if (type.category == Resolved::Class::resource && type.kind == BindingKind::texture && is_sampled(handover)) {
        entry.samples.push_back(binding_of_[passed]);
      }
    }
  });
  std::ranges::sort(entry.uses);
  std::ranges::sort(entry.samples);
  entry.samples.erase(std::unique(entry.samples.begin(), entry.samples.end()), entry.samples.end());
}

}  // namespace tenon::wgsl
