#include <tenon/fit/bind_groups.hpp>

#include <algorithm>
#include <map>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "fit/selection.hpp"

namespace tenon {
namespace {

using Number = std::pair<std::uint32_t, std::uint32_t>;  // The group, then the binding.

Number number_of(const Binding& binding) { return {binding.group.value_or(0), binding.binding.value_or(0)}; }

bool is_float(SampleType type) {
  return type == SampleType::filterable_float || type == SampleType::unfilterable_float;
}

bool is_float_texture(const BindGroupEntry& entry) {
  return (entry.kind == BindingKind::texture || entry.kind == BindingKind::combined_sampler) &&
         is_float(entry.texture.sample_type);
}

void set_filterable(BindGroupEntry& entry, bool filterable) {
  entry.texture.sample_type = filterable ? SampleType::filterable_float : SampleType::unfilterable_float;
}

BindGroupEntry entry_for(const Binding& binding, const BindingUse& use) {
  BindGroupEntry entry{.binding = binding.binding.value_or(0),
                       .name = binding.name,
                       .visibility = use.stages,
                       .kind = binding.kind,
                       .access = binding.access,
                       .min_binding_size = binding.is_buffer() ? binding.type.size() : 0,
                       .texture = binding.texture,
                       .count = binding.count};
  if (is_float_texture(entry))
    set_filterable(entry, !entry.texture.multisampled && (use.sampled || entry.kind == BindingKind::combined_sampler));
  return entry;
}

/// Two declarations of one number become one entry that serves both.
void merge(BindGroupEntry& known, const Binding& binding, const BindingUse& use) {
  if (known.kind != binding.kind) fail(number_conflict(binding, known.name));
  const BindGroupEntry again = entry_for(binding, use);
  known.visibility |= again.visibility;
  known.min_binding_size = std::max(known.min_binding_size, again.min_binding_size);
  known.count = known.count == 0U || again.count == 0U ? 0U : std::max(known.count, again.count);
  if (known.access != again.access) known.access = Access::read_write;
  if (is_float_texture(known) && again.texture.sample_type == SampleType::filterable_float) set_filterable(known, true);
}

void apply(const BindingHint& hint, const Binding& binding, BindGroupEntry& entry) {
  const auto misplaced = [&](std::string_view what) {
    fail(binding.source, Id::invalid_argument, "'{}' is a {} binding that cannot be given {}", binding.name,
         to_string(binding.kind), what);
  };
  if (hint.dynamic_offset) {
    if (!binding.is_buffer()) misplaced("a dynamic offset");
    entry.dynamic_offset = *hint.dynamic_offset;
  }
  if (!hint.filterable) return;
  if (entry.kind == BindingKind::sampler) {
    entry.filtering = *hint.filterable;
  } else if (is_float_texture(entry) && !(entry.texture.multisampled && *hint.filterable)) {
    set_filterable(entry, *hint.filterable);
  } else {
    misplaced("that filtering");
  }
}

bool serves(SampleType given, SampleType needed) {
  return given == needed || (is_float(needed) && (is_float(given) || given == SampleType::depth));
}

/// Why the entry does not serve the binding.
std::vector<std::string> mismatches(const BindGroupEntry& given, const BindGroupEntry& needed) {
  std::vector<std::string> found;
  const auto differ = [&](std::string_view what, const auto& has, const auto& wanted) {
    found.push_back(fmt::format("its {} is {} in the layout, and the shader needs {}", what, has, wanted));
  };
  const auto same = [&](std::string_view what, auto has, auto wanted) {
    if (has != wanted) differ(what, to_string(has), to_string(wanted));
  };
  same("kind", given.kind, needed.kind);
  if (!found.empty()) return found;
  for (const Stage stage : needed.visibility.list()) {
    if (!given.visibility.contains(stage))
      found.push_back(fmt::format("it is not visible to the {} stage", to_string(stage)));
  }
  // WebGPU lets a read-write storage texture serve a shader that only writes.
  const bool wider = given.access == Access::read_write && needed.access == Access::write;
  if (!wider) same("access", given.access, needed.access);
  if (given.min_binding_size != 0 && given.min_binding_size < needed.min_binding_size)
    differ("minimum size", given.min_binding_size, needed.min_binding_size);
  if (given.count != 0U && given.count.value_or(1) < needed.count.value_or(1))
    differ("count", given.count.value_or(1), needed.count.value_or(1));
  same("dimension", given.texture.dimension, needed.texture.dimension);
  if (given.texture.multisampled != needed.texture.multisampled)
    differ("multisampling", given.texture.multisampled, needed.texture.multisampled);
  if (needed.texture.format && given.texture.format != needed.texture.format)
    differ("format", given.texture.format ? to_string(*given.texture.format) : "not given",
           to_string(*needed.texture.format));
  if (needed.kind != BindingKind::storage_texture && !serves(given.texture.sample_type, needed.texture.sample_type))
    same("sample type", given.texture.sample_type, needed.texture.sample_type);
  return found;
}

}  // namespace

std::vector<BindGroupLayout> derive_bind_groups(const ShaderLayout& layout, const BindGroupOptions& options) {
  const Selection selection = select_entry_points(layout, options.entry_points);
  throw_if_errors(selection.diagnostics);
  std::map<Number, BindGroupEntry> entries;
  for (std::size_t i = 0; i < layout.bindings.size(); ++i) {
    const Binding& binding = layout.bindings[i];
    const BindingUse& use = selection.uses[i];
    if (!binding.is_grouped()) continue;
    const bool placeable = binding.binding && binding.group.value_or(0) < limit::bind_groups;
    if (use.stages.empty()) {
      if (options.keep_unused && placeable) entries.try_emplace(number_of(binding), entry_for(binding, use));
      continue;
    }
    if (!binding.binding) fail(unnumbered(binding));
    if (!placeable) {
      fail(binding.source, Id::limit_exceeded, "'{}' is in group {}, past the limit of {} groups", binding.name,
           *binding.group, limit::bind_groups);
    }
    BindGroupEntry& entry = entries[number_of(binding)];
    if (entry.visibility.empty()) {
      entry = entry_for(binding, use);
    } else {
      merge(entry, binding, use);
    }
  }
  for (const BindingHint& hint : options.hints) {
    const Binding& binding = layout.binding(hint.name);
    const auto entry = entries.find(number_of(binding));
    if (binding.binding && entry != entries.end() && entry->second.kind == binding.kind)
      apply(hint, binding, entry->second);
  }
  std::vector<BindGroupLayout> groups(entries.empty() ? 0 : entries.rbegin()->first.first + 1);
  for (auto& [number, entry] : entries) groups[number.first].entries.push_back(std::move(entry));
  return groups;
}

Diagnostics check_bind_groups(const ShaderLayout& layout, std::span<const BindGroupLayout> groups,
                              std::span<const std::string> entry_points) {
  const Selection selection = select_entry_points(layout, entry_points);
  Diagnostics found = selection.diagnostics;
  std::map<Number, const BindGroupEntry*> given;
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (const BindGroupEntry& entry : groups[group].entries) {
      if (!given.try_emplace({group, entry.binding}, &entry).second)
        found.push_back(error(Id::bind_group_mismatch, "group {} has binding {} twice", group, entry.binding));
    }
  }
  for (std::size_t i = 0; i < layout.bindings.size(); ++i) {
    const Binding& binding = layout.bindings[i];
    if (!binding.is_grouped() || selection.uses[i].stages.empty()) continue;
    if (!binding.binding) {
      found.push_back(unnumbered(binding));
      continue;
    }
    const Number number = number_of(binding);
    const auto entry = given.find(number);
    Diagnostic fault = error(binding.source, Id::bind_group_mismatch, "group {}, binding {} does not serve '{}'",
                             number.first, number.second, binding.name);
    fault.notes = entry == given.end() ? std::vector<std::string>{"the layouts have no such entry"}
                                       : mismatches(*entry->second, entry_for(binding, selection.uses[i]));
    if (!fault.notes.empty()) found.push_back(std::move(fault));
  }
  return found;
}

}  // namespace tenon
