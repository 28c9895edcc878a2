#pragma once

#include <array>

#include "gles/gl.hpp"
#include "gles/native/egl.hpp"

namespace tenon::gles {

/// An OpenGL context: one made here and destroyed with this, or the user's.
///
/// One made here may stay current on a thread, and no other thread can take it from there. Those use a spare context
/// that shares its objects. Each of the two is a lane, and has its own framebuffers and vertex arrays.
class Context {
 public:
  static constexpr std::size_t lane_count = 2;
  using Delete = void (*)(GLuint);

  /// The one that is current.
  Context();
  Context(EglBinding made, bool desktop) noexcept : lanes_{made}, is_owned_(true), is_desktop_(desktop) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Null if the display has no such context.
  [[nodiscard]] static std::shared_ptr<Context> create(EGLDisplay display, bool desktop);

  /// Of the lane in use, and of a context made here.
  [[nodiscard]] const EglBinding& binding() const noexcept { return lanes_[lane_]; }
  [[nodiscard]] bool is_owned() const noexcept { return is_owned_; }
  /// Refuses an adopted one that is not current.
  void require_reachable() const;
  /// The one in use, while a `Current` lives.
  [[nodiscard]] std::size_t lane() const noexcept { return lane_; }
  /// Now if it can be, and otherwise when the context, or that lane of it, is next current.
  void discard(GLuint name, Delete deleter, std::optional<std::size_t> only_lane) noexcept;

  /// While a pass on an adopted context is under way, the context is taken to be current, since asking EGL costs as
  /// much as a draw.
  bool is_in_pass = false;

  /// Makes the context current for as long as it lives, or throws.
  class Current {
   public:
    explicit Current(Context& context);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    void take_lane();

    Context& context_;
    EglBinding previous_;
    std::optional<GlxPause> glx_;
  };

 private:
  struct Discarded {
    GLuint name;
    Delete deleter;
    std::optional<std::size_t> only_lane;
  };

  /// Of an adopted one. True where only GLX could tell.
  [[nodiscard]] bool is_current() const {
    return lanes_[0].context == EGL_NO_CONTEXT || eglGetCurrentContext() == lanes_[0].context;
  }
  void delete_discarded();

  std::array<EglBinding, lane_count> lanes_;  ///< Empty for a context of the user's that is not EGL's.
  bool is_owned_ = false;
  bool is_desktop_ = false;
  std::size_t lane_ = 0;
  unsigned depth_ = 0;  ///< Of the `Current`s that live.
  GLsync last_call_{};  ///< What the other lane waits for.
  std::vector<Discarded> discarded_;
};

}  // namespace tenon::gles
