#pragma once

#include <emscripten/html5_webgl.h>

#include <optional>
#include <string>

#include "gles/gl.hpp"

namespace tenon::gles {

/// A WebGL 2 context, from now until it is lost. It stays lost when the browser restores the context, since none of
/// the objects come back.
class Context {
 public:
  static constexpr std::size_t lane_count = 1;
  using Delete = void (*)(GLuint);

  /// The one that is current.
  Context();
  /// That of a canvas, or with no selector one that shows nothing.
  explicit Context(const std::string& canvas);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] bool is_owned() const noexcept { return is_owned_; }
  [[nodiscard]] static std::size_t lane() noexcept { return 0; }
  /// Throws `device-lost` if it was.
  void require_reachable() const;
  void discard(GLuint name, Delete deleter, std::optional<std::size_t> only_lane) const noexcept;

  /// While a pass on an adopted context is under way, the context is taken to be current and sound.
  bool is_in_pass = false;

  /// Makes the context current for as long as it lives, or throws. It stays current if no other was.
  class Current {
   public:
    explicit Current(const Context& context);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE previous_ = 0;
  };

 private:
  void start();

  EMSCRIPTEN_WEBGL_CONTEXT_HANDLE handle_;
  bool is_owned_;
  int losses_before_ = 0;
};

}  // namespace tenon::gles
