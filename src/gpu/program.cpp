#include "gpu/program.hpp"

#include <algorithm>

#include <tenon/fit/check.hpp>

#include "base/report.hpp"
#include "gpu/cache_key.hpp"
#include "gpu/color_targets.hpp"
#include "gpu/merger.hpp"

namespace tenon::detail {
namespace {

/// A uniform block up to this size is copied into each frame that uses it. That costs less than a bind group of its
/// own.
constexpr std::uint64_t per_frame_bytes = 4096;

void complete(SlotInfo& slot, const Limits& limits) {
  const Binding& declared = slot.declared;
  const bool is_uniform = declared.kind == BindingKind::uniform;
  slot.align = std::max(4U, is_uniform ? limits.uniform_offset_alignment : limits.storage_offset_alignment);
  if (!declared.type) return;
  slot.editor = std::make_unique<Editor>(BlockLayout{declared.name, declared.type});
  slot.identity = wide_name_hash(declared.name, name_key(declared.name)) ^ declared.type.fingerprint();
  if (declared.type.is_runtime_sized()) return;
  const std::uint64_t size = slot.size_to_bind(declared.type.size());
  slot.is_small = declared.kind != BindingKind::storage || size < least_resident_bytes;
  if (is_uniform && slot.entry != nullptr && slot.entry->dynamic_offset && size <= per_frame_bytes)
    slot.per_frame_size = size;
}

std::string key_of(const ProgramDescription& description) {
  CacheKey key;
  for (const ShaderModule& part : description.shader.modules()) key.add(part.code->text());
  // A layout made by hand may differ from another of the same code.
  for (const Binding& binding : description.shader.layout().bindings)
    key.add(binding.name, binding.type ? binding.type.fingerprint() : 0);
  key.add(description.filters_as_bound);
  for (const EntryPoint* entry : description.entries) key.add(entry->name);
  for (const BindGroupLayout& group : description.groups) {
    add_to_key(key, group);
    for (const BindGroupEntry& entry : group.entries) key.add(entry.name);
  }
  for (const VertexSlot::Attribute& input : description.inputs) key.add(input.name, input.location);
  for (const Override& constant : description.shader.layout().overrides) {
    if (constant.is_given) key.add(constant.name, std::bit_cast<std::uint64_t>(*constant.value));
  }
  return key.text();
}

}  // namespace

std::uint64_t SlotInfo::size_to_bind(std::uint64_t data_size) const noexcept {
  return std::max(binding_size(declared.type, data_size), entry != nullptr ? round_up(entry->min_binding_size, 4) : 0);
}

void SlotInfo::check_size(std::uint64_t data_size, const Limits& limits) const {
  const std::uint64_t most = std::min(limits.storage_binding_size, limits.buffer_size);
  if (const std::uint64_t size = binding_size(declared.type, data_size); size > most) {
    fail(declared.source, Id::target_limit, "'{}' would take {} bytes, more than the device's limit of {}",
         declared.name, size, most);
  }
}

std::shared_ptr<Program> Program::find_or_make(DeviceState& device, const ProgramRequest& request) {
  const DeviceInfo& info = device.backend().info;
  std::vector<std::string> entry_names;
  entry_names.reserve(request.entries.size());
  for (const EntryPoint* entry : request.entries) entry_names.push_back(entry->name);
  Diagnostics found = check_shader(request.shader, info.limits, entry_names);
  throw_if_errors(found);
  ProgramDescription description = describe(request, device.backend(), entry_names);
  std::string key = key_of(description);
  if (const auto known = device.programs.find(key); known != device.programs.end() && !known->second.expired())
    return known->second.lock();
  std::erase_if(device.programs, [](const auto& entry) { return entry.second.expired(); });
  auto program = std::make_shared<Program>(device, std::move(description), std::move(found));
  device.programs[std::move(key)] = program;
  return program;
}

Program::Program(DeviceState& device, ProgramDescription description, Diagnostics diagnostics)
    : description_(std::move(description)), diagnostics_(std::move(diagnostics)) {
  try {
    native_ = device.backend().make_program(description_);
  } catch (const Error& refusal) {
    Diagnostics all = diagnostics_;  // A warning about portability is the likeliest cause.
    all.append_range(refusal.diagnostics());
    throw Error(std::move(all));
  }
  ++device.statistics().programs_made;
  make_slots(device);
}

void Program::make_slots(const DeviceState& device) {
  const ShaderLayout& layout = description_.shader.layout();
  const bool by_name = device.capabilities().binds_by_name;
  std::vector<SlotInfo> slots;
  for (std::uint32_t i = 0; i < layout.bindings.size(); ++i) {
    const bool used = std::ranges::any_of(
        description_.entries, [i](const EntryPoint* entry) { return std::ranges::binary_search(entry->uses, i); });
    if (used && !layout.bindings[i].is_grouped()) loose_uniforms_.push_back(slots.size());
    for (Binding& each : elements_of(layout.bindings[i]))
      slots.push_back({.declared = std::move(each), .used = used, .binding = i});
  }
  for (const BindGroupLayout& group : description_.groups) {
    bind_groups_.push_back(std::make_shared<DerivedCache>());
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
            slot, SlotInfo{{.name = entry.name, .kind = entry.kind, .access = entry.access, .texture = entry.texture}});
      slot->entry = &entry;
      slot->used = true;
      members.push_back(static_cast<std::size_t>(slot - slots.begin()));
    }
  }
  for (SlotInfo& slot : slots) complete(slot, device.limits());
  slots_ = std::move(slots);
  for (std::size_t i = 0; i < slots_.size() && filtered_slots_.size() < 64 && description_.filters_as_bound; ++i) {
    const BindGroupEntry* entry = slots_[i].entry;
    slots_[i].follows_texture = entry != nullptr && entry->kind == BindingKind::texture &&
                                entry->texture.sample_type == SampleType::filterable_float;
    if (slots_[i].follows_texture) filtered_slots_.push_back(i);
  }
}

