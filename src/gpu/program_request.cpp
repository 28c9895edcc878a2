#include "gpu/program_request.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::detail {
namespace {

std::vector<const Binding*> used_bindings(const ProgramRequest& request) {
  std::vector<const Binding*> used;
  for (const EntryPoint* entry : request.entries) {
    for (const std::uint32_t index : entry->uses) used.push_back(&request.shader.layout().bindings.at(index));
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  return used;
}

void require_bindable(const Binding& binding, bool by_name) {
  using enum BindingKind;
  const BindingKind kind = binding.kind;
  if (kind >= external_texture || (binding.count && (!by_name || *binding.count == 0)) ||
      (by_name && (kind == texture || kind == sampler || kind == comparison_sampler))) {
    fail(binding.source, Id::target_unsupported, "'{}' is {} {}, which a Model or Computation cannot bind",
         binding.name, binding.count ? "an array of" : "a", to_string(kind));
  }
}

BindGroupLayout named_group(std::span<const Binding* const> used) {
  BindGroupLayout group;
  for (const Binding* binding : used) {
    if (!binding->is_grouped()) continue;
    for (const Binding& each : elements_of(*binding)) {
      group.entries.push_back({.binding = static_cast<std::uint32_t>(group.entries.size()),
                               .name = each.name,
                               .kind = each.kind,
                               .access = each.access,
                               .dynamic_offset = each.is_buffer(),
                               .min_binding_size = each.type ? each.type.size() : 0,
                               .texture = each.texture});
    }
  }
  return group;
}

/// Per-draw data then needs no bind group of its own. Only hints and the device's limits hold a buffer back.
void prefer_dynamic_offsets(std::vector<BindGroupLayout>& groups, std::span<const BindingHint> hints,
                            const Limits& limits) {
  for (const BindingKind kind : {BindingKind::uniform, BindingKind::storage}) {
    std::int64_t left = kind == BindingKind::uniform ? limits.dynamic_uniform_buffers : limits.dynamic_storage_buffers;
    std::vector<BindGroupEntry*> free;
    for (BindGroupLayout& group : groups) {
      for (BindGroupEntry& entry : group.entries) {
        const BindingHint* hint = find_named(hints, entry.name);
        if (entry.kind != kind) continue;
        left -= entry.dynamic_offset ? 1 : 0;
        if (!entry.dynamic_offset && entry.access == Access::read && (hint == nullptr || !hint->dynamic_offset))
          free.push_back(&entry);
      }
    }
    for (BindGroupEntry* entry : free) entry->dynamic_offset = left-- > 0;
  }
}

}  // namespace

std::vector<Binding> elements_of(const Binding& binding) {
  if (!binding.count || *binding.count > 1024) return {binding};
  std::vector<Binding> elements(*binding.count, binding);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i].name += fmt::format("[{}]", i);
    if (!binding.alias.empty()) elements[i].alias += fmt::format("[{}]", i);
  }
  return elements;
}

ProgramDescription describe(const ProgramRequest& request, const Backend& backend,
                            const std::vector<std::string>& entry_names) {
  const ShaderLayout& layout = request.shader.layout();
  ProgramDescription description{.shader = request.shader,
                                 .entries = request.entries,
                                 .label = request.label.empty() ? request.shader.name() : request.label};
  const std::vector<const Binding*> used = used_bindings(request);
  for (const Binding* binding : used) {
    require_bindable(*binding, backend.capabilities.binds_by_name);
    if (!binding->is_grouped()) description.loose_uniforms.push_back(binding);
  }
  std::vector<BindingHint> hints{request.hints.begin(), request.hints.end()};
  for (BindingHint& hint : hints) hint.name = layout.binding(hint.name).name;

  if (backend.capabilities.binds_by_name) {
    description.groups = {named_group(used)};
    for (const VertexSlot& slot : request.vertex_slots) description.inputs.append_range(slot.attributes);
    std::ranges::sort(description.inputs, {}, &VertexSlot::Attribute::location);
  } else if (request.bind_groups.empty()) {
    description.groups = derive_bind_groups(layout, {entry_names, hints, false});
    prefer_dynamic_offsets(description.groups, hints, backend.info.limits);
    description.filters_as_bound = true;
  } else {
    throw_if_errors(check_bind_groups(layout, request.bind_groups, entry_names));
    description.groups = {request.bind_groups.begin(), request.bind_groups.end()};
    for (BindGroupLayout& group : description.groups) std::ranges::sort(group.entries, {}, &BindGroupEntry::binding);
  }
  return description;
}

}  // namespace tenon::detail
