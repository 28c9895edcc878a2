#include "gpu/stream.hpp"

#include <algorithm>

namespace tenon::detail {

void Stream::update(DeviceState& device, const Source& source) {
  if (source.per_frame || is_busy(device)) {
    place(device, source);
    return;
  }
  update_home(device, source);
  placement_ = {home_, 0, source.size};
  placed_frame_ = 0;
  placed_version_ = source.version;
}

void Stream::update_home(DeviceState& device, const Source& source) {
  if (source.size > home_capacity_ || source.size < home_capacity_ / 4) {
    // Room to grow is given only to data that has grown before.
    const std::uint64_t roomy =
        home_ ? std::min(round_up(source.size + (source.size / 2), 4), device.limits().buffer_size) : 0;
    home_ = device.make_buffer(std::max(source.size, roomy), source.label);
    home_capacity_ = std::max(source.size, roomy);
    home_version_ = 0;
  }
  if (source.block == nullptr) {
    device.upload(*home_, 0, source.bytes);
  } else {
    for (const ByteRange& range : source.block->changes_since(home_version_))
      device.upload(*home_, range.offset, range.bytes);
    // An array that shrank would leave old elements in its padding.
    const std::uint64_t end = round_up(source.bytes.size(), 4);
    if (source.block->layout().type.is_runtime_sized())
      device.upload(*home_, end, std::vector<std::byte>(source.size - end));
  }
  home_version_ = source.version;
}

}  // namespace tenon::detail
