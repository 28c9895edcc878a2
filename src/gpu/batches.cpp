#include "gpu/batches.hpp"

#include <algorithm>

#include "base/scalar_io.hpp"

namespace tenon::detail {
namespace {

std::uint64_t hash_of(const Deferral& draw) noexcept {
  const auto mix = [](std::uint64_t sum, std::uint64_t part) { return (sum + part) * 0x9E3779B97F4A7C15U; };
  std::uint64_t sum = mix(mix(mix(draw.key.pipeline, draw.key.mesh << 20U), draw.key.pass_state),
                          draw.key.arguments.first + (std::uint64_t{draw.key.arguments.count} << 20U) +
                              static_cast<std::uint32_t>(draw.key.arguments.base_vertex));
  for (const std::uint32_t slot : draw.variant->shared_slots) {
    const Content content = draw.marks[slot].content();
    sum = mix(sum, content.id + (content.detail << 20U) + content.extent + (content.extent >> 20U));
  }
  return sum >> 32U;
}

void copy_state(Batch& batch, const Work& work, bool has_records) {
  batch.pipeline = &work.pipeline;
  batch.room_for_groups.resize(std::max(batch.room_for_groups.size(), work.groups.size() + 1));
  batch.groups = std::span{batch.room_for_groups}.first(work.groups.size() + (has_records ? 1 : 0));
  for (std::size_t i = 0; i < work.groups.size(); ++i) {
    batch.groups[i].bind_group = work.groups[i].bind_group;
    batch.groups[i].dynamic_offsets = work.groups[i].dynamic_offsets;
  }
  batch.loose_bytes.clear();
  batch.loose_uniforms.clear();
  for (const std::span<const std::byte> bytes : work.loose_uniforms) batch.loose_bytes.append_range(bytes);
  for (const std::byte* start = batch.loose_bytes.data(); const std::span<const std::byte> bytes : work.loose_uniforms)
    batch.loose_uniforms.emplace_back(std::exchange(start, start + bytes.size()), bytes.size());
  batch.mesh.id = work.mesh->id;
  batch.mesh.vertices = work.mesh->vertices;
  batch.mesh.indices = work.mesh->indices;
  batch.mesh.index_format = work.mesh->index_format;
  batch.pass_state = *work.pass_state;
}

/// Dearer changes of state come first.
bool comes_before(const Batch* a, const Batch* b) noexcept {
  if (a->key.pass_state != b->key.pass_state || a->pipeline != b->pipeline)
    return std::tie(a->key.pass_state, a->pipeline->id) < std::tie(b->key.pass_state, b->pipeline->id);
  for (std::size_t i = 0; i < a->groups.size() - (a->variant ? 1 : 0); ++i) {
    if (a->groups[i].bind_group != b->groups[i].bind_group)
      return a->groups[i].bind_group->id < b->groups[i].bind_group->id;
  }
  return std::tie(a->key.mesh, a) < std::tie(b->key.mesh, b);
}

}  // namespace

Batch* Batches::find(const Deferral& draw) noexcept {
  if (table_.empty()) return nullptr;
  const std::uint64_t hash = hash_of(draw);
  for (std::uint64_t at = hash; table_[at & (table_.size() - 1)] != 0; ++at) {
    Batch& batch = pool_[table_[at & (table_.size() - 1)] - 1];
    if (batch.hash == hash && takes(batch, draw)) return &batch;
  }
  return nullptr;
}

void Batches::index(std::uint32_t batch) noexcept {
  if (!pool_[batch].variant) return;
  std::uint64_t at = pool_[batch].hash;
  while (table_[at & (table_.size() - 1)] != 0) ++at;
  table_[at & (table_.size() - 1)] = batch + 1;
}

void Batches::open(const Work& work, const Deferral& draw) {
  if (used_ == pool_.size()) pool_.emplace_back();
  Batch& batch = pool_[used_];
  make_current(batch, draw.marks);
  batch.key = draw.key;
  batch.variant = draw.variant;
  batch.count = 0;
  copy_state(batch, work, draw.variant != nullptr);
  if (draw.variant) {
    batch.pipeline = draw.variant->pipeline;
    for (const auto& [group, place] : draw.variant->idle_offsets) batch.groups[group].dynamic_offsets[place] = 0;
    batch.shared.clear();
    batch.shared_blocks.clear();
    for (const std::uint32_t slot : draw.variant->shared_slots) {
      batch.shared.push_back(draw.marks[slot].content());
      if (const Block* block = draw.marks[slot].block) batch.shared_blocks.emplace_back(block, block->version());
    }
    add_record(batch, draw.marks);
  }
  is_any_order_ = draw.is_any_order;
  if (is_any_order_) {
    if (std::size_t{used_} * 4 >= table_.size()) {
      table_.assign(std::max<std::size_t>(table_.size() * 2, 64), 0);
      for (std::uint32_t earlier = 0; earlier < used_; ++earlier) index(earlier);
    }
    if (draw.variant) batch.hash = hash_of(draw);
    index(used_);
  }
  ++used_;
}

std::span<Batch* const> Batches::arranged() {
  order_.clear();
  for (Batch& batch : std::span{pool_}.first(used_)) order_.push_back(&batch);
  if (is_any_order_) std::ranges::sort(order_, comes_before);
  return order_;
}

std::uint32_t Batches::copy_records(std::uint32_t record, std::uint32_t count, std::uint32_t stride,
                                    std::byte* to) const noexcept {
  const std::byte* const records = records_.data();
  for (; count > 0; --count, to += stride) {
    copy_fresh_bytes(to, records + record, stride);
    record = load<std::uint32_t>(records + record - link_size);
  }
  return record;
}

void Batches::clear() noexcept {
  for (Batch& batch : std::span{pool_}.first(used_)) {
    batch.variant = nullptr;
    for (BoundGroup& group : batch.groups) group.bind_group = nullptr;
  }
  if (is_any_order_) table_.clear();
  last_call_.model = used_ = record_bytes_ = 0;
}

}  // namespace tenon::detail
