#include "gpu/reading.hpp"

namespace tenon::detail {

Reading::Reading(std::vector<std::byte> bytes, Decode decode)
    : decode_(std::move(decode)), at_hand_(std::move(bytes)) {}

Reading::Reading(const BufferState& buffer, ByteSpan part, Decode decode)
    : device_(buffer.device), decode_(std::move(decode)), wanted_{part.offset % 4, part.size} {
  require_usage(buffer, BufferUsage::copy_from, "a read");
  if (part.size == 0) return;
  // Whole words are copied fastest.
  const std::uint64_t start = part.offset - wanted_.offset;
  const std::uint64_t end =
      std::min(round_up(part.offset + part.size, 4), std::max(buffer.size, buffer.resource->bytes));
  fetched_ = device_->scheduler().fetch({buffer.resource.get(), start, end - start});
  start_download();
}

Reading::Reading(std::shared_ptr<DeviceState> device, ResourcePtr fetched, Decode decode)
    : device_(std::move(device)),
      decode_(std::move(decode)),
      fetched_(std::move(fetched)),
      wanted_{0, fetched_->bytes} {
  start_download();
}

void Reading::start_download() {
  device_->throw_deferred();
  download_ = device_->backend().download(fetched_->native, fetched_->bytes);
  device_->statistics().downloaded_bytes += fetched_->bytes;
}

void Reading::finish(void* value) {
  if (!download_) return decode_(at_hand_, value);
  if (!download_->is_ready()) ++device_->statistics().waits;
  download_->read(
      [&](std::span<const std::byte> bytes) { decode_(bytes.subspan(wanted_.offset, wanted_.size), value); });
}

}  // namespace tenon::detail
