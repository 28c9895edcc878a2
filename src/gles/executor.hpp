#pragma once

#include <variant>

#include <tenon/gles/attributes.hpp>

#include "gles/program.hpp"

namespace tenon::gles {

struct Features {
  bool desktop = false;
  bool compute = false;  ///< With storage buffers, images and indirect draws.
  bool base_vertex = false;
};

struct PipelineObject : detail::Native {
  std::shared_ptr<ProgramObject> program;
  bool renders = false;
  std::vector<AttributePointer> pointers;  ///< Their `buffer` is the slot.
  PrimitiveState primitive;
  std::optional<DepthState> depth;
  std::optional<BlendState> blend;
  bool restarts = false;
};

struct BindGroupObject : detail::Native {
  struct Entry {
    BindPoint point;
    GLuint name = 0;
    GLuint sampler = 0;
    GLenum target = 0;
    GLenum format = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };
  std::vector<Entry> entries;
};

struct TargetObject : detail::Native {
  detail::Attachments attachments;
  std::unique_ptr<Object> framebuffer;  ///< Null for the user's own, which is left as it is.
  std::unique_ptr<Object> resolved;
};

namespace command {

struct BeginPass {
  const TargetObject* target;
  PassOptions options;
};
struct EndPass {};
struct SetPipeline {
  const PipelineObject* pipeline;
};
/// `payload` is where the dynamic offsets start.
struct SetBindGroup {
  const BindGroupObject* group;
  std::size_t payload;
};
struct SetUniform {
  std::size_t index;
  std::size_t payload;
};
struct SetVertexBuffer {
  std::uint32_t slot;
  GLuint buffer;
  std::uint64_t offset;
};
struct SetIndexBuffer {
  GLuint buffer;
  IndexFormat format;
  std::uint64_t offset;
};
struct Indirect {
  GLuint buffer = 0;
  std::uint64_t offset = 0;
};
struct Draw {
  SetBindGroup first_set;  ///< Its group may be null. Most draws move an offset, and one command costs less than two.
  bool indexed;
  std::uint32_t count;
  std::uint32_t instance_count;
  std::uint32_t first;
  std::int32_t base_vertex;
  std::uint32_t first_instance;
};
struct DrawIndirect {
  bool indexed;
  Indirect arguments;
};
struct Dispatch {
  std::array<std::uint32_t, 3> workgroups;
  Indirect indirect;
};

}  // namespace command

using Command = std::variant<command::BeginPass, command::EndPass, command::SetPipeline, command::SetBindGroup,
                             command::SetUniform, command::SetVertexBuffer, command::SetIndexBuffer, command::Draw,
                             command::DrawIndirect, command::Dispatch>;

/// Turns recorded commands into OpenGL calls. They are recorded so that a frame's data can be uploaded first.
class Executor {
 public:
  explicit Executor(Features features) : features_(features) {}

  void run(std::span<const Command> commands, std::span<const std::uint32_t> payload);

 private:
  void execute(const command::BeginPass& begin);
  void execute(const command::EndPass& end);
  void execute(const command::SetPipeline& set);
  void execute(const command::SetBindGroup& set);
  void execute(const command::SetUniform& set);
  void execute(const command::SetVertexBuffer& set);
  void execute(const command::SetIndexBuffer& set);
  void execute(const command::Draw& draw);
  void execute(const command::DrawIndirect& draw);
  void execute(const command::Dispatch& dispatch);
  void clear(const PassOptions& options) const;
  void set_render_state();
  static void bind_texture(const BindGroupObject::Entry& entry);
  [[nodiscard]] GLenum index_type() const noexcept {
    return indices_.format == IndexFormat::uint16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
  }
  void point_attributes(std::int32_t base_vertex, std::uint32_t first_instance);

  Features features_;
  std::span<const std::uint32_t> payload_;
  const TargetObject* target_ = nullptr;
  const PipelineObject* pipeline_ = nullptr;
  GLenum mode_ = GL_TRIANGLES;
  std::vector<command::SetVertexBuffer> vertex_buffers_;
  command::SetIndexBuffer indices_{};
  std::uint64_t enabled_attributes_ = 0;
  /// The base vertex and first instance that the attribute pointers are set for. Nothing if they are out of date.
  std::optional<std::pair<std::int32_t, std::uint32_t>> pointed_for_;
  bool writes_storage_ = false;
};

[[nodiscard]] GLenum to_native(Compare compare);

}  // namespace tenon::gles
