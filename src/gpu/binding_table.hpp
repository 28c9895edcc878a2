#pragma once

#include "gpu/program.hpp"
#include "gpu/resident_block.hpp"
#include "gpu/streamed_block.hpp"

namespace tenon::detail {

/// What a name is bound to. Only the members of its `source` are set.
struct Bound {
  enum class Source : std::uint8_t { unset, streamed, resident, shared, range, resource };

  Source source = Source::unset;
  std::shared_ptr<StreamedBlock> streamed{};  ///< Its own, or a shared one.
  std::shared_ptr<ResidentBlock> resident{};
  std::optional<BufferView> range{};  ///< The caller's, or all of the resident block's buffer.
  std::uint64_t dynamic_offset = 0;
  std::shared_ptr<TextureState> texture{};
  std::shared_ptr<SamplerState> sampler{};
  ResourcePtr used_sampler{};  ///< That one, or a default.
};

class BindingTable;

struct BindingSlot : Bound {
  const SlotInfo* info = nullptr;
  BindingTable* table = nullptr;
  bool may_pad = false;
  std::uint32_t replacements = 0;  ///< The last so many changes each gave most of a large array new values.

  [[nodiscard]] const std::string& name() const noexcept { return info->declared.name; }
  void become(Bound bound) noexcept;
  void set_dynamic_offset(std::uint64_t offset) noexcept;
  /// Refuses a binding that takes no values.
  [[nodiscard]] Editor& editor() const;
  /// Of the block's data, wherever that is.
  [[nodiscard]] std::uint64_t size() const;
};

[[nodiscard]] inline bool filters(const SamplerOptions& options) noexcept {
  return options.mag_filter == Filter::linear || options.min_filter == Filter::linear ||
         options.mipmap_filter == Filter::linear;
}

/// The state of all of a program's bindings, and the way from there to bind groups.
class BindingTable {
 public:
  BindingTable(std::shared_ptr<DeviceState> owner, const ProgramRequest& request,
               std::span<const std::string> padded_arrays);

  struct Blank {};
  /// For a material: the model's slots, with nothing bound.
  BindingTable(const BindingTable& model, Blank blank);

  // What each draw reads comes first, and lies together.
  std::uint64_t stamp = fresh_id();  ///< Changes with what is bound.
  const std::shared_ptr<DeviceState> device;
  const std::shared_ptr<Program> program;
  std::vector<Mark> marks = std::vector<Mark>(program->slots().size());
  bool may_lack_members = false;
  bool may_be_unfilterable = false;

  const Shader shader;
  std::vector<BindingSlot> slots;
  Diagnostics diagnostics;
  std::vector<std::uint64_t> ancestors;  ///< The programs that it was reloaded from.
  std::shared_ptr<const BindingTable*> newest =
      std::make_shared<const BindingTable*>(this);  ///< Passed on by a reload.
  std::weak_ptr<const BindingTable*> origin;        ///< Of a material: the model that it was made from.

  [[nodiscard]] BindingSlot& named(std::string_view name);
  /// Shortens `path` to what follows the block's name.
  [[nodiscard]] BindingSlot& resolve(std::string_view& path);

  // Each refuses what does not fit the shader.
  void bind(BindingSlot& slot, const std::shared_ptr<StreamedBlock>& block);
  void bind(BindingSlot& slot, const BufferRange& range) const;
  void bind(BindingSlot& slot, const std::shared_ptr<TextureState>& texture, std::shared_ptr<SamplerState> sampler);
  void bind(BindingSlot& slot, const std::shared_ptr<SamplerState>& sampler) const;
  /// Changes the slot's own block. Only a value for the whole of it can take the place of something bound.
  void apply(BindingSlot& slot, const Edit& edit);

  /// For a material. Null unless the model has come from this table's shader by reloads.
  [[nodiscard]] std::unique_ptr<BindingTable> reloaded_like(const BindingTable& model) const;
  /// Takes over whatever still fits, and warns of the rest.
  void inherit(const BindingTable& old);

  // In these two, `model` is null, or has what a material leaves unset.
  [[nodiscard]] Marks marks_with(const BindingTable* model) const noexcept {
    return {marks.data(), (model != nullptr ? model : this)->marks.data()};
  }
  /// Refuses a uniform that is only partly set.
  void require_members(BindingTable* model) {
    if (may_lack_members) [[unlikely]]
      check_members(nullptr);
    if (model != nullptr && model->may_lack_members) [[unlikely]]
      model->check_members(this);
  }
  /// Which variant of the program the textures need.
  [[nodiscard]] std::uint64_t unfilterable(const BindingTable* model) const noexcept {
    if (!may_be_unfilterable && (model == nullptr || !model->may_be_unfilterable)) return 0;
    std::uint64_t bits = 0;
    for (std::size_t bit = 0; const std::size_t index : program->filtered_slots()) {
      bits |= (marks_with(model)[index].fixed.extent & 1U) << bit++;
    }
    return bits;
  }
  /// Checks the bindings, places their bytes and finds the bind groups.
  [[nodiscard]] Work prepare(Pipeline& pipeline, std::uint64_t variant, BindingTable* model = nullptr);

 private:
  struct Member {
    BindingSlot* slot;
    std::size_t dynamic;  ///< Where its dynamic offset is, if it has one.
    BoundResource bound{};
    Content content{};  ///< Of a texture or a sampler, for which `bound` holds.
  };

  void make_groups();
  /// Refuses a texture that has no sampler to itself.
  [[nodiscard]] BindingSlot& sampler_of(const BindingSlot& texture);
  [[nodiscard]] const BindingSlot& in_effect(const BindingSlot& slot, const BindingTable* model) const noexcept {
    const BindingTable& holder = model != nullptr && slot.source == Bound::Source::unset ? *model : *this;
    return holder.slots[static_cast<std::size_t>(&slot - slots.data())];
  }
  [[noreturn]] void fail_unset(const BindingTable* model) const;
  /// Those that `material` sets are passed over.
  void check_members(const BindingTable* material);
  [[nodiscard]] bool advance(BoundGroup& group, const Member& member, const BindingSlot& slot) const;
  void prepare_member(BoundGroup& group, Member& member, const BindingSlot& slot, Use& use) const;
  [[nodiscard]] Placement place_buffer(const BindingSlot& slot) const;
  void find_bind_group(std::size_t number, const BindingTable* model);
  void check_range_size(const BindingSlot& slot, std::uint64_t size) const;
  void apply_on_gpu(BindingSlot& slot, const Edit& edit) const;
  void apply_on_cpu(BindingSlot& slot, const Edit& edit, bool is_whole);
  void inherit(BindingSlot& slot, const BindingSlot& before);
  void migrate(BindingSlot& slot, const BindingSlot& before);

  std::vector<BoundGroup> groups_;
  std::vector<std::vector<Member>> members_;  ///< Of each group.
  std::vector<std::span<const std::byte>> loose_uniforms_;
  std::vector<BoundResource> wanted_;
  std::uint64_t variant_ = 0;  ///< That the bind groups are for.
};

}  // namespace tenon::detail
