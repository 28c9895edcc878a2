#include <algorithm>

#include "base/report.hpp"
#include "gpu/binding_table.hpp"
#include "gpu/reading.hpp"

namespace tenon {
namespace {

using detail::BindingSlot;
using detail::state_of;
using Source = BindingSlot::Source;

}  // namespace

Bindings::Bindings(std::unique_ptr<detail::BindingTable> table) noexcept : table_(std::move(table)) {}
Bindings::Bindings(Bindings&& other) noexcept = default;
Bindings& Bindings::operator=(Bindings&& other) noexcept = default;
Bindings::~Bindings() = default;

void Bindings::fail_moved() { fail(Id::invalid_argument, "the model, material or computation was moved from"); }

void Bindings::replace_table(std::unique_ptr<detail::BindingTable> table) const noexcept { table_ = std::move(table); }

detail::BindingTable& Bindings::current_table() const {
  if (table().origin.expired()) return table();
  if (auto reloaded = table().reloaded_like(**table().origin.lock())) replace_table(std::move(reloaded));
  return table();
}

const Shader& Bindings::shader() const { return current_table().shader; }
const Diagnostics& Bindings::diagnostics() const { return current_table().diagnostics; }

BindingSlot& Bindings::resolve(std::string_view& path) const { return current_table().resolve(path); }
const BlockLayout& Bindings::layout_of(const BindingSlot& slot) { return slot.editor().layout(); }

detail::SlotKey Bindings::key_of(const BindingSlot& slot) const {
  return {slot.info->identity, static_cast<std::size_t>(&slot - table().slots.data())};
}

Block* Bindings::plain_block(const BindingSlot& slot, bool for_number) noexcept {
  return slot.source == Source::streamed && (for_number || slot.info->is_small) ? &slot.streamed->block : nullptr;
}

Block* Bindings::plain_block(const detail::SlotKey& key, bool for_number) const noexcept {
  if (!table_ || key.index >= table_->marks.size()) return nullptr;
  if (const detail::Mark& mark = table_->marks[key.index]; mark.identity == key.identity && key.identity != 0)
    return mark.block;
  const BindingSlot& slot = table_->slots[key.index];
  return slot.info->identity == key.identity ? plain_block(slot, for_number) : nullptr;
}

void Bindings::set_at(BindingSlot& slot, std::string_view path, const detail::HostType& host, const void* value) {
  table().apply(slot, slot.editor().set(slot.size(), path, host, value));
}

void Bindings::set_at(const detail::SlotKey& key, const detail::FieldCursor& cursor, const detail::HostType& host,
                      const void* value) {
  std::vector<BindingSlot>& slots = current_table().slots;
  const auto slot = std::ranges::find(slots, key.identity, [](const BindingSlot& each) { return each.info->identity; });
  if (slot == slots.end() || key.identity == 0)
    fail(Id::handle_foreign, "the shader has no block with the name and the layout that the handle was made for");
  table().apply(*slot, slot->editor().set(slot->size(), cursor, host, value));
}

void Bindings::set_elements_at(std::string_view path, std::size_t first, std::size_t count,
                               const detail::HostType& host, const void* values) {
  BindingSlot& slot = resolve(path);
  table().apply(slot, slot.editor().set_elements(slot.size(), path, first, count, host, values));
}

void Bindings::zero(std::string_view path) {
  BindingSlot& slot = resolve(path);
  table().apply(slot, slot.editor().zero(slot.size(), path));
}

void Bindings::set_bytes(std::string_view name, std::span<const std::byte> laid_out) {
  BindingSlot& slot = current_table().named(name);
  table().apply(slot, slot.editor().set_bytes(laid_out));
}

void Bindings::resize(std::string_view name, std::size_t length) {
  BindingSlot& slot = current_table().named(name);
  table().apply(slot, slot.editor().resize(length));
}

void Bindings::set(std::string_view name, const SharedBlock& block) {
  current_table().bind(table().named(name), state_of(block));
}

void Bindings::set(std::string_view name, const BufferRange& range) {
  current_table().bind(table().named(name), range);
}

void Bindings::set(std::string_view name, const Texture& texture, const std::optional<Sampler>& sampler) {
  current_table().bind(table().named(name), state_of(texture), sampler ? state_of(*sampler) : nullptr);
}

void Bindings::set(std::string_view name, const Sampler& sampler) {
  current_table().bind(table().named(name), state_of(sampler));
}

void Bindings::set_dynamic_offset(std::string_view name, std::uint64_t offset) {
  BindingSlot& slot = current_table().named(name);
  if (slot.source != Source::range)
    fail(Id::binding_unset, "'{}' needs a buffer range before it can take an offset", name);
  const detail::Placement range = slot.range->placement(name);
  const std::uint64_t room = slot.range->buffer->size - range.offset - range.size;
  if (offset % slot.info->align != 0 || offset > room) {
    fail(with_note(error(Id::binding_range, "the offset for '{}' must be a multiple of {} up to {}, not {}", name,
                         slot.info->align, room, offset),
                   room == 0 ? "give the range a size, or it takes the rest of the buffer" : ""));
  }
  slot.set_dynamic_offset(offset);
}

std::shared_ptr<detail::Awaited> Bindings::start_reading(std::string_view path, const detail::HostType& host) const {
  const BindingSlot& slot = resolve(path);
  detail::Editor& editor = slot.editor();
  if (slot.source == Source::unset) fail(slot.info->declared.source, Id::binding_unset, "'{}' is not set", slot.name());
  const Place place = locate(editor.layout(), path);
  ByteSpan part = editor.span_of(slot.size(), place.type, place.offset);
  const auto decode = [plan = editor.plan_for(host, place.type, path)](std::span<const std::byte> bytes, void* value) {
    plan->read(bytes, value);
  };
  if (slot.streamed) {
    // A shared block may lack the shader's trailing padding.
    const std::span<const std::byte> held = slot.streamed->block.bytes();
    std::vector<std::byte> bytes(part.size);
    if (part.offset < held.size())
      std::copy_n(&held[part.offset], std::min<std::size_t>(part.size, held.size() - part.offset), bytes.begin());
    return std::make_shared<detail::Reading>(std::move(bytes), decode);
  }
  const detail::Placement bound = slot.range->placement(slot.name(), slot.dynamic_offset);
  if (part.offset + part.size > bound.size)
    fail(Id::binding_range, "the range for '{}' has shrunk to {} bytes", slot.name(), bound.size);
  part.offset += bound.offset;
  return std::make_shared<detail::Reading>(*slot.range->buffer, part, decode);
}

BufferRange Bindings::buffer(std::string_view name) const {
  const BindingSlot& slot = current_table().named(name);
  if (!slot.range || (slot.resident && !slot.info->declared.is_writable())) {
    fail(slot.info->declared.source, Id::binding_unset,
         "'{}' has no buffer: it is not set, or the shader cannot write it", name);
  }
  if (slot.resident) slot.resident->is_followed = true;
  return slot.range->as_range(slot.dynamic_offset);
}

}  // namespace tenon
