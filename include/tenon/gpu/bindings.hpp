#pragma once

#include <tenon/fit/bind_groups.hpp>
#include <tenon/gpu/buffer.hpp>
#include <tenon/gpu/shared_block.hpp>
#include <tenon/gpu/texture.hpp>

namespace tenon {

namespace detail {

class BindingTable;
struct BindingSlot;

/// Finds a block in every model that has one of the same name and layout.
struct SlotKey {
  std::uint64_t identity = 0;
  std::size_t index = 0;
};

template <class T>
concept BlockValue = !std::is_convertible_v<T, BufferRange> && !std::is_same_v<T, SharedBlock> &&
                     !std::is_same_v<T, Texture> && !std::is_same_v<T, Sampler>;

}  // namespace detail

/// A field handle that also knows its block.
template <class T>
struct BoundField {
  detail::SlotKey slot{};
  Field<T> field{};

  [[nodiscard]] BoundField operator[](std::size_t index) const { return {slot, field[index]}; }
};

/// The bindings of a `Model`, a `Material` or a `Computation`, by name. What is set between two draws belongs to the
/// second.
///
/// A path starts with any name of a block, as in `scene.lights[2].color`, or with a member that only one block has.
class Bindings {
 public:
  template <detail::BlockValue T>
  void set(std::string_view path, const T& value) {
    detail::BindingSlot& slot = resolve(path);
    if (Block* block = plain_block(slot, Numeric<T>)) return block->set(path, value);
    set_at(slot, path, detail::host_type<T>(), &value);
  }

  /// By a handle: no string work and no allocation.
  template <class T>
  void set(const BoundField<T>& field, const std::type_identity_t<T>& value) {
    if (Block* block = plain_block(field.slot, Numeric<T>)) return block->set(field.field, value);
    set_at(field.slot, field.field.cursor_, detail::host_type<T>(), &value);
  }

  /// Part of an array, from the index `first` on.
  template <Contiguous Range>
  void set_elements(std::string_view path, std::size_t first, const Range& values) {
    using Elements = std::span<const std::remove_cv_t<ElementOf<const Range>>>;
    const Elements elements{values.data(), values.size()};
    set_elements_at(path, first, elements.size(), detail::host_type<Elements>(), &elements);
  }

  /// Sets a block, or a part of it, to zeros. A uniform needs a value for each member that the shader can read, so call
  /// this first if you set only some.
  void zero(std::string_view path);

  /// A block's bytes, already laid out.
  void set_bytes(std::string_view name, std::span<const std::byte> laid_out);
  /// Sets the length of a runtime array, such as one that a shader fills. New elements are zeros.
  void resize(std::string_view name, std::size_t length);

  template <class T>
  [[nodiscard]] BoundField<T> field(std::string_view path) {
    const detail::BindingSlot& slot = resolve(path);
    return {key_of(slot), {layout_of(slot), path}};
  }

  void set(std::string_view name, const SharedBlock& block);
  void set(std::string_view name, const BufferRange& range);
  /// In WGSL the sampler goes to the binding that reads this texture and no other. A GLSL texture with none is filtered
  /// linearly where the format allows it.
  void set(std::string_view name, const Texture& texture, const std::optional<Sampler>& sampler = {});
  void set(std::string_view name, const Sampler& sampler);

  /// Moves the range bound at `name` this far along its buffer, with no new bind group.
  void set_dynamic_offset(std::string_view name, std::uint64_t offset);

  /// What a block, or a part of it, holds after the work so far. It waits for the GPU if the block lives there.
  template <class T>
  [[nodiscard]] T read(std::string_view path) const {
    return read_later<T>(path).wait();
  }
  template <class T>
  [[nodiscard]] Pending<T> read_later(std::string_view path) const {
    return Pending<T>{start_reading(path, detail::host_type<T>())};
  }

  /// The GPU buffer behind a block that the shader may write, to use as vertices, as indices or in another shader.
  /// Whatever is given it follows the block through changes of length and reloads.
  [[nodiscard]] BufferRange buffer(std::string_view name) const;

  [[nodiscard]] const Shader& shader() const;
  /// Warnings and notes.
  [[nodiscard]] const Diagnostics& diagnostics() const;

 protected:
  explicit Bindings(std::unique_ptr<detail::BindingTable> table) noexcept;
  Bindings(Bindings&& other) noexcept;
  Bindings& operator=(Bindings&& other) noexcept;
  ~Bindings();

  [[nodiscard]] detail::BindingTable& table() const {
    if (!table_) fail_moved();
    return *table_;
  }
  /// A material that is only drawn with must still follow a reload, so this is const.
  void replace_table(std::unique_ptr<detail::BindingTable> table) const noexcept;

 private:
  [[noreturn]] static void fail_moved();
  /// A material first follows any reload of its model.
  [[nodiscard]] detail::BindingTable& current_table() const;
  /// Shortens `path` to what follows the block's name.
  [[nodiscard]] detail::BindingSlot& resolve(std::string_view& path) const;
  [[nodiscard]] detail::SlotKey key_of(const detail::BindingSlot& slot) const;
  [[nodiscard]] static const BlockLayout& layout_of(const detail::BindingSlot& slot);
  /// The slot's block, if changing it is all that a `set` must do. Otherwise null.
  [[nodiscard]] static Block* plain_block(const detail::BindingSlot& slot, bool for_number) noexcept;
  [[nodiscard]] Block* plain_block(const detail::SlotKey& key, bool for_number) const noexcept;

  void set_at(detail::BindingSlot& slot, std::string_view path, const detail::HostType& host, const void* value);
  void set_at(const detail::SlotKey& key, const detail::FieldCursor& cursor, const detail::HostType& host,
              const void* value);
  void set_elements_at(std::string_view path, std::size_t first, std::size_t count, const detail::HostType& host,
                       const void* values);
  [[nodiscard]] std::shared_ptr<detail::Awaited> start_reading(std::string_view path,
                                                               const detail::HostType& host) const;

  mutable std::unique_ptr<detail::BindingTable> table_;
};

}  // namespace tenon
