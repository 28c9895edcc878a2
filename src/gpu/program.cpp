#include "gpu/program.hpp"

#include <algorithm>
#include <cmath>

#include <tenon/fit/check.hpp>

#include "base/report.hpp"
#include "base/scalar_io.hpp"
#include "base/text.hpp"

namespace tenon::detail {
namespace {

/// OpenGL binds each element of an array of blocks or samplers by a name of its own.
std::vector<Binding> elements_of(const Binding& binding) {
  if (!binding.count || *binding.count > 1024) return {binding};
  std::vector<Binding> elements(*binding.count, binding);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i].name += fmt::format("[{}]", i);
    if (!binding.alias.empty()) elements[i].alias += fmt::format("[{}]", i);
  }
  return elements;
}

std::vector<const Binding*> used_bindings(const ProgramRequest& request) {
  std::vector<const Binding*> used;
  for (const EntryPoint* entry : request.entries) {
    for (const std::uint32_t index : entry->uses) used.push_back(&request.shader.layout().bindings.at(index));
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  return used;
}

void require_bindable(const Binding& binding, Language language) {
  using enum BindingKind;
  const BindingKind kind = binding.kind;
  if (kind == push_constant || kind >= external_texture ||
      (binding.count && (language == Language::wgsl || *binding.count == 0)) ||
      (language == Language::glsl && (kind == texture || kind == sampler || kind == comparison_sampler))) {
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

void check_override(const ShaderLayout& layout, const OverrideValue& given) {
  const Override* declared = find_named(layout.overrides, given.name);
  if (declared == nullptr)
    fail(with_note(error(Id::name_unknown, "the shader has no override '{}'", given.name),
                   suggest(given.name, names_of(layout.overrides))));
  const bool fitting = visit_scalar(declared->type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) return fits<T>(given.value);
    return std::isfinite(
        static_cast<double>(scalar_cast<std::conditional_t<std::is_integral_v<T>, double, T>>(given.value)));
  });
  if (!fitting)
    fail(declared->source, Id::value_out_of_range, "{} does not fit the override '{}', of type {}", given.value,
         given.name, to_string(declared->type));
}

ProgramDescription describe(const ProgramRequest& request, const Limits& limits,
                            const std::vector<std::string>& entry_names) {
  const ShaderLayout& layout = request.shader.layout();
  ProgramDescription description{.shader = request.shader,
                                 .entries = request.entries,
                                 .overrides = {request.overrides.begin(), request.overrides.end()},
                                 .label = request.label};
  const std::vector<const Binding*> used = used_bindings(request);
  for (const Binding* binding : used) {
    require_bindable(*binding, request.shader.language());
    if (binding->kind == BindingKind::loose_uniform) description.loose_uniforms.push_back(binding);
  }
  for (const OverrideValue& given : request.overrides) check_override(layout, given);
  std::vector<BindingHint> hints{request.hints.begin(), request.hints.end()};
  for (BindingHint& hint : hints) hint.name = layout.binding(hint.name).name;

  if (request.shader.language() == Language::glsl) {
    description.groups = {named_group(used)};
    for (const VertexSlot& slot : request.vertex_slots)
      description.inputs.insert(description.inputs.end(), slot.attributes.begin(), slot.attributes.end());
    std::ranges::sort(description.inputs, {}, &SlotAttribute::location);
  } else if (request.bind_groups.empty()) {
    description.groups = derive_bind_groups(layout, {entry_names, hints, false});
    prefer_dynamic_offsets(description.groups, hints, limits);
  } else {
    throw_if_errors(check_bind_groups(layout, request.bind_groups, entry_names));
    description.groups = {request.bind_groups.begin(), request.bind_groups.end()};
    for (BindGroupLayout& group : description.groups) std::ranges::sort(group.entries, {}, &BindGroupEntry::binding);
  }
  return description;
}

std::string key_of(const ProgramDescription& description) {
  CacheKey key;
  for (const ShaderModule& part : description.shader.modules()) key.add(part.code->text());
  // A layout made by hand may differ from another of the same code.
  for (const Binding& binding : description.shader.layout().bindings)
    key.add(binding.name, binding.type ? binding.type.size() : 0);
  for (const EntryPoint* entry : description.entries) key.add(entry->name);
  for (const BindGroupLayout& group : description.groups) {
    add_to_key(key, group);
    for (const BindGroupEntry& entry : group.entries) key.add(entry.name);
  }
  for (const SlotAttribute& input : description.inputs) key.add(input.name, input.location);
  for (const OverrideValue& given : description.overrides)
    key.add(given.name, std::bit_cast<std::uint64_t>(given.value));
  return key.text();
}

}  // namespace

