#include "base/report.hpp"
#include "gpu/binding_table.hpp"

// The work of each draw: from what is bound to bind groups and their dynamic offsets.

namespace tenon::detail {
namespace {

using Source = Bound::Source;

void check_length(const BindingSlot& slot, std::uint64_t data_size, const Limits& limits) {
  const Type& type = slot.info->declared.type;
  if (!type || !type.is_runtime_sized()) return;
  slot.info->check_size(data_size, limits);
  const RuntimeArray& array = slot.editor().runtime_array();
  const std::uint64_t size = binding_size(type, data_size);
  if (array.length_in(size) == array.length_in(data_size) || slot.may_pad) return;
  fail(with_note(error(slot.info->declared.source, Id::array_length,
                       "'{}' has {} elements, but the shader would see {}, as no fewer than {} bytes can be bound",
                       slot.name(), array.length_in(data_size), array.length_in(size), size),
                 "list it in padded_arrays if the shader does not count on the array's length"));
}

}  // namespace

void BindingTable::fail_unset(const BindingTable* model) const {
  Diagnostics found;
  for (const BindingSlot& slot : slots) {
    if (!slot.info->used || in_effect(slot, model).source != Source::unset) continue;
    found.push_back(error(slot.info->declared.source, Id::binding_unset,
                          "the shader uses the {} '{}', which is not set{}", to_string(slot.info->declared.kind),
                          slot.name(), model != nullptr ? " on the material or the model" : ""));
  }
  throw Error(std::move(found));
}

void BindingTable::make_groups() {
  for (const std::vector<std::size_t>& indices : program->groups()) {
    BoundGroup& group = groups_.emplace_back();
    std::vector<Member>& members = members_.emplace_back();
    group.uses.resize(indices.size());
    for (const std::size_t index : indices) {
      members.push_back({&slots[index], group.dynamic_offsets.size()});
      if (slots[index].info->entry->dynamic_offset) group.dynamic_offsets.push_back(0);
    }
  }
  loose_uniforms_.resize(program->loose_uniforms().size());
}

/// The short way for per-draw uniforms. Returns true if a new dynamic offset was all that the member needed.
inline bool BindingTable::advance(BoundGroup& group, const Member& member, const BindingSlot& slot) const {
  const SlotInfo& info = *slot.info;
  if (!slot.streamed || info.per_frame_size == 0) return false;
  const Block& block = slot.streamed->block;
  Stream& stream = slot.streamed->stream;
  if (!stream.is_current(device->scheduler(), block.version(), info.align)) {
    if (block.bytes().size() > info.per_frame_size) return false;
    stream.place(device->scheduler(), {block.bytes(), block.version(), info.per_frame_size, info.align});
  }
  const Placement& placement = stream.placement();
  group.dynamic_offsets[member.dynamic] = static_cast<std::uint32_t>(placement.offset);
  return member.bound.resource == placement.buffer && member.bound.size == placement.size && member.bound.offset == 0;
}

Placement BindingTable::place_buffer(const BindingSlot& slot) const {
  const SlotInfo& info = *slot.info;
  if (!slot.streamed) {
    if (slot.resident) check_length(slot, slot.resident->size(), device->limits());
    const Placement placement = slot.range->placement(slot.name(), slot.dynamic_offset);
    check_range_size(slot, placement.size);
    return placement;
  }
  const Block& block = slot.streamed->block;
  Stream& stream = slot.streamed->stream;
  check_length(slot, block.bytes().size(), device->limits());
  // A shared block may be a uniform in one shader and storage in another, and be bound at another size there.
  const std::uint64_t size =
      std::max(binding_size(block.layout().type, block.bytes().size()), round_up(info.entry->min_binding_size, 4));
  if (!stream.is_current(device->scheduler(), block.version(), info.align) || stream.placement().size < size) {
    stream.update(device->scheduler(), {block.bytes(),
                                        block.version(),
                                        size,
                                        info.align,
                                        {BufferUsage::uniform, BufferUsage::storage},
                                        block.layout().name,
                                        &block});
  }
  return stream.placement();
}

void BindingTable::prepare_member(BoundGroup& group, Member& member, const BindingSlot& slot, Use& use) const {
  const BindGroupEntry& entry = *slot.info->entry;
  BoundResource wanted;
  if (slot.source == Source::resource) {
    wanted = slot.texture
                 ? BoundResource{slot.texture->resource.get(), slot.used_sampler.get(), 0, 0, slot.texture->part}
                 : BoundResource{slot.used_sampler.get()};
    use = {.resource = wanted.resource,
           .name = slot.name(),
           .writes = entry.access != Access::read,
           .sampler = wanted.sampler,
           .part = wanted.part};
  } else {
    const Placement placement = place_buffer(slot);
    wanted = {placement.buffer, nullptr, placement.offset, placement.size};
    use = {placement.buffer, slot.name(), entry.access != Access::read, placement.offset, placement.size};
  }
  if (entry.dynamic_offset) {
    // An offset too large for 32 bits stays in the bind group.
    const auto low = static_cast<std::uint32_t>(wanted.offset);
    group.dynamic_offsets[member.dynamic] = low;
    wanted.offset -= low;
  }
  if (std::exchange(member.bound, wanted) != wanted) group.bind_group = nullptr;
}

void BindingTable::find_bind_group(std::size_t number, const BindingTable* model) {
  Program& variant = program->variant(*device, variant_);
  wanted_.clear();
  for (const Member& member : members_[number]) {
    wanted_.push_back(member.bound);
    const BindingSlot& slot = in_effect(*member.slot, model);
    const BindGroupEntry& entry = *variant.slots()[static_cast<std::size_t>(member.slot - slots.data())].entry;
    if (entry.kind == BindingKind::sampler && !entry.filtering && filters(slot.sampler->options)) {
      fail(with_note(error(slot.info->declared.source, Id::type_mismatch,
                           "the sampler '{}' filters, but reads a texture that cannot be filtered", slot.name()),
                     "give it nearest filters, or the texture a format such as rgba16float"));
    }
  }
  groups_[number].bind_group = variant.bind_group(*device, number, wanted_);
}

Work BindingTable::prepare(Pipeline& pipeline, std::uint64_t variant, BindingTable* model) {
  require_members(model);
  if (variant != variant_) [[unlikely]] {
    variant_ = variant;
    for (BoundGroup& group : groups_) group.bind_group = nullptr;
  }
  for (std::size_t i = 0; i < loose_uniforms_.size(); ++i) {
    const BindingSlot& slot = in_effect(slots[program->loose_uniforms()[i]], model);
    if (!slot.streamed) fail_unset(model);
    loose_uniforms_[i] = slot.streamed->block.bytes();
  }
  for (std::size_t number = 0; BoundGroup& group : groups_) {
    for (std::size_t position = 0; Member& member : members_[number]) {
      const BindingSlot& slot = in_effect(*member.slot, model);
      if (slot.source == Source::unset) fail_unset(model);
      const Content content = slot.source == Source::resource
                                  ? marks_with(model)[static_cast<std::size_t>(member.slot - slots.data())].fixed
                                  : Content{};
      if (content.id != 0 ? content != member.content : !advance(group, member, slot)) {
        prepare_member(group, member, slot, group.uses[position]);
        member.content = content;
      }
      ++position;
    }
    if (!group.bind_group || !group.bind_group->native) [[unlikely]]
      find_bind_group(number, model);
    ++number;
  }
  return {pipeline, groups_, loose_uniforms_};
}

}  // namespace tenon::detail
