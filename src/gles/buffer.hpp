#pragma once

#include "gles/context.hpp"

namespace tenon::gles {

/// WebGL lets no buffer hold both indices and anything else, nor copy between the two kinds. So there a buffer that may
/// be asked to keeps its bytes on the CPU too, and makes a twin from them when it is first used for indices.
class BufferObject : public Object {
 public:
  using Object::Object;

  /// Leaves it bound to `target`.
  [[nodiscard]] static std::shared_ptr<BufferObject> allocate(const std::shared_ptr<Context>& context, GLenum target,
                                                              std::uint64_t size, const std::byte* bytes, GLenum hint);
  /// Filled with zeros.
  [[nodiscard]] static std::shared_ptr<BufferObject> make(const std::shared_ptr<Context>& context,
                                                          const Features& features, std::uint64_t size,
                                                          detail::BufferUsages usages);

  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void copy(std::uint64_t offset, const BufferObject& source, std::uint64_t source_offset, std::uint64_t size);
  /// Lends the first bytes for the time of the call. It waits for the GPU.
  void read(std::uint64_t size, const std::function<void(std::span<const std::byte>)>& take) const;
  void bind_as_indices();

  bool is_immutable = false;       ///< Only copies can change it.
  bool has_unseen_writes = false;  ///< The user has its name, or that of a buffer that was copied into it.

 private:
  void write_mirror(std::uint64_t offset, std::span<const std::byte> bytes);

  std::vector<std::byte> mirror_;
  std::shared_ptr<BufferObject> index_twin_;
};

[[nodiscard]] inline BufferObject& buffer_of(detail::Native& native) noexcept {
  return static_cast<BufferObject&>(native);
}

}  // namespace tenon::gles
