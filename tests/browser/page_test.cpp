// What only a browser does.

#include <emscripten/emscripten.h>

#include "support/device.hpp"

namespace tenon::test {
namespace {

ON_EVERY_BACKEND(InAPage);

TEST_P(InAPage, AReadArrivesInALaterFrameWithNoWait) {
  Pass{target, {.clear = std::array{1.0F, 0.0F, 0.0F, 0.0F}}}.end();
  Buffer buffer{device, 8};
  buffer.write(0, bytes("bytes up").first(8));
  const Pending<Image> picture = target.color().read_later();
  const auto content = buffer.read_later();
  Pass{target}.end();
  device.wait();
  while (!picture.is_ready() || !content.is_ready()) emscripten_sleep(1);
  EXPECT_EQ(reds(picture.wait()), (Reds{255, 255, 255, 255}));
  EXPECT_EQ(content.wait().at(7), std::byte{'p'});
  EXPECT_EQ(device.statistics().waits, 0U);
}

TEST_P(InAPage, IndicesThatAreCopiedOrChangedReachTheDraw) {
  Model model = points(pixel_shader());
  model.set_attributes({{"x", std::array{0.F, 1.F, 2.F, 3.F}}, {"value", std::array{5.F, 6.F, 7.F, 8.F}}});
  Buffer first{device, bytes(std::array<std::uint16_t, 2>{0, 1})};
  const Buffer second{device, bytes(std::array<std::uint16_t, 2>{3, 3})};
  model.set_indices(first, IndexFormat::uint16);
  EXPECT_EQ(draw(model), (Reds{5, 6, 0, 0}));
  first.write(0, bytes(std::array<std::uint16_t, 1>{2}));
  EXPECT_EQ(draw(model), (Reds{0, 6, 7, 0}));
  first.copy(0, second);
  EXPECT_EQ(draw(model), (Reds{0, 0, 0, 8}));
}

TEST(Canvas, OneThatIsNotThereIsNamed) {
  for (const char* selector : {"#absent", "body", "#("})
    EXPECT_REFUSED(window_of(selector), Id::name_unknown, selector);
  EXPECT_REFUSED((Surface{gles::open(), window_of("#view")}), Id::device_mismatch, ".window");
}

TEST(Canvas, OneThatNoStyleSizesKeepsItsPlaceOnADenseScreen) {
  emscripten_run_script("devicePixelRatio = 3");
  const Window window = window_of("#view");
  Surface surface{gles::open({.window = window}), window};
  for (int frame = 0; frame < 3; ++frame) {
    const RenderTarget target = surface.next();
    EXPECT_EQ((std::array{target.width(), target.height()}), (std::array{12U, 6U}));
    EXPECT_TRUE(surface.present());
  }
}

TEST(WebGl, WhatItLacksIsRefused) {
  const Device device = gles::open();
  EXPECT_EQ(device.info().glsl_version, "300 es");
  EXPECT_EQ(device.limits().storage_buffers, 0U);
  EXPECT_REFUSED(gles::open({.desktop = true}), Id::device_unavailable, "WebGL 2");
}

}  // namespace
}  // namespace tenon::test
