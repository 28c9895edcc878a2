#include "gles/buffer.hpp"

#include <algorithm>

#include "base/report.hpp"

namespace tenon::gles {

using detail::BufferUsage;

std::shared_ptr<BufferObject> BufferObject::allocate(const std::shared_ptr<Context>& context, GLenum target,
                                                     std::uint64_t size, const std::byte* bytes, GLenum hint) {
  GLuint name = 0;
  glGenBuffers(1, &name);
  glBindBuffer(target, name);
  glBufferData(target, static_cast<GLsizeiptr>(size), bytes, hint);
  return std::make_shared<BufferObject>(context, name, [](GLuint own) { glDeleteBuffers(1, &own); });
}

std::shared_ptr<BufferObject> BufferObject::make(const std::shared_ptr<Context>& context, const Features& features,
                                                 std::uint64_t size, detail::BufferUsages usages) {
  if (usages.has(BufferUsage::download)) return allocate(context, GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_READ);
  if (!is_webgl) {
    // llvmpipe waits for the shaders that read a buffer only if it was made as storage.
    const GLenum target =
        usages.has(BufferUsage::storage) && features.compute ? GL_SHADER_STORAGE_BUFFER : GL_COPY_WRITE_BUFFER;
    return allocate(context, target, size, std::vector<std::byte>(size).data(), GL_DYNAMIC_DRAW);
  }
  // WebGL clears a buffer by itself, and fixes its kind when it is first bound.
  if (usages.has(BufferUsage::index) && !usages.has(BufferUsage::copy_from)) {
    const Bound restored{GL_ELEMENT_ARRAY_BUFFER_BINDING, 0,
                         [](GLuint each) { glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, each); }};
    return allocate(context, GL_ELEMENT_ARRAY_BUFFER, size, nullptr, GL_DYNAMIC_DRAW);
  }
  std::shared_ptr<BufferObject> buffer = allocate(context, GL_COPY_WRITE_BUFFER, size, nullptr, GL_DYNAMIC_DRAW);
  if (usages.has(BufferUsage::copy_from)) buffer->mirror_.resize(size);
  return buffer;
}

void BufferObject::write_mirror(std::uint64_t offset, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, &mirror_[offset]);
  if (index_twin_) index_twin_->write(offset, bytes);
}

void BufferObject::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  if (is_immutable)
    return copy(offset, *allocate(context, GL_COPY_READ_BUFFER, bytes.size(), bytes.data(), GL_STREAM_COPY), 0,
                bytes.size());
  glBindBuffer(GL_COPY_WRITE_BUFFER, name);
  glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                  bytes.data());
  if (!mirror_.empty()) write_mirror(offset, bytes);
}

void BufferObject::copy(std::uint64_t offset, const BufferObject& source, std::uint64_t source_offset,
                        std::uint64_t size) {
  glBindBuffer(GL_COPY_READ_BUFFER, source.name);
  glBindBuffer(GL_COPY_WRITE_BUFFER, name);
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(source_offset),
                      static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(size));
  if (mirror_.empty()) return;
  if (source.mirror_.empty() || source.has_unseen_writes) {
    has_unseen_writes = true;
  } else {
    write_mirror(offset, std::span{source.mirror_}.subspan(source_offset, size));
  }
}

void BufferObject::read(std::uint64_t size, const std::function<void(std::span<const std::byte>)>& take) const {
  glBindBuffer(GL_COPY_READ_BUFFER, name);
  if constexpr (is_webgl) {
    std::vector<std::byte> bytes(size);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(size), bytes.data());
    context->require_reachable();
    take(bytes);
  } else {
    const auto unmap = [](const void* /*bytes*/) { glUnmapBuffer(GL_COPY_READ_BUFFER); };
    const std::unique_ptr<const void, decltype(unmap)> mapped{
        glMapBufferRange(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(size), GL_MAP_READ_BIT)};
    if (!mapped) {
      check_errors("to map a buffer");
      fail(Id::driver_error, "OpenGL could not map a buffer");
    }
    take({static_cast<const std::byte*>(mapped.get()), static_cast<std::size_t>(size)});
  }
}

void BufferObject::bind_as_indices() {
  if (mirror_.empty()) return glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, name);
  if (has_unseen_writes) read(mirror_.size(), [this](std::span<const std::byte> bytes) { write_mirror(0, bytes); });
  if (!index_twin_)
    index_twin_ = allocate(context, GL_ELEMENT_ARRAY_BUFFER, mirror_.size(), mirror_.data(), GL_DYNAMIC_DRAW);
  index_twin_->bind_as_indices();
}

}  // namespace tenon::gles
