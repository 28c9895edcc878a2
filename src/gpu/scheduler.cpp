#include "gpu/scheduler.hpp"

#include <algorithm>

#include "base/report.hpp"

// Passes, draws, dispatches and submissions.

namespace tenon::detail {
namespace {

template <class Visit>
void each_attachment(const Attachments& target, const Visit& visit) {
  for (const auto* list : {&target.colors, &target.resolves}) {
    for (const Attachment& attachment : *list) {
      if (attachment.texture) visit(attachment);
    }
  }
  if (target.depth.texture) visit(target.depth);
}

}  // namespace

Scheduler::Scheduler(Backend& backend, std::shared_ptr<DeviceStatistics> statistics)
    : backend_(backend),
      statistics_(std::move(statistics)),
      budget_(backend, *statistics_),
      arena_(*this, *statistics_),
      own_(*statistics_),
      foreign_(*statistics_) {}

void Scheduler::keep(Tracked& object) {
  // What goes into a pass of the user's own is in the driver's hands before the call returns.
  const bool is_handed_over = open_.target != nullptr && open_.target->is_users;
  if (!is_handed_over && !timeline_.is_unsubmitted(object.kept_at)) {
    kept_.push_back(object.shared_from_this());
    // It weighs only at its first use, since what lives from frame to frame is not work in progress.
    if (object.kept_at == 0) budget_.weigh(object.bytes);
  }
  if (!is_foreign(open_)) object.kept_at = timeline_.now();
}

void Scheduler::note(const Use& use) {
  keep(*use.resource);
  if (use.sampler != nullptr) keep(*use.sampler);
  timeline_.note(use, is_foreign(open_));
  is_urgent_ |= use.resource->is_lent && backend_.capabilities.shares_context;
}

void Scheduler::check_attachments(const Attachments& target) const {
  each_attachment(target,
                  [this](const Attachment& each) { timeline_.check_own({each.texture.get(), "the target", true}); });
}

void Scheduler::note_attachments(const Attachments& target) {
  each_attachment(target, [this](const Attachment& each) { note({each.texture.get()}); });
}

void Scheduler::record_merged(Batch& batch, const Work& work) {
  Variant& variant = *batch.variant;
  Variant::Window& window = variant.window;
  DrawArguments arguments = batch.key.arguments;
  for (std::uint32_t record = batch.first_record; batch.count > 0; batch.count -= arguments.instance_count) {
    if (window.submissions != timeline_.submissions() || window.used == variant.capacity) {
      const auto [placement, bytes] = arena_.reserve(std::uint64_t{variant.capacity} * variant.stride,
                                                     std::max(backend_.info.limits.uniform_offset_alignment, 16U));
      variant.bind(*placement.buffer);
      window = {bytes, static_cast<std::uint32_t>(placement.offset), 0, timeline_.submissions()};
      keep(*variant.pipeline);
      keep(*variant.group);
      note({placement.buffer});
      budget_.weigh(placement.size);
    }
    arguments.first_instance = window.used;
    arguments.instance_count = std::min(batch.count, variant.capacity - window.used);
    record = batches_.copy_records(record, arguments.instance_count, variant.stride,
                                   window.bytes + (std::size_t{window.used} * variant.stride));
    window.used += arguments.instance_count;
    batch.groups.back().bind_group = variant.group;
    batch.groups.back().dynamic_offsets.assign(1, window.offset);
    own_.draw(work, arguments);
  }
}

void Scheduler::record_batches() {
  try {
    for (Batch* batch : batches_.arranged()) {
      const Work work{*batch->pipeline, batch->groups,      batch->loose_uniforms, &batch->mesh,
                      nullptr,          &batch->pass_state, batch->key.pass_state};
      batch->variant ? record_merged(*batch, work) : own_.draw(work, batch->key.arguments);
    }
  } catch (...) {
    batches_.clear();
    throw;
  }
  batches_.clear();
}

void Scheduler::add_barrier() {
  issue_batches();
  own_.add(command::Barrier{});
  timeline_.note_barrier();
  ++statistics_->barriers;
}

void Scheduler::close(const Loads* last) {
  issue_batches();
  if (open_.number != 0 && !is_foreign(open_)) {
    // The loads of the open pass are the list's last, unless it began in an earlier list.
    if (own_.list.loads.empty()) own_.list.loads.emplace_back();
    // Only the last part of a pass that was split may discard.
    if (last != nullptr) {
      own_.list.loads.back().discards = last->discards;
      own_.list.loads.back().discards_depth = last->discards_depth;
    }
    own_.add(command::EndPass{static_cast<std::uint32_t>(own_.list.loads.size() - 1)});
    if (open_.target != nullptr) kept_.push_back(open_.target->shared_from_this());
  }
  open_ = {};
}

void Scheduler::open(PassKey pass, const Loads& loads) {
  close();
  // A barrier between passes is cheap, and spares the new one a split.
  if (timeline_.has_open_writes()) add_barrier();
  timeline_.advance();
  open_ = pass;
  recorder_ = is_foreign(pass) ? &foreign_ : &own_;
  recorder_->forget();
  if (is_foreign(pass)) return;
  own_.add(command::BeginPass{pass.target, static_cast<std::uint32_t>(own_.list.loads.size())});
  own_.list.loads.push_back(loads);
  budget_.weigh(pass_weight);
}

Tick Scheduler::begin_pass(Attachments& target, const Loads& loads) {
  check_attachments(target);
  const PassKey pass{&target, timeline_.advance()};
  open(pass, loads);
  note_attachments(target);
  try {
    settle();
  } catch (...) {
    open_ = {};
    throw;
  }
  return pass.number;
}

void Scheduler::end_pass(PassKey pass, const Loads& loads) {
  if (open_.number == pass.number) close(&loads);
  if (!is_foreign(pass)) submit();
}

void Scheduler::gather_uses(const Work& work) {
  uses_.clear();
  for (const BoundGroup& group : work.groups) uses_.append_range(group.uses);
  if (work.mesh != nullptr) uses_.append_range(work.mesh->uses);
  if (work.indirect != nullptr) uses_.push_back({work.indirect->buffer, "the indirect arguments"});
}

void Scheduler::check_uses(PassKey pass) const {
  if (!backend_.capabilities.orders_within_passes) check_aliasing(uses_);
  for (const Use& use : uses_) {
    if (use.resource->is_turned) {
      fail(with_note(
          error(Id::target_unsupported,
                "'{}' would be upside down on this device, as it was drawn with a RenderTarget's textures", use.name),
          "make every attachment of that pass as a Texture"));
    }
    if (is_foreign(pass)) {
      Timeline::check_foreign(use, pass.number);
    } else {
      timeline_.check_own(use);
    }
  }
  if (pass.target == nullptr) return;
  check_attachments(*pass.target);
  each_attachment(*pass.target, [this](const Attachment& each) {
    const auto meets = [&](const Use& use) { return use.meets(each.texture.get(), each.part); };
    if (const auto use = std::ranges::find_if(uses_, meets); use != uses_.end()) {
      fail(with_note(error(Id::buffer_in_use, "'{}' is a texture that this pass draws to", use->name),
                     "read it in a later pass, or bind a view of other levels or layers"));
    }
  });
}

void Scheduler::admit(PassKey pass, const Work& work) {
  gather_uses(work);
  check_uses(pass);

  if (!is_foreign(pass) &&
      std::ranges::any_of(uses_, [this](const Use& use) { return timeline_.needs_barrier(use); })) {
    if (open_.target != nullptr && !backend_.capabilities.orders_within_passes) close();
    add_barrier();
  }
  if (open_.number != pass.number) open(pass, {});
  for (const Use& use : uses_) note(use);
  if (pass.target != nullptr) {
    note_attachments(*pass.target);
    is_urgent_ |= pass.target->is_users;
  }

  // What only reads needs no second look in this tick, since a write to any of it would come after a barrier.
  const Tick now = timeline_.now();
  keep(work.pipeline);
  work.pipeline.admitted_at = is_urgent_ || std::ranges::any_of(uses_, &Use::writes) ? 0 : now;
  for (const BoundGroup& group : work.groups) {
    keep(*group.bind_group);
    group.bind_group->admitted_at = work.pipeline.admitted_at;
  }
  if (work.mesh != nullptr) work.mesh->admitted_at = work.pipeline.admitted_at;
}

void Scheduler::dispatch(const Work& work, const std::array<std::uint32_t, 3>& workgroups) {
  admit(compute_pass, work);
  own_.dispatch(work, workgroups);
  budget_.weigh(pass_weight);
  settle();
}

void Scheduler::settle() {
  if (std::exchange(is_urgent_, false)) {
    if (open_.target == nullptr) return submit();
    if (open_.target->is_interleaved) recorder_->forget();
    if (is_foreign(open_)) {
      backend_.draw_into(*open_.target->native, foreign_.list);
      foreign_.list.clear();
    } else {
      run();
    }
  }
  if (budget_.is_spent()) submit();
}

void Scheduler::run() {
  // The work is over even if the driver refuses it, so the books are closed either way.
  const auto close_books = [this] {
    for (const std::shared_ptr<Tracked>& object : kept_) {
      if (object.use_count() == 1) budget_.add_pending(object->bytes);
    }
    kept_.clear();
    own_.list.clear();
    own_.list.continues_pass = open_.number != 0;
    has_uploads_ = false;
    timeline_.note_submission();
    if (!timeline_.has_foreign_draws()) arena_.recycle();
    if (arena_.is_released()) batches_ = {};
  };
  try {
    issue_batches();
    if (timeline_.has_open_writes()) add_barrier();
    arena_.upload();
    if (has_uploads_ || !own_.list.commands.empty()) {
      ++statistics_->submits;
      backend_.submit(own_.list);
    }
  } catch (...) {
    open_ = {};
    close_books();
    throw;
  }
  close_books();
  budget_.note_submission();
}

void Scheduler::submit() {
  close();
  is_urgent_ = false;
  backend_.require_reachable();
  run();
}

void Scheduler::end_frame() {
  if (timeline_.has_unflushed_foreign_draws() && !arena_.is_uploaded()) {
    fail(with_note(error(Id::frame_unflushed, "the frame's data was never uploaded, so your pass drew without it"),
                   "call flush() before you submit"));
  }
  timeline_.note_frame();
  submit();
}

void Scheduler::wait() {
  submit();
  budget_.wait();
  if (!timeline_.has_foreign_draws()) arena_.release();
  own_.list = {};
  batches_ = {};
}

}  // namespace tenon::detail
