#include <algorithm>

#include <tenon/layout/compare.hpp>

#include "base/report.hpp"
#include "gpu/binding_table.hpp"

// Carries bindings over to an edited shader.

namespace tenon::detail {
namespace {

using Source = Bound::Source;

struct Move {
  std::uint64_t to = 0;
  std::uint64_t from = 0;
  std::uint64_t size = 0;
};

/// Finds the runs of bytes that have the same name and type in both layouts.
class Migration {
 public:
  Migration(std::uint64_t runtime_length, std::function<void(const Move&)> move)
      : runtime_length_(runtime_length), move_(std::move(move)) {}

  void run(const Type& now, const Type& before) && {
    walk(now, 0, before, 0);
    add({});
  }

 private:
  void walk(const Type& now, std::uint64_t at, const Type& before, std::uint64_t was_at) {
    if (now.kind() != before.kind()) return;
    for (const Member& member : now.members()) {
      if (const Member* old = before.find_member(member.name))
        walk(member.type, at + member.offset, old->type, was_at + old->offset);
    }
    if (now.is_array()) {
      const auto length = [this](const Type& array) { return array.count() > 0 ? array.count() : runtime_length_; };
      const std::uint64_t count = std::min(length(now), length(before));
      const bool is_alike =
          now.stride() == before.stride() && now.element().fingerprint() == before.element().fingerprint();
      if (is_alike && count > 0) return add({at, was_at, ((count - 1) * now.stride()) + now.element().size()});
      for (std::uint64_t i = 0; i < count; ++i)
        walk(now.element(), at + (i * now.stride()), before.element(), was_at + (i * before.stride()));
    }
    if (now.is_numeric()) add_components(now.shape(), at, before.shape(), was_at);
  }

  void add_components(const Shape& now, std::uint64_t at, const Shape& before, std::uint64_t was_at) {
    if (now.component != before.component || now.columns != before.columns || now.rows != before.rows) return;
    for (std::uint64_t c = 0; c < now.columns; ++c) {
      for (std::uint64_t r = 0; r < now.rows; ++r) {
        add({at + (c * now.column_step) + (r * now.row_step), was_at + (c * before.column_step) + (r * before.row_step),
             byte_size(now.component)});
      }
    }
  }

  void add(const Move& next) {
    if (next.size > 0 && next.to == last_.to + last_.size && next.from == last_.from + last_.size) {
      last_.size += next.size;
    } else if (const Move done = std::exchange(last_, next); done.size > 0) {
      move_(done);
    }
  }

