#pragma once

#include "renderer.hpp"

namespace viewer {

struct Mouse {
  glm::vec2 place{-1};
  bool is_down = false;
};

/// A Dear ImGui window with the view's settings. There can be one at a time.
class Panel {
 public:
  Panel(const tenon::Device& device, const Shaders& shaders);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel();

  void reload(const Shaders& shaders) { model_.reload(shaders("panel")); }
  /// A drag outside the panel turns the view.
  static void update(const tenon::RenderTarget& screen, const Mouse& mouse, View& view, const std::string& message);
  void draw(const tenon::RenderTarget& screen);

 private:
  tenon::Model model_;
};

}  // namespace viewer
