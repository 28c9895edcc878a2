#include "frames.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tenon::bench {
namespace {

auto animated(const Frame& frame) {
  return [frame, number = 0U]() mutable { frame(number++); };
}

/// Enough frames for buffers to reach their final size and be used again.
Bytes pictures_of(const Frame& frame, const std::function<Bytes()>& read, std::string_view workload) {
  Bytes pictures;
  for (unsigned number = 0; number < 4; ++number) {
    frame(number);
    const Bytes pixels = read();
    std::size_t lit = 0;
    for (std::size_t blue = 2; blue < pixels.size(); blue += 4) lit += pixels[blue] != std::byte{0} ? 1 : 0;
    require_same_work(lit >= pixels.size() / 4 / 10, workload);
    pictures.append_range(pixels);
  }
  return pictures;
}

}  // namespace

DrawWorkload::DrawWorkload(const std::string& name, std::size_t objects, const RenderTarget& target, const Frame& frame)
    : name_(name),
      read_([target] { return target.read_pixels().pixels; }),
      pictures_(pictures_of(frame, read_, name)),
      workload_(name, objects, animated(frame), read_) {}

void DrawWorkload::against(const std::string& baseline, double goal, const Frame& frame,
                           const std::function<Bytes()>& read) const {
  require_same_work(pictures_of(frame, read ? read : read_, name_) == pictures_, name_ + " against " + baseline);
  workload_.draining(read ? read : read_).against(baseline, goal, animated(frame));
}

RenderTarget make_target(const Device& device, const RenderTargetOptions& options) {
  fmt::print("{}: {}, offsets of {}\n", device.info().api, device.info().adapter,
             device.limits().uniform_offset_alignment);
  return RenderTarget{device, options};
}

}  // namespace tenon::bench