Program& Program::find_variant(DeviceState& device, std::uint64_t unfilterable) {
  std::unique_ptr<Program>& known = variants_[unfilterable];
  if (known) return *known;
  ProgramDescription changed = description_;
  const ShaderLayout& layout = changed.shader.layout();
  const auto entry_of = [&](const Binding& binding) -> BindGroupEntry& {
    return *std::ranges::find(changed.groups.at(*binding.group).entries, *binding.binding, &BindGroupEntry::binding);
  };
  for (std::size_t bit = 0; bit < filtered_slots_.size(); ++bit) {
    if ((unfilterable >> bit & 1U) == 0) continue;
    const Binding& texture = slots_[filtered_slots_[bit]].declared;
    entry_of(texture).texture.sample_type = SampleType::unfilterable_float;
    for (const EntryPoint* entry : changed.entries) {
      for (const SampledPair pair : entry->sampled_pairs) {
        if (layout.bindings[pair.texture].name == texture.name)
          entry_of(layout.bindings[pair.sampler]).filtering = false;
      }
    }
  }
  known = std::make_unique<Program>(device, std::move(changed), diagnostics_);
  return *known;
}

std::shared_ptr<Program> Program::merged(DeviceState& device, DrawRecords records) {
  CacheKey key;
  for (const DrawRecords::Field& field : records.fields) key.add(field.binding);
  std::shared_ptr<Program>& known = merged_[key.text()];
  if (known) return known;
  ProgramDescription changed = description_;
  StageSet stages;
  for (const EntryPoint* entry : changed.entries) stages |= entry->stage;
  changed.groups.push_back({{{.name = std::string{DrawRecords::name},
                              .visibility = stages,
                              .dynamic_offset = true,
                              .min_binding_size = records.bytes()}}});
  changed.records = std::move(records);
  return known = std::make_shared<Program>(device, std::move(changed), Diagnostics{});
}

const NamedMembers& Program::named_members() {
  return named_members_ ? *named_members_ : named_members_.emplace(description_.shader);
}

std::shared_ptr<Pipeline> Program::make_pipeline(DeviceState& device, const RenderDescription* render) const {
  auto pipeline = std::make_shared<Pipeline>(device.backend().make_pipeline(native_, render), id_);
  ++device.statistics().pipelines_made;
  return pipeline;
}

Pipeline& Program::compute_pipeline(DeviceState& device) {
  if (!compute_pipeline_) compute_pipeline_ = make_pipeline(device, nullptr);
  return *compute_pipeline_;
}

Pipeline& Program::render_pipeline(DeviceState& device, RenderDescription render, const ModelOptions& options) {
  CacheKey key;
  add_to_key(key, render.input.slots);
  add_to_key(key, render.target);
  const DepthState& depth = render.depth;
  key.add(render.primitive, depth.compare, depth.write, depth.bias, depth.bias_slope, options.blend,
          render.strip_index_format, render.alpha_to_coverage, render.is_flipped, render.stencil.has_value());
  if (const auto& stencil = render.stencil)
    key.add(stencil->front, stencil->back, stencil->read_mask, stencil->write_mask);
  for (const ColorState& color : options.colors) key.add(color.blend, color.write_mask);
  std::shared_ptr<Pipeline>& pipeline = render_pipelines_[key.text()];
  if (pipeline) return *pipeline;
  const EntryPoint* const fragment = description_.entries.size() > 1 ? description_.entries[1] : nullptr;
  render.colors = color_targets(device.backend(), fragment, native_->outputs, render.target.colors, options);
  pipeline = make_pipeline(device, &render);
  pipeline->merger = std::make_shared<Merger>(*this);
  pipeline->reads_pass_state = render.stencil || std::ranges::any_of(render.colors, blends_with_constant);
  return *pipeline;
}

std::shared_ptr<Derived> Program::bind_group(DeviceState& device, std::size_t group,
                                             const std::vector<BoundResource>& resources) {
  const std::uint64_t submissions = device.scheduler().timeline().submissions();
  DerivedCache& cache = *bind_groups_[group];
  auto entry = cache.find(resources);
  if (entry == cache.end()) {
    if (--groups_until_sweep_ == 0) sweep(submissions);
    entry = remember(bind_groups_[group], resources, device.backend().make_bind_group(*native_, group, resources));
    ++device.statistics().bind_groups_made;
  }
  entry->second->last_found = submissions;
  return entry->second;
}

/// Drops the groups that have long been out of use although their resources live, as with a range that keeps changing.
void Program::sweep(std::uint64_t submissions) {
  groups_until_sweep_ = 8;
  for (const std::shared_ptr<DerivedCache>& cache : bind_groups_) {
    std::erase_if(*cache, [&](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->last_found + 64 < submissions;
    });
    groups_until_sweep_ += cache->size();
  }
}

}  // namespace tenon::detail
