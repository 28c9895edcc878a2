#include <algorithm>

#include "base/report.hpp"
#include "gpu/cache_key.hpp"
#include "gpu/pass_state.hpp"

namespace tenon {
namespace detail {
namespace {

template <class T>
T& grown_to(std::vector<T>& list, std::size_t index) {
  if (index >= list.size()) list.resize(index + 1);
  return list[index];
}

}  // namespace

PassState::PassState(DeviceState& device) : device_(device), exclusive_(!device.backend().draws_at_once) {}

PassState::PassState(const RenderTargetState& target)
    : owner_(target.device),
      device_(*owner_),
      target_(target.native),
      attachments_(target.attachments),
      exclusive_(!device_.backend().draws_at_once) {
  identify_format();
}

PassState::PassState(std::shared_ptr<DeviceState> device, NativePtr native, RenderTargetFormat format, Sharing sharing)
    : owner_(std::move(device)),
      device_(*owner_),
      target_(std::move(native)),
      attachments_{.format = std::move(format)},
      foreign_(!device_.backend().draws_at_once),
      exclusive_(sharing == Sharing::exclusive) {
  identify_format();
}

void PassState::identify_format() {
  CacheKey key;
  add_to_key(key, format());
  format_id_ = device_.intern(key.text());
}

bool PassState::draws_to(const Native& texture) const noexcept {
  const auto is_it = [&](const NativePtr& attachment) { return attachment.get() == &texture; };
  return is_it(attachments_.depth) || std::ranges::any_of(attachments_.colors, is_it) ||
         std::ranges::any_of(attachments_.resolves, is_it);
}

void PassState::begin(const PassOptions& options) {
  pipeline_ = nullptr;
  program_ = nullptr;
  mesh_revision_ = 0;
  for (Placement& placement : vertex_buffers_) placement.buffer = nullptr;
  index_buffer_.buffer = nullptr;
  if (target_) use(target_);
  for (const auto* textures : {&attachments_.colors, &attachments_.resolves}) {
    for (const NativePtr& texture : *textures) use(texture);
  }
  device_.backend().begin_pass(target_.get(), options);
}

void PassState::change_pipeline(const NativePtr& pipeline, const Native& program) {
  if (std::exchange(program_, &program) != &program) {
    for (Group& group : groups_) group.bind_group = nullptr;
    for (std::vector<std::byte>& bytes : loose_uniforms_) bytes.clear();
  }
  pipeline_ = pipeline;
  ++device_.statistics.state_changes;
  device_.backend().set_pipeline(*pipeline);
}

void PassState::change_bind_group(std::uint32_t group, const NativePtr& bind_group, std::size_t dynamic_offsets) {
  Group& current = grown_to(groups_, group);
  current.dynamic_offsets.resize(dynamic_offsets);
  current.bind_group = bind_group;
}

void PassState::set_loose_uniform(std::size_t index, std::span<const std::byte> bytes) {
  std::vector<std::byte>& current = grown_to(loose_uniforms_, index);
  if (std::ranges::equal(current, bytes)) return;
  current.assign(bytes.begin(), bytes.end());
  ++device_.statistics.state_changes;
  device_.backend().set_loose_uniform(index, bytes);
}

void PassState::change_vertex_buffer(std::uint32_t slot, const Placement& placement, std::uint64_t skip) {
  Placement& current = grown_to(vertex_buffers_, slot);
  current = {placement.buffer, placement.offset + skip, placement.size - skip};
  ++device_.statistics.state_changes;
  device_.backend().set_vertex_buffer(slot, *current.buffer, current.offset, current.size);
}

void PassState::change_index_buffer(const Placement& placement, IndexFormat format) {
  index_buffer_ = placement;
  index_format_ = format;
  ++device_.statistics.state_changes;
  device_.backend().set_index_buffer(*placement.buffer, format, placement.offset, placement.size);
}

}  // namespace detail

Pass::Pass(const RenderTarget& target, const PassOptions& options) {
  if (options.clear_depth && std::clamp(*options.clear_depth, 0.0F, 1.0F) != *options.clear_depth) {
    fail(Id::invalid_argument, "the depth to clear to must be from 0 to 1, not {}", *options.clear_depth);
  }
  for (const Texture& color : target.state()->colors)
    target.state()->device->require_no_foreign_use(*color.state()->native);
  if (const std::optional<Texture>& depth = target.state()->depth)
    target.state()->device->require_no_foreign_use(*depth->state()->native);
  state_ = std::make_unique<detail::PassState>(*target.state());
  try {
    state_->device().activate(*state_);
    state_->begin(options);
    state_->device().finish_command();
  } catch (...) {
    end_quietly();
    throw;
  }
}

Pass::Pass(std::unique_ptr<detail::PassState> state) noexcept : state_(std::move(state)) {}
Pass::Pass(Pass&& other) noexcept = default;

Pass& Pass::operator=(Pass&& other) noexcept {
  if (this == &other) return *this;
  end_quietly();
  state_ = std::move(other.state_);
  return *this;
}

Pass::~Pass() { end_quietly(); }

void Pass::end() {
  const std::unique_ptr<detail::PassState> ended = std::move(state_);
  if (ended) ended->end();
}

void Pass::end_quietly() noexcept {
  const std::unique_ptr<detail::PassState> ended = std::move(state_);
  try {
    if (ended) ended->end();
  } catch (...) {
    ended->device().defer(std::current_exception());
  }
}

detail::PassState& Pass::state() const {
  if (!state_) fail(Id::pass_ended, "the pass has ended");
  return *state_;
}

}  // namespace tenon
