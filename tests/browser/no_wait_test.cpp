// Built without JSPI, as most programs are.

#include <tenon/webgpu.hpp>

#include "support/expect.hpp"

namespace tenon::test {
namespace {

TEST(WebGpuInAPage, AWaitIsRefusedWithItsCure) {
  EXPECT_REFUSED(webgpu::open(), Id::would_block, "open_later");
  const Pending<Device> device = webgpu::open_later();
  EXPECT_FALSE(device.is_ready());
  EXPECT_REFUSED(device.wait(), Id::would_block, "is_ready");
}

}  // namespace
}  // namespace tenon::test
