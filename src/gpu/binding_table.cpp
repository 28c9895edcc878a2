#include "gpu/binding_table.hpp"

#include <algorithm>

#include <tenon/layout/compare.hpp>

#include "base/report.hpp"
#include "shader/binding_names.hpp"

// Finding a binding by its name, and checking what is bound to it.

namespace tenon::detail {
namespace {

using Source = Bound::Source;

constexpr auto declaration_of = [](const BindingSlot& slot) -> const Binding& { return slot.info->declared; };

void require_kind(const BindingSlot& slot, bool fitting, std::string_view given) {
  const Binding& declared = slot.info->declared;
  if (!fitting)
    fail(declared.source, Id::type_mismatch, "'{}' is a {} binding, so it cannot take {}", declared.name,
         to_string(declared.kind), given);
}

bool can_be_read_as(SampleType has, SampleType wanted) {
  return has == wanted || (wanted == SampleType::unfilterable_float &&
                           (has == SampleType::filterable_float || has == SampleType::depth));
}

void check_texture(const BindingSlot& slot, const TextureState& texture) {
  const Binding& declared = slot.info->declared;
  TextureType wanted = slot.info->entry != nullptr ? slot.info->entry->texture : declared.texture;
  // Only a bind group entry promises to filter; a combined sampler is checked against its own sampler.
  const bool promised =
      slot.info->entry != nullptr && declared.kind == BindingKind::texture && !slot.info->follows_texture;
  if (!promised && wanted.sample_type == SampleType::filterable_float)
    wanted.sample_type = SampleType::unfilterable_float;
  const TextureOptions& given = texture.options;
  require_kind(slot, !texture.resource->is_volume || given.dimension == TextureDimension::d3,
               "a slice of a 3d texture, which can only be written, read and drawn to");
  const SampleType has = info(given.format).sample_type;
  const bool is_storage = declared.kind == BindingKind::storage_texture;
  if (texture.options.dimension == wanted.dimension && (given.samples > 1) == wanted.multisampled &&
      (is_storage ? given.storage && wanted.format.value_or(given.format) == given.format
                  : can_be_read_as(has, wanted.sample_type))) {
    return;
  }
  std::string cure;
  if (texture.options.dimension != wanted.dimension) {
    cure = fmt::format("the dimension differs: bind a {} texture, or a view of that dimension",
                       to_string(wanted.dimension));
  } else if ((given.samples > 1) != wanted.multisampled) {
    cure = wanted.multisampled ? "bind a texture of several samples" : "bind a texture of one sample";
  } else if (is_storage && !given.storage) {
    cure = "make the texture with .storage = true";
  } else if (wanted.sample_type == SampleType::filterable_float &&
             can_be_read_as(has, SampleType::unfilterable_float)) {
    cure = "give its layout entry the sample type unfilterable_float";
  }
  fail(with_note(
      error(declared.source, Id::type_mismatch, "'{}' takes a {}{} {} of {}, not a {}{} {} of {}", declared.name,
            wanted.multisampled ? "multisampled " : "", to_string(wanted.dimension), to_string(declared.kind),
            wanted.format ? to_string(*wanted.format)
                          : to_string(promised ? wanted.sample_type : declared.texture.sample_type),
            given.samples > 1 ? "multisampled " : "", to_string(given.dimension),
            given.storage ? "storage-texture" : "texture", to_string(given.format)),
      cure));
}

/// A wrapped texture that is said to have one level may have no others, and reading them would make it black.
SamplerOptions fitted(SamplerOptions options, const TextureState& texture) {
  if (texture.wrapped && texture.options.mip_levels == 1 && !options.mipmap_filter)
    options.min_level = options.max_level = 0;
  return options;
}

/// For a combined sampler. Null where the texture's own settings hold.
ResourcePtr sampler_for(DeviceState& device, const BindingSlot& slot, const TextureState& texture,
                        const SamplerState* given) {
  require_kind(slot, texture.wrapped || texture.options.samples == 1 || device.capabilities().samples_multisampled,
               "a multisampled texture that tenon made, which on OpenGL is a renderbuffer");
  const bool compares = slot.info->declared.texture.sample_type == SampleType::depth;
  const bool filterable = compares || info(texture.options.format).sample_type == SampleType::filterable_float;
  if (given == nullptr) {
    if (texture.own_sampler_compares == compares) return nullptr;
    const Filter filter = filterable ? Filter::linear : Filter::nearest;
    return device.sampler(fitted({.mag_filter = filter,
                                  .min_filter = filter,
                                  .compare = compares ? std::optional{Compare::less_equal} : std::nullopt},
                                 texture));
  }
  require_same_device(device, *given->device, "sampler");
  require_kind(slot, given->options.compare.has_value() == compares,
               compares ? "a sampler that does not compare" : "a comparison sampler");
  require_kind(slot, filterable || !filters(given->options),
               "a filtering sampler with a format that cannot be filtered");
  return given->resource->is_lent ? given->resource : device.sampler(fitted(given->options, texture));
}

/// The lowest bit of a texture's extent is set if it cannot be filtered.
Mark mark_of(const Bound& bound) noexcept {
  if (bound.streamed) return {{bound.streamed->id}, &bound.streamed->block};
  if (bound.range)
    return {{bound.range->buffer->id, bound.range->offset + bound.dynamic_offset,
             bound.range->size.value_or(UINT64_MAX - bound.range->offset)}};
  const std::uint64_t sampler = bound.used_sampler ? bound.used_sampler->id : 0;
  if (!bound.texture) return {{sampler}};
  const TexturePart& part = bound.texture->part;
  std::uint64_t extent = (std::uint64_t{part.first_layer} << 20U) | part.layers;
  for (const std::uint32_t small : {part.first_level, part.levels, static_cast<std::uint32_t>(part.dimension)})
    extent = (extent << 6U) | small;
  const bool is_filterable = info(bound.texture->options.format).sample_type == SampleType::filterable_float;
  return {{bound.texture->resource->id, sampler, (extent << 1U) | (is_filterable ? 0 : 1)}};
}

}  // namespace

void BindingSlot::become(Bound bound) noexcept {
  static_cast<Bound&>(*this) = std::move(bound);
  set_dynamic_offset(dynamic_offset);
}

void BindingSlot::set_dynamic_offset(std::uint64_t offset) noexcept {
  dynamic_offset = offset;
  table->stamp = fresh_id();
  if (!info->used) return;
  Mark& mark = table->marks[static_cast<std::size_t>(this - table->slots.data())] = mark_of(*this);
  if (source == Source::streamed && info->is_small) mark.identity = info->identity;
  table->may_be_unfilterable |= info->follows_texture && (mark.fixed.extent & 1U) != 0;
}

BindingTable::BindingTable(std::shared_ptr<DeviceState> owner, const ProgramRequest& request,
                           std::span<const std::string> padded_arrays)
    : device(std::move(owner)),
      program(Program::find_or_make(*device, request)),
      shader(request.shader),
      diagnostics(program->diagnostics()) {
  slots.reserve(program->slots().size());
  for (const SlotInfo& info : program->slots()) {
    BindingSlot& slot = slots.emplace_back();
    slot.info = &info;
    slot.table = this;
    if (!info.declared.initial.empty()) apply(slot, slot.editor().set_bytes(info.declared.initial));
  }
  for (const std::string& name : padded_arrays) named(name).may_pad = true;
  make_groups();
}

BindingTable::BindingTable(const BindingTable& model, Blank /*blank*/)
    : device(model.device),
      program(model.program),
      shader(model.shader),
      slots(model.slots.size()),
      origin(model.newest) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    slots[i].info = model.slots[i].info;
    slots[i].table = this;
    slots[i].may_pad = model.slots[i].may_pad;
  }
  make_groups();
}

