#include <thread>

#include <tenon/glfw.hpp>

#include "support/device.hpp"
// X11's macros must come last.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace tenon::test {
namespace {

class Surfaces : public testing::TestWithParam<Api> {
 protected:
  static GLFWwindow* open_window() {
    glfwInit();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    return glfwCreateWindow(32, 16, "", nullptr, nullptr);
  }

  /// A green picture with a white pixel at its top left.
  static bool show(Surface& surface, float green) {
    const RenderTarget frame = surface.next();
    Pass{frame, {.clear = std::array{0.0F, green, 0.0F, 1.0F}}}.end();
    frame.color().write(bytes(std::array{UINT32_MAX}), Rect{0, 0, 1, 1});
    return surface.present();
  }

  /// Presenting takes its time, so this asks the X server until the pixel is there.
  [[nodiscard]] bool comes_to_show(int x, int y, unsigned long rgb) const {
    for (int tries = 0; tries < 1000; ++tries, std::this_thread::sleep_for(std::chrono::milliseconds{10})) {
      XImage* const image =
          XGetImage(static_cast<Display*>(window.display), window.x11_window, x, y, 1, 1, AllPlanes, ZPixmap);
      const unsigned long seen = XGetPixel(image, 0, 0) & 0xFFFFFFU;
      XDestroyImage(image);
      if (seen == rgb) return true;
    }
    return false;
  }

  std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)> native{open_window(), glfwDestroyWindow};
  Window window = window_of(native.get());
  Device device =
      GetParam() == Api::webgpu ? webgpu::open() : gles::open({.desktop = GetParam() != Api::gles, .window = window});
};

INSTANTIATE_TEST_SUITE_P(, Surfaces, testing::ValuesIn(every_api), api_name);

TEST_P(Surfaces, ShowFramesUprightThroughAResize) {
  Surface surface{device, window};
  EXPECT_REFUSED(surface.present(), Id::invalid_argument, "next()");
  EXPECT_TRUE(show(surface, 0.216F));  // 128 in sRGB.
  EXPECT_TRUE(comes_to_show(31, 15, 0x008000));
  EXPECT_TRUE(comes_to_show(0, 0, 0xFFFFFF));

  glfwSetWindowSize(native.get(), 64, 48);
  surface.set_vsync(false);
  EXPECT_TRUE(show(surface, 1));
  EXPECT_EQ(surface.next().height(), 48U);
  EXPECT_TRUE(comes_to_show(63, 47, 0x00FF00));
  EXPECT_TRUE(comes_to_show(0, 0, 0xFFFFFF));
}

TEST_P(Surfaces, OutlastAResizeInMidFrameAndBeingMinimised) {
  bool is_minimised = false;
  Window watched = window;
  watched.size = [&] { return is_minimised ? std::array{0U, 0U} : window.size(); };
  Surface surface{device, watched, {.srgb = false}};
  EXPECT_TRUE(show(surface, 1));
  std::ignore = surface.next();
  glfwSetWindowSize(native.get(), 20, 40);
  std::ignore = window.size();  // The X server has done it by the time that it answers.
  std::ignore = surface.present();
  is_minimised = true;
  EXPECT_FALSE(show(surface, 1));
  is_minimised = false;
  EXPECT_TRUE(show(surface, 0.2F));
  EXPECT_TRUE(comes_to_show(19, 39, 0x003300));
}

}  // namespace
}  // namespace tenon::test