std::shared_ptr<Program> Program::find_or_make(DeviceState& device, const ProgramRequest& request) {
  const DeviceInfo& info = device.backend().info;
  if (request.shader.language() != info.language) {
    fail(Id::shader_language, "{} takes {}, but '{}' is {}", info.api, to_string(info.language), request.shader.name(),
         to_string(request.shader.language()));
  }
  std::vector<std::string> entry_names;
  entry_names.reserve(request.entries.size());
  for (const EntryPoint* entry : request.entries) entry_names.push_back(entry->name);
  Diagnostics found = check_shader(request.shader, info.limits, entry_names);
  throw_if_errors(found);
  ProgramDescription description = describe(request, info.limits, entry_names);
  std::string key = key_of(description);
  if (const auto known = device.programs.find(key); known != device.programs.end() && !known->second.expired())
    return known->second.lock();
  std::erase_if(device.programs, [](const auto& entry) { return entry.second.expired(); });
  auto program = std::make_shared<Program>(device, std::move(description), std::move(found));
  device.programs[std::move(key)] = program;
  return program;
}

Program::Program(DeviceState& device, ProgramDescription description, Diagnostics diagnostics)
    : description_(std::move(description)),
      diagnostics_(std::move(diagnostics)),
      bind_groups_(description_.groups.size()) {
  try {
    native_ = device.backend().make_program(description_);
  } catch (const Error& refusal) {
    Diagnostics all = diagnostics_;  // A warning about portability is the likeliest cause.
    append(all, refusal.diagnostics());
    throw Error(std::move(all));
  }
  ++device.statistics.programs_made;
  make_slots();
}

void Program::make_slots() {
  const ShaderLayout& layout = description_.shader.layout();
  const bool by_name = description_.shader.language() == Language::glsl;
  std::vector<SlotInfo> slots;
  for (std::uint32_t i = 0; i < layout.bindings.size(); ++i) {
    const bool used = std::ranges::any_of(
        description_.entries, [i](const EntryPoint* entry) { return std::ranges::binary_search(entry->uses, i); });
    if (used && layout.bindings[i].kind == BindingKind::loose_uniform) loose_uniforms_.push_back(slots.size());
    for (Binding& each : elements_of(layout.bindings[i])) slots.push_back({std::move(each), nullptr, used});
  }
  for (const BindGroupLayout& group : description_.groups) {
    const std::size_t number = groups_.size();
    std::vector<std::size_t>& members = groups_.emplace_back();
    for (const BindGroupEntry& entry : group.entries) {
      const auto is_it = [&](const SlotInfo& slot) {
        const Binding& declared = slot.declared;
        return by_name ? declared.name == entry.name
                       : declared.group == number && declared.binding == entry.binding && declared.kind == entry.kind;
      };
      auto slot = std::ranges::find_if(slots, [&](const SlotInfo& each) { return each.used && is_it(each); });
      if (slot == slots.end()) slot = std::ranges::find_if(slots, is_it);
      // The caller's layout may hold more than this shader declares, and every entry needs a resource.
      if (slot == slots.end())
        slot = slots.insert(
            slot, {{.name = entry.name, .kind = entry.kind, .access = entry.access, .texture = entry.texture}});
      slot->entry = &entry;
      slot->used = true;
      members.push_back(static_cast<std::size_t>(slot - slots.begin()));
    }
  }
  for (SlotInfo& slot : slots) slots_.push_back(std::make_shared<SlotInfo>(std::move(slot)));
}

const NativePtr& Program::pipeline(DeviceState& device, const RenderDescription* render) {
  CacheKey key;
  if (render != nullptr) {
    add_to_key(key, render->slots);
    key.add(render->primitive, render->depth, render->blend, render->strip_index_format, render->target.depth,
            render->target.samples);
    for (const TextureFormat color : render->target.colors) key.add(color);
  }
  NativePtr& known = pipelines_[key.text()];
  if (!known) {
    known = device.backend().make_pipeline(native_, render);
    ++device.statistics.pipelines_made;
  }
  return known;
}

NativePtr Program::bind_group(DeviceState& device, std::size_t group, const std::vector<BoundResource>& resources,
                              std::span<const NativePtr> owners) {
  if (const auto known = bind_groups_[group].find(resources); known != bind_groups_[group].end())
    return known->second.bind_group;
  if (cached_groups_ >= sweep_at_) sweep(device);
  NativePtr made = device.backend().make_bind_group(*native_, group, resources);
  ++device.statistics.bind_groups_made;
  ++cached_groups_;
  // A weak pointer keeps the object's address taken, so no later resource can be mistaken for it.
  bind_groups_[group][resources] = {made, {owners.begin(), owners.end()}};
  return made;
}

void Program::sweep(const DeviceState& device) {
  const auto is_stale = [&](const auto& entry) {
    const CachedGroup& cached = entry.second;
    return std::ranges::any_of(cached.owners, &std::weak_ptr<Native>::expired) ||
           device.is_long_unused(*cached.bind_group);
  };
  for (auto& cache : bind_groups_) cached_groups_ -= std::erase_if(cache, is_stale);
  sweep_at_ = (cached_groups_ * 2) + 4;
}

void add_to_key(CacheKey& key, std::span<const VertexSlot> slots) {
  key.add(slots.size());
  for (const VertexSlot& slot : slots) {
    key.add(slot.stride, slot.step_mode, slot.attributes.size());
    for (const SlotAttribute& attribute : slot.attributes)
      key.add(attribute.format, attribute.offset, attribute.location, attribute.input);
  }
}

}  // namespace tenon::detail