BindingSlot& BindingTable::named(std::string_view name) { return binding_named(slots, name, declaration_of); }

BindingSlot& BindingTable::resolve(std::string_view& path) {
  const PathStep first = path.empty() ? PathStep{} : path_step(path, 0);
  const std::string_view head = first.kind == PathStep::Kind::member ? first.text : std::string_view{};
  std::string_view name = head;
  BindingSlot* named_slot = find_binding(slots, name, declaration_of);
  // The name of one block of an array of them holds an index.
  if (named_slot == nullptr && path.substr(head.size()).starts_with('['))
    named_slot = find_binding(slots, name = path.substr(0, path.find('.')), declaration_of);
  if (named_slot != nullptr) {
    path.remove_prefix(name.size());
    if (path.size() > 1 && path[0] == '.') path.remove_prefix(1);
    return *named_slot;
  }
  BindingSlot* owner = nullptr;
  for (BindingSlot& slot : slots) {
    const Type& type = slot.info->declared.type;
    if (!type || type.find_member(head) == nullptr) continue;
    if (owner != nullptr)
      fail(Id::name_ambiguous, "both '{}' and '{}' have a member '{}'; start the path with one of them", owner->name(),
           slot.name(), head);
    owner = &slot;
  }
  return owner != nullptr ? *owner : named(head);
}

