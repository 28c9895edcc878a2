#include <epoxy/gl.h>

#include <thread>

#include "gles/native/egl.hpp"
#include "support/device.hpp"

namespace tenon::test {
namespace {

int cleared_to(const RenderTarget& target, int red) {
  Pass{target, {.clear = std::array{static_cast<float>(red) / 255, 0.0F, 0.0F, 0.0F}}}.end();
  return reds(target.read_pixels())[0];
}

TEST(GlContext, ADevicePassesFromThreadToThread) {
  const Device device = gles::open();
  std::optional<RenderTarget> target{std::in_place, device};
  const Shader code = link_shaders(std::array{
      read_glsl("#version 300 es\nin float x; void main() { gl_PointSize = 600.0; gl_Position = vec4(x, 0, 0, 1); }",
                "a.vert"),
      read_glsl(
          "#version 300 es\nuniform highp float red; out lowp vec4 color; void main() { color = vec4(red / 255.0); }",
          "a.frag")});
  Model model{device, {.shader = code, .primitive = {Topology::point_list}}};
  model.set_attributes({{"x", std::array{0.0F}}});
  const auto draw = [&](float red) {
    model.set("red", red);
    Pass pass{*target, {.clear = {}}};
    model.draw(pass);
  };
  const auto middle = [&] { return reds(target->read_pixels())[(128 * 256) + 128]; };
  for (int round = 1; round < 8; round += 2) {
    draw(static_cast<float>(round));
    std::thread{[&] {
      EXPECT_EQ(middle(), round);
      if (round == 3) target.emplace(device);
      draw(static_cast<float>(round + 1));
    }}.join();
    EXPECT_EQ(middle(), round + 1);
  }
}

TEST(GlContext, ADeviceOutlivesTheThreadThatOpenedIt) {
  std::optional<Device> device;
  std::thread{[&] { device = gles::open(); }}.join();
  EXPECT_EQ(cleared_to(RenderTarget{*device}, 7), 7);
}

TEST(GlContext, DevicesNeedTheExtensionsThatListAndDescribeThem) {
  EXPECT_FALSE(gles::Platforms{"EGL_EXT_platform_device"}.devices);
  EXPECT_TRUE(gles::Platforms{"EGL_EXT_device_base EGL_EXT_platform_device"}.devices);
  EXPECT_TRUE(gles::Platforms{"EGL_EXT_device_enumeration EGL_EXT_device_query EGL_EXT_platform_device"}.devices);
  EXPECT_EQ(gles::find_displays(gles::Platforms{""}), std::vector{eglGetDisplay(EGL_DEFAULT_DISPLAY)});
  EXPECT_FALSE(
      gles::extensions_of(gles::find_displays(gles::Platforms{"EGL_EXT_device_base EGL_EXT_platform_device"}).back())
          .empty());
}

TEST(GlContext, OneIsMadeWithNoExtensionAndHearsOfAReset) {
  EGLDisplay display = gles::find_displays().front();
  const std::string_view extensions = gles::extensions_of(display);
  const gles::EglBinding plain = gles::create_context(display, "EGL_none", false);
  EXPECT_NE(plain.draw, EGL_NO_SURFACE);
  EXPECT_TRUE(plain.bind());
  plain.destroy();

  const Device device = gles::open();
  GLint strategy = 0;
  glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
  EXPECT_EQ(strategy == GL_LOSE_CONTEXT_ON_RESET, extensions.contains("create_context_robustness"));
}

}  // namespace
}  // namespace tenon::test
