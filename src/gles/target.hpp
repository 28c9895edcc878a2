#pragma once

#include "gles/texture.hpp"

namespace tenon::gles {

/// The framebuffers of some attachments, which each lane makes when it first needs them.
class TargetObject : public detail::Native {
 public:
  TargetObject(std::shared_ptr<Context> context, const detail::Attachments& attachments);

  const std::uint64_t id = detail::fresh_id();

  /// Binds it for drawing and reading, with its viewport.
  void bind(const detail::Attachments& attachments);
  /// Resolves, and then discards what `loads` says.
  void finish(const Features& features, const detail::Attachments& attachments, const detail::Loads& loads);

 private:
  struct Framebuffers {
    std::unique_ptr<Object> drawn;
    std::vector<std::unique_ptr<Object>> resolves;  ///< One for each colour. Each may be null.
  };

  const Framebuffers& in_this_lane(const detail::Attachments& attachments);

  std::shared_ptr<Context> context_;
  std::array<Framebuffers, Context::lane_count> lanes_;
};

/// One level of one layer.
struct Layer {
  const TextureObject* texture = nullptr;
  std::uint32_t level = 0;
  std::uint32_t layer = 0;
};

[[nodiscard]] bool can_draw_to(const TextureObject& texture);
/// For that alone, as a colour or as depth.
[[nodiscard]] std::unique_ptr<Object> framebuffer_for(const Layer& only);

/// Sets what a pass on one of tenon's targets needs, so that each pixel is written.
void open_all_pixels(const Features& features);
/// Of the bound framebuffer.
void clear(const RenderTargetFormat& format, const detail::Loads& loads);
/// Undoes whatever the user may have set that would change which pixels a primitive covers, or their values.
void set_plain_rasterizer(const Features& features);

/// What the user has bound: the kind of number in each draw buffer, and whether there is depth.
[[nodiscard]] RenderTargetFormat query_framebuffer(const Features& features);

/// The user's framebuffers, and the state that `open_all_pixels` changes, to be put back when this dies.
class SavedTarget {
 public:
  explicit SavedTarget(const Features& features);
  SavedTarget(const SavedTarget&) = delete;
  SavedTarget& operator=(const SavedTarget&) = delete;
  ~SavedTarget();

 private:
  GLint draw_ = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  GLint read_ = integer(GL_READ_FRAMEBUFFER_BINDING);
  std::array<GLint, 4> viewport_{};
  std::array<GLint, 4> scissor_{};
  std::array<GLboolean, 4> color_mask_{};
  std::array<std::pair<GLenum, bool>, 4> switches_;
};

/// Keeps a shader from the attachments that it does not write, which OpenGL would fill with anything, while it lives.
class DrawBufferMask {
 public:
  /// A bit for each attachment, of `count`.
  DrawBufferMask(const Features& features, std::uint32_t written, std::size_t count);
  DrawBufferMask(const DrawBufferMask&) = delete;
  DrawBufferMask& operator=(const DrawBufferMask&) = delete;
  ~DrawBufferMask();

 private:
  std::array<GLenum, 32> before_{};
  GLsizei count_;
  bool is_desktop_;
};

inline void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

}  // namespace tenon::gles
