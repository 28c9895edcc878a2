#include <tenon/gpu/buffer.hpp>

#include <algorithm>

#include "base/report.hpp"
#include "gpu/resources.hpp"

namespace tenon {
namespace {

using detail::BufferUse;

void require_use(const detail::BufferState& buffer, BufferUse use, std::string_view name) {
  static constexpr std::array usages{"Vertex", "Index", "Uniform", "Storage", "Indirect", "CopySrc", "CopyDst"};
  const auto bit = static_cast<unsigned>(use);
  if ((buffer.uses >> bit & 1U) == 0)
    fail(Id::binding_range, "the buffer for {} was not made with the {} usage", name, usages.at(bit));
}

}  // namespace

void detail::check_range(const DeviceState& device, const BufferRange& range, BufferUse use, std::uint64_t align,
                         std::string_view name) {
  require_same_device(device, *range.buffer.state()->device, "buffer");
  std::ignore = BufferRange{range.buffer, range.offset, range.size};  // Its members are the caller's to change.
  require_use(*range.buffer.state(), use, name);
  if (range.offset % align != 0)
    fail(Id::binding_range, "the offset {} for {} is not a multiple of {}", range.offset, name, align);
}

void detail::check_indirect(const DeviceState& device, const BufferRange& arguments, std::uint64_t words) {
  check_range(device, arguments, BufferUse::indirect, 4, "the indirect arguments");
  if (arguments.size < words * 4)
    fail(Id::binding_range, "the indirect arguments take {} bytes, but the range has {}", words * 4, arguments.size);
}

Buffer::Buffer(const Device& device, std::uint64_t size, std::string_view label)
    : state_(std::make_shared<detail::BufferState>(
          detail::BufferState{device.state(), device.state()->make_buffer(size, label), size})) {}

Buffer::Buffer(const Device& device, std::span<const std::byte> bytes, std::string_view label)
    : Buffer(device, bytes.size(), label) {
  state_->device->upload(*state_->native, 0, bytes);
}

std::uint64_t Buffer::size() const noexcept { return state_->size; }

void Buffer::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  std::ignore = BufferRange{*this, offset, bytes.size()};
  require_use(*state_, BufferUse::write, "a write");
  detail::DeviceState& device = *state_->device;
  device.settle(*state_->native);
  const std::uint64_t end = offset + bytes.size();
  if (offset % 4 == 0 && (end % 4 == 0 || end == size())) {
    device.upload(*state_->native, offset, bytes);
    return;
  }
  // The GPU takes whole words, and their other bytes must stay as they are.
  const std::uint64_t start = offset / 4 * 4;
  std::vector<std::byte> words = read(start, std::min(round_up(end, 4), size()) - start);
  std::ranges::copy(bytes, words.data() + (offset - start));
  device.upload(*state_->native, start, words);
}

std::vector<std::byte> Buffer::read(std::uint64_t offset, std::optional<std::uint64_t> size) const {
  const BufferRange range{*this, offset, size};
  require_use(*state_, BufferUse::read, "a read");
  state_->device->flush();
  if (range.size == 0) return {};
  const std::uint64_t lead = offset % 4;
  std::vector<std::byte> bytes(round_up(lead + range.size, 4));
  state_->device->backend().read_buffer(*state_->native, offset - lead, bytes);
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(lead));
  bytes.resize(range.size);
  return bytes;
}

BufferRange::BufferRange(const Buffer& whole, std::uint64_t start, std::optional<std::uint64_t> bytes)
    : buffer(whole), offset(start), size(bytes.value_or(whole.size() - std::min(start, whole.size()))) {
  if (offset > whole.size() || size > whole.size() - offset) {
    fail(Id::binding_range, "{} bytes at offset {} do not fit a buffer of {}", size, offset, whole.size());
  }
}

}  // namespace tenon