void BindingTable::bind(BindingSlot& slot, const std::shared_ptr<StreamedBlock>& block) {
  const Binding& declared = slot.info->declared;
  require_same_device(*device, *block->device, "shared block");
  require_kind(slot, declared.is_buffer() && !declared.is_writable(),
               declared.is_writable() ? "a shared block, which shaders only read; share a Buffer" : "a shared block");
  if (declared.type && declared.type.fingerprint() != block->block.layout().type.fingerprint()) {
    Diagnostic fault =
        error(declared.source, Id::block_mismatch, "the shared block is not laid out as '{}' is", declared.name);
    fault.notes = differences({"the shared block", block->block.layout().type}, {"the shader", declared.type});
    if (fault.notes.empty() && binding_size(block->block.layout().type, 0) < declared.type.size())
      fault.notes.emplace_back("it is shorter");
    if (!fault.notes.empty()) fail(std::move(fault));
  }
  slot.become({.source = Source::shared, .streamed = block});
  may_lack_members = true;
}

void BindingTable::check_range_size(const BindingSlot& slot, std::uint64_t size) const {
  const Binding& declared = slot.info->declared;
  const bool uniform = declared.kind == BindingKind::uniform;
  const std::uint64_t least =
      std::max<std::uint64_t>({declared.type ? declared.type.size() : 0,
                               slot.info->entry != nullptr ? slot.info->entry->min_binding_size : 0, 1});
  const std::uint64_t most = uniform ? device->limits().uniform_binding_size : device->limits().storage_binding_size;
  if (size < least || size > most || (!uniform && size % 4 != 0)) {
    fail(declared.source, Id::binding_range, "'{}' takes from {} to {} bytes{}, not {}", declared.name, least, most,
         uniform ? "" : " in steps of 4", size);
  }
}

void BindingTable::bind(BindingSlot& slot, const BufferRange& range) const {
  require_kind(slot, slot.info->declared.is_buffer(), "a buffer");
  BufferView view{*device, range, slot.info->usage(), slot.info->align, slot.name()};
  check_range_size(slot, view.placement(slot.name()).size);
  slot.become({.source = Source::range, .range = std::move(view)});
}

BindingSlot& BindingTable::sampler_of(const BindingSlot& texture) {
  const std::vector<Binding>& all = shader.layout().bindings;
  std::vector<SampledPair> pairs;
  for (const EntryPoint& entry : shader.layout().entry_points) pairs.append_range(entry.sampled_pairs);
  const auto own = std::ranges::find(pairs, texture.name(), [&](SampledPair pair) { return all[pair.texture].name; });
  const auto is_shared = [&](SampledPair pair) {
    return (pair.texture == own->texture) != (pair.sampler == own->sampler);
  };
  if (own == pairs.end() || std::ranges::any_of(pairs, is_shared)) {
    fail(with_note(error(texture.info->declared.source, Id::type_mismatch, "'{}' has no sampler that is for it alone",
                         texture.name()),
                   "set the texture without one, and any sampler by its own name"));
  }
  return named(all[own->sampler].name);
}

void BindingTable::bind(BindingSlot& slot, const std::shared_ptr<TextureState>& texture,
                        std::shared_ptr<SamplerState> sampler) {
  const Binding& declared = slot.info->declared;
  const bool combined = declared.kind == BindingKind::combined_sampler;
  require_same_device(*device, *texture->device, "texture");
  require_kind(
      slot,
      combined || declared.kind == BindingKind::texture || (declared.kind == BindingKind::storage_texture && !sampler),
      sampler ? "a texture with a sampler" : "a texture");
  check_texture(slot, *texture);
  if (sampler && !combined) bind(sampler_of(slot), std::exchange(sampler, nullptr));
  if (declared.kind == BindingKind::storage_texture && texture->options.mip_levels > 1)
    return bind(slot, state_of(Internals::handle<Texture>(texture).level(0)), nullptr);
  ResourcePtr used = combined ? sampler_for(*device, slot, *texture, sampler.get()) : nullptr;
  slot.become(
      {.source = Source::resource, .texture = texture, .sampler = std::move(sampler), .used_sampler = std::move(used)});
}

void BindingTable::bind(BindingSlot& slot, const std::shared_ptr<SamplerState>& sampler) const {
  const bool compares = sampler->options.compare.has_value();
  require_same_device(*device, *sampler->device, "sampler");
  require_kind(slot, slot.info->declared.kind == (compares ? BindingKind::comparison_sampler : BindingKind::sampler),
               compares ? "a comparison sampler" : "a plain sampler");
  require_kind(slot,
               compares || slot.info->entry == nullptr || slot.info->entry->filtering || !filters(sampler->options),
               "a filtering sampler: it reads a texture that cannot be filtered, or a hint or a layout says so");
  slot.become({.source = Source::resource, .sampler = sampler, .used_sampler = sampler->resource});
}

}  // namespace tenon::detail
