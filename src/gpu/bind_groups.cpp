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

}  // namespace

void BindingTable::refresh(const BindingSlot& slot, BlockState& state) const {
  const Block& block = state.block;
  check_length(slot, block, device->limits());
  if (state.stream.is_current(*device, block.version(), slot.align)) return;
  const std::uint64_t size = std::max(binding_size(block.layout().type, block.bytes().size()),
                                      round_up(slot.info->entry->min_binding_size, 4));
  const bool per_frame =
      slot.info->entry->dynamic_offset && slot.info->declared.kind == BindingKind::uniform && size <= per_frame_bytes;
  state.stream.update(*device, {block.bytes(), block.version(), size, slot.align, &block, per_frame});
}

void BindingTable::prepare_group(std::size_t number, const PassState& pass) {
  Group& group = groups_[number];
  std::size_t position = 0;
  std::size_t dynamic = 0;
  for (const std::size_t index : program->groups()[number]) {
    const BindingSlot& slot = slots[index];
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
      group.dynamic_offsets[dynamic++] = low;
      wanted.offset -= low;
    }
    if (group.resources[position] != wanted) {
      group.resources[position] = wanted;
      group.owners[position * 2] = *owner;
      group.owners[(position * 2) + 1] = wanted.sampler != nullptr ? slot.sampler->native : *owner;
      group.bind_group = nullptr;
    }
    ++position;
  }
  if (!group.bind_group) group.bind_group = program->bind_group(*device, number, group.resources, group.owners);
}

void BindingTable::prepare(const PassState& pass) {
  for (const std::size_t index : program->loose_uniforms()) {
    if (slots[index].source == Source::unset) fail_unset(*this);
  }
  for (std::size_t number = 0; number < groups_.size(); ++number) prepare_group(number, pass);
}

void BindingTable::apply(PassState& pass) const {
  std::uint32_t number = 0;
  for (const Group& group : groups_) {
    for (const NativePtr& owner : group.owners) pass.use(owner);
    pass.set_bind_group(number++, group.bind_group, group.dynamic_offsets);
  }
  std::size_t position = 0;
  for (const std::size_t index : program->loose_uniforms())
    pass.set_loose_uniform(position++, slots[index].own->block.bytes());
}

}  // namespace tenon::detail
