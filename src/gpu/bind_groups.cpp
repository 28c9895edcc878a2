#include "base/report.hpp"
#include "gpu/binding_table.hpp"

// The work of each draw: from what is bound to bind groups and their dynamic offsets.

namespace tenon::detail {
namespace {

using Source = BindingSlot::Source;

/// A uniform block up to this size is copied into each frame that uses it. That costs less than a bind group of its
/// own.
constexpr std::uint64_t per_frame_bytes = 4096;

[[noreturn]] void fail_unset(const BindingTable& table) {
  Diagnostics found;
  for (const BindingSlot& slot : table.slots) {
    if (!slot.info->used || slot.source != Source::unset) continue;
    found.push_back(error(slot.info->declared.source, Id::binding_unset,
                          "the shader uses the {} '{}', which is not set", to_string(slot.info->declared.kind),
                          slot.name()));
  }
  throw Error(std::move(found));
}

void check_length(const BindingSlot& slot, const Block& block, const Limits& limits) {
  const Type& type = block.layout().type;
  if (!type.is_runtime_sized()) return;
  const std::uint64_t size = binding_size(type, block.bytes().size());
  if (size > limits.storage_binding_size) {
    fail(slot.info->declared.source, Id::target_limit, "'{}' takes {} bytes, more than the device's limit of {}",
         slot.name(), size, limits.storage_binding_size);
  }
  const std::uint64_t seen = find_runtime_array(type)->length_in(size);
  if (seen == block.length() || slot.may_pad) return;
  fail(with_note(error(slot.info->declared.source, Id::array_length,
                       "'{}' has {} elements, but the shader would see {}, as no fewer than {} bytes can be bound",
                       slot.name(), block.length(), seen, size),
                 "list it in padded_arrays if the shader does not count on the array's length"));
}

std::uint64_t size_to_bind(const BindingSlot& slot, const Type& type, std::uint64_t data_size) {
  return std::max(binding_size(type, data_size), round_up(slot.info->entry->min_binding_size, 4));
}

bool goes_in_each_frame(const BindingSlot& slot, std::uint64_t size) {
  return slot.info->entry->dynamic_offset && slot.info->declared.kind == BindingKind::uniform &&
         size <= per_frame_bytes;
}

}  // namespace

void BindingTable::make_groups() {
  for (const std::vector<std::size_t>& indices : program->groups()) {
    Group& group = groups_.emplace_back();
    group.resources.resize(indices.size());
    group.owners.resize(indices.size() * 2);
    for (const std::size_t index : indices) {
      BindingSlot& slot = slots[index];
      group.members.push_back({&slot, group.dynamic_offsets.size()});
      if (slot.info->entry->dynamic_offset) group.dynamic_offsets.push_back(0);
      const Type& type = slot.info->declared.type;
      if (!type || type.is_runtime_sized()) continue;
      const std::uint64_t size = size_to_bind(slot, type, type.size());
      if (goes_in_each_frame(slot, size)) slot.per_frame_size = size;
    }
  }
}

bool BindingTable::binds_exactly(const BindingSlot& slot, std::uint64_t size) const {
  return slot.info->entry != nullptr && !slot.writable && size <= device->limits().storage_binding_size &&
         size_to_bind(slot, slot.info->declared.type, size) == size;
}

void BindingTable::refresh(const BindingSlot& slot, BlockState& state) const {
  const Block& block = state.block;
  check_length(slot, block, device->limits());
  if (state.stream.is_current(*device, block.version(), slot.align)) return;
  const std::uint64_t size = size_to_bind(slot, block.layout().type, block.bytes().size());
  state.stream.update(*device, {block.bytes(), block.version(), size, slot.align, block.layout().name, &block,
                                goes_in_each_frame(slot, size)});
}

/// The short way for per-draw uniforms. Returns true if a new dynamic offset was all that the member needed.
inline bool BindingTable::advance(Group& group, std::size_t position) const {
  const Member& member = group.members[position];
  const BindingSlot& slot = *member.slot;
  if (slot.source != Source::own || slot.per_frame_size == 0) return false;
  const Block& block = slot.own->block;
  Stream& stream = slot.own->stream;
  if (!stream.is_current(*device, block.version(), slot.align))
    stream.place(*device, {block.bytes(), block.version(), slot.per_frame_size, slot.align});
  const Placement& placement = stream.placement();
  group.dynamic_offsets[member.dynamic] = static_cast<std::uint32_t>(placement.offset);
  return placement.offset <= UINT32_MAX &&
         group.resources[position] == BoundResource{.resource = placement.buffer.get(), .size = placement.size};
}

void BindingTable::prepare_member(Group& group, std::size_t position, const PassState& pass) const {
  const BindingSlot& slot = *group.members[position].slot;
  const NativePtr* owner = nullptr;
  BoundResource wanted;
  if (BlockState* state = slot.streamed()) {
    refresh(slot, *state);
    const Placement& placement = state->stream.placement();
    owner = &placement.buffer;
    wanted = {.offset = placement.offset, .size = placement.size};
  } else if (slot.source == Source::unset) {
    fail_unset(*this);
  } else if (slot.range) {
    if (slot.source == Source::own) check_length(slot, slot.own->block, device->limits());
    owner = &slot.range->buffer.state()->native;
    wanted = {.offset = slot.range->offset + slot.dynamic_offset, .size = slot.range->size};
  } else {
    owner = slot.texture ? &slot.texture->native : &slot.sampler->native;
    if (slot.texture && slot.sampler) wanted.sampler = slot.sampler->native.get();
    if (pass.draws_to(**owner))
      fail(slot.info->declared.source, Id::buffer_in_use, "'{}' is a texture that this pass draws to", slot.name());
  }
  // Tenon's own work is submitted first, so it must not change what the user's pass has yet to read.
  if (slot.writable && !pass.is_foreign()) device->require_no_foreign_use(**owner);
  wanted.resource = owner->get();
  if (slot.info->entry->dynamic_offset) {
    // An offset too large for 32 bits stays in the bind group.
    const auto low = static_cast<std::uint32_t>(wanted.offset);
    group.dynamic_offsets[group.members[position].dynamic] = low;
    wanted.offset -= low;
  }
  if (group.resources[position] != wanted) {
    group.resources[position] = wanted;
    group.owners[position * 2] = *owner;
    group.owners[(position * 2) + 1] = wanted.sampler != nullptr ? slot.sampler->native : *owner;
    group.bind_group = nullptr;
  }
}

void BindingTable::find_bind_group(Group& group) {
  const auto number = static_cast<std::size_t>(&group - groups_.data());
  group.bind_group = program->bind_group(*device, number, group.resources, group.owners);
}

void BindingTable::prepare(const PassState& pass) {
  for (const std::size_t index : program->loose_uniforms()) {
    if (slots[index].source == Source::unset) fail_unset(*this);
  }
  for (Group& group : groups_) {
    for (std::size_t position = 0; position < group.members.size(); ++position) {
      if (!advance(group, position)) prepare_member(group, position, pass);
    }
    if (!group.bind_group) find_bind_group(group);
  }
}

void BindingTable::apply(PassState& pass) const {
  std::uint32_t number = 0;
  for (const Group& group : groups_) {
    // Whoever used the bind group before used all that is in it.
    if (pass.use(group.bind_group)) {
      for (const NativePtr& owner : group.owners) pass.use(owner);
    }
    pass.set_bind_group(number++, group.bind_group, group.dynamic_offsets);
  }
  std::size_t position = 0;
  for (const std::size_t index : program->loose_uniforms())
    pass.set_loose_uniform(position++, slots[index].own->block.bytes());
}

}  // namespace tenon::detail
