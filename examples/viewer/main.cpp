// A glTF viewer with shadows, a sky, skinning, glass and a panel, on WebGPU or OpenGL ES.
// In a window, it reloads its shaders whenever one is saved.
#include <CLI/CLI.hpp>

#include <tenon/gles.hpp>
#include <tenon/glfw.hpp>
#include <tenon/webgpu.hpp>

#include "../support.hpp"
#include "panel.hpp"
#include "shader_folder.hpp"

namespace viewer {
namespace {

struct Options {
  std::filesystem::path scene = GARDEN;
  std::filesystem::path shaders = example::file("viewer/shaders");
  std::array<std::uint16_t, 2> size{960, 540};
  bool uses_gles = false;
  bool has_window = false;
  bool has_panel = true;
  View view;
};

class Viewer {
 public:
  Viewer(const Options& options, const std::optional<tenon::Window>& window)
      : device(options.uses_gles ? tenon::gles::open({.window = window}) : tenon::webgpu::open()),
        view_(options.view),
        has_panel_(options.has_panel),
        shaders_(device, options.shaders),
        renderer_(device, load_scene(options.scene), shaders_),
        panel_(device, shaders_) {}

  void draw(const tenon::RenderTarget& screen, const Mouse& mouse = {}, double seconds_passed = 0) {
    if (view_.plays) view_.time += static_cast<float>(seconds_passed);
    shaders_.if_edited([this] {
      renderer_.reload(shaders_);
      panel_.reload(shaders_);
    });
    Panel::update(screen, mouse, view_, shaders_.fault());
    renderer_.draw(screen, view_);
    if (has_panel_) panel_.draw(screen);
  }

  const tenon::Device device;

 private:
  View view_;
  bool has_panel_;
  ShaderFolder shaders_;
  Renderer renderer_;
  Panel panel_;
};

void draw_picture(const Options& options) {
  Viewer viewer{options, {}};
  const tenon::RenderTarget screen{viewer.device,
                                   {options.size[0], options.size[1], {tenon::TextureFormat::rgba8unorm_srgb}}};
  viewer.draw(screen);
  example::save_png(screen.read_pixels(), "viewer.png");
  std::cout << viewer.device.statistics().draws << " draws became " << viewer.device.statistics().draws_issued << '\n';
}

void show_window(const Options& options) {
  glfwInit();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  GLFWwindow* const window = glfwCreateWindow(options.size[0], options.size[1], "tenon viewer", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("cannot open a window");
  Viewer viewer{options, tenon::window_of(window)};
  tenon::Surface surface{viewer.device, tenon::window_of(window)};
  for (double before = glfwGetTime(); glfwWindowShouldClose(window) == GLFW_FALSE; glfwPollEvents()) {
    glm::dvec2 cursor;
    glfwGetCursorPos(window, &cursor.x, &cursor.y);
    const double now = glfwGetTime();
    viewer.draw(surface.next(), {cursor, glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS},
                now - std::exchange(before, now));
    if (!surface.present()) glfwWaitEventsTimeout(0.1);
  }
}

}  // namespace
}  // namespace viewer

int main(int argc, char** argv) try {
  viewer::Options options;
  CLI::App app{"Draws a glTF scene to viewer.png, or in a window."};
  app.add_option("scene", options.scene, "A .gltf or .glb file");
  app.add_option("--shaders", options.shaders, "The folder of shaders");
  app.add_option("--size", options.size, "The width and the height");
  app.add_option("--distance", options.view.distance, "From the scene's middle, in radii");
  app.add_flag("--gles", options.uses_gles, "Draw with OpenGL ES");
  app.add_flag("!--paused", options.view.plays, "Hold the animation");
  app.add_flag("!--apart", options.view.merges, "Merge no draws");
  app.add_flag("!--bare", options.has_panel, "Leave the panel out");
  app.add_flag("--window", options.has_window, "Open a window");
  CLI11_PARSE(app, argc, argv);
  options.has_window ? viewer::show_window(options) : viewer::draw_picture(options);
  return 0;
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
