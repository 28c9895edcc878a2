#include "fit/selection.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon {

Selection select_entry_points(const ShaderLayout& layout, std::span<const std::string> names) {
  Selection selection{.uses = std::vector<BindingUse>(layout.bindings.size())};
  for (const std::string& name : names) {
    if (find_named(layout.entry_points, name) != nullptr) continue;
    selection.diagnostics.push_back(with_note(error(Id::entry_point, "the shader has no entry point '{}'", name),
                                              suggest(name, names_of(layout.entry_points))));
  }
  for (const EntryPoint& entry : layout.entry_points) {
    if (!names.empty() && !std::ranges::contains(names, entry.name)) continue;
    selection.entry_points.push_back(&entry);
    for (const std::uint32_t index : entry.uses) selection.uses.at(index).stages |= entry.stage;
    for (const std::uint32_t index : entry.samples) selection.uses.at(index).sampled = true;
  }
  return selection;
}

Diagnostic unnumbered(const Binding& binding) {
  return with_note(error(binding.source, Id::binding_unnumbered, "'{}' has no binding number", binding.name),
                   "declare it with layout(binding = N)");
}

std::optional<BindingKind> kind_serving(BindingKind a, BindingKind b, Target target) {
  using enum BindingKind;
  if (a == b) return a;
  const auto is_sampler = [](BindingKind kind) { return kind == sampler || kind == comparison_sampler; };
  const auto is_part = [&](BindingKind kind) {
    return is_sampler(kind) || kind == texture || kind == combined_sampler;
  };
  if (target == Target::webgpu || !is_part(a) || !is_part(b)) return std::nullopt;
  return is_sampler(a) && is_sampler(b) ? sampler : combined_sampler;
}

Diagnostic number_conflict(const Binding& binding, std::string_view other) {
  return with_note(error(binding.source, Id::binding_conflict,
                         "'{}' and '{}' are both at group {}, binding {}, and need different resources", other,
                         binding.name, binding.group.value_or(0), binding.binding.value_or(0)),
                   "give one of them another number, or choose the entry points of one pipeline");
}

Diagnostics check_registers(const ShaderLayout& layout, std::span<const std::uint32_t> indices) {
  std::vector<const Binding*> numbered;
  for (const std::uint32_t index : indices) {
    if (layout.bindings[index].binding) numbered.push_back(&layout.bindings[index]);
  }
  const auto file_of = [](const Binding* each) { return std::pair{each->register_class(), each->group}; };
  const auto end_of = [](const Binding* each) {
    return each->count == 0U ? UINT64_MAX : std::uint64_t{*each->binding} + each->count.value_or(1);
  };
  std::ranges::sort(numbered, {}, [&](const Binding* each) { return std::tuple{file_of(each), each->binding, each}; });
  Diagnostics found;
  const Binding* furthest = nullptr;
  for (const Binding* each : numbered) {
    const bool is_same_file = furthest != nullptr && file_of(furthest) == file_of(each);
    if (is_same_file && end_of(furthest) > *each->binding) {
      found.push_back(error(each->source, Id::binding_conflict, "'{}' and '{}' both take register {}{} of space {}",
                            furthest->name, each->name, each->register_class(), *each->binding, *each->group));
    }
    if (!is_same_file || end_of(each) > end_of(furthest)) furthest = each;
  }
  return found;
}

}  // namespace tenon
