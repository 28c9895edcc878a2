// The cloud, animated in a GLFW window. The program owns the context and the framebuffer; tenon adopts them.
// With a number as its argument, it draws that many frames and saves the last.

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>

#include <iostream>

#include <tenon/gles.hpp>

#include "cloud.hpp"

namespace {

void save_window(int width, int height) {
  tenon::Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  const std::size_t pitch = std::size_t{image.width} * 4;
  image.pixels.resize(pitch * image.height);
  for (int y = 0; y < height; ++y)
    glReadPixels(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, &image.pixels[y * pitch]);
  example::save_png(image, "window.png");
}

void animate(GLFWwindow* window, int last_frame) {
  const tenon::Device device = tenon::gles::adopt();
  tenon::Model cloud{
      device,
      {.shader = tenon::load_shaders({example::file("shaders/cloud.vert"), example::file("shaders/cloud.frag")})}};
  cloud.set_attributes({{"position", screen_corners}});
  cloud.set("SceneData", SceneData{});
  const auto time = cloud.field<float>("uTime");

  for (int frame = 1; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);

    tenon::Pass pass = tenon::gles::wrap_framebuffer(device);
    cloud.set(time, static_cast<float>(frame) / 60);
    cloud.draw(pass);

    if (frame == last_frame) return save_window(width, height);
    glfwSwapBuffers(window);
    glfwPollEvents();
  }
}

}  // namespace

int main(int argc, char** argv) {
  glfwInit();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  GLFWwindow* const window = glfwCreateWindow(256, 256, "tenon", nullptr, nullptr);
  if (window == nullptr) {
    std::cerr << "cannot open a window with OpenGL ES 3\n";
    return 1;
  }
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  animate(window, argc > 1 ? std::stoi(argv[1]) : 0);
  glfwTerminate();
}