  std::uint64_t runtime_length_;
  std::function<void(const Move&)> move_;
  Move last_;
};

/// Such a uniform follows the edited shader's initialiser.
bool holds_initial_value(const BindingSlot& slot) {
  const std::vector<std::byte>& initial = slot.info->declared.initial;
  return !initial.empty() && slot.streamed && std::ranges::equal(initial, slot.streamed->block.bytes());
}

/// The length that a block's runtime array takes over: that of the array which stood in its place.
std::uint64_t inherited_length(const Type& now, const Type& before, std::uint64_t runtime_length) {
  if (!now.is_struct()) return before.is_array() && before.count() > 0 ? before.count() : runtime_length;
  const Member* old = before.find_member(now.members().back().name);
  return old != nullptr ? inherited_length(now.members().back().type, old->type, runtime_length) : runtime_length;
}

std::uint64_t runtime_length(const BindingSlot& slot) {
  return slot.info->declared.type.is_runtime_sized() ? slot.editor().runtime_array().length_in(slot.size()) : 0;
}

std::uint64_t migrated_size(const BindingSlot& slot, const BindingSlot& before) {
  const Type& now = slot.editor().layout().type;
  if (!now.is_runtime_sized()) return now.size();
  return slot.editor().resize(inherited_length(now, before.info->declared.type, runtime_length(before))).block_size;
}

/// A warning that lists what differs between the two blocks, if anything does.
Diagnostics changes(const Binding& before, const Binding& now, std::string_view result) {
  if (!before.type || !now.type) return {};
  Diagnostic change = error(now.source, Id::block_mismatch, "'{}' has changed; {}", now.name, result);
  change.notes = differences({"the old shader", before.type}, {"the new", now.type});
  return change.notes.empty() ? Diagnostics{} : Diagnostics{with_severity(std::move(change), Severity::warning)};
}

}  // namespace

void BindingTable::migrate(BindingSlot& slot, const BindingSlot& before) {
  const Type& now = slot.editor().layout().type;
  const Type& was = before.info->declared.type;
  const std::uint64_t old_size = before.size();
  const std::uint64_t size = migrated_size(slot, before);
  const std::uint64_t length =
      now.is_runtime_sized() ? slot.editor().runtime_array().length_in(size) : runtime_length(before);
  const Diagnostics found =
      changes(before.info->declared, slot.info->declared, "members that are new, or of a new type, are zero until set");
  const auto each_move = [&](const std::function<void(const Move&)>& move) {
    if (found.empty()) return move({0, 0, std::min(size, old_size)});
    Migration{length, move}.run(now, was);
  };
  if (before.resident) {
    const ResourcePtr old = before.resident->start_over(size, slot.info->size_to_bind(size));
    Resource& fresh = *before.resident->buffer()->resource;
    each_move([&](const Move& move) {
      device->scheduler().copy({old.get(), move.from, move.size}, fresh, move.to, slot.name());
    });
    before.resident->buffer()->migrated_to = now.fingerprint();
    slot.become(before);
  } else {
    std::vector<std::byte> bytes(size);
    const std::span<const std::byte> old = before.streamed->block.bytes();
    each_move([&](const Move& move) { std::ranges::copy(old.subspan(move.from, move.size), bytes.data() + move.to); });
    apply(slot, slot.editor().set_bytes(bytes));
    if (slot.streamed && before.streamed->awaits_members()) slot.streamed->await_members_of(*before.streamed);
  }
  diagnostics.append_range(found);
}

void BindingTable::inherit(BindingSlot& slot, const BindingSlot& before) {
  const Binding& declared = slot.info->declared;
  if (before.source == Source::shared) return bind(slot, before.streamed);
  if (before.texture) return bind(slot, before.texture, before.sampler);
  if (before.sampler) return bind(slot, before.sampler);
  if (before.source == Source::range) {
    bind(slot, before.range->as_range());
    slot.set_dynamic_offset(before.dynamic_offset % slot.info->align == 0 ? before.dynamic_offset : 0);
    if (declared.type && before.range->buffer->migrated_to == declared.type.fingerprint()) return;
    return diagnostics.append_range(changes(before.info->declared, declared, "the buffer that is bound there has not"));
  }
  if (before.resident && !declared.is_buffer())
    fail(declared.source, Id::type_mismatch, "'{}' was a buffer, and is a {} now", declared.name,
         to_string(declared.kind));
  if (slot.info->identity != before.info->identity || (before.streamed && declared.is_writable()))
    return migrate(slot, before);
  slot.become(before);
  may_lack_members = true;
}

void BindingTable::inherit(const BindingTable& old) {
  // What would lose data that still fits refuses the whole reload, and before any block has moved.
  device->backend().require_reachable();
  for (const BindingSlot& before : old.slots) {
    const auto slot = std::ranges::find(slots, before.name(), &BindingSlot::name);
    if (slot == slots.end() || !slot->info->editor || slot->info->identity == before.info->identity) continue;
    if (before.resident)
      device->scheduler().timeline().check_own({before.resident->buffer()->resource.get(), slot->name()});
    if ((before.resident || before.source == Source::streamed) && slot->info->declared.type.is_runtime_sized())
      slot->info->check_size(migrated_size(*slot, before), device->limits());
  }
  ancestors = old.ancestors;
  ancestors.push_back(old.program->id());
  for (const BindingSlot& before : old.slots) {
    if (before.source == Source::unset || holds_initial_value(before)) continue;
    const auto slot = std::ranges::find(slots, before.name(), &BindingSlot::name);
    if (slot == slots.end()) {
      diagnostics.push_back(with_severity(error(whole_file(shader.name()), Id::name_unknown,
                                                "the new shader has no '{}', so its value is dropped", before.name()),
                                          Severity::warning));
      continue;
    }
    try {
      inherit(*slot, before);
    } catch (const Error& misfit) {
      if (misfit.has(Id::device_lost) || misfit.has(Id::driver_error)) throw;
      slot->become({});
      diagnostics.push_back(
          with_note(with_severity(misfit.diagnostics().front(), Severity::warning), "it is now unset"));
    }
  }
  newest = old.newest;
  *newest = this;
}

std::unique_ptr<BindingTable> BindingTable::reloaded_like(const BindingTable& model) const {
  if (program == model.program || !std::ranges::contains(model.ancestors, program->id())) return nullptr;
  auto reloaded = std::make_unique<BindingTable>(model, Blank{});
  reloaded->inherit(*this);
  return reloaded;
}

}  // namespace tenon::detail
