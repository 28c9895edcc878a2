#include <thread>

#include "base/report.hpp"
#include "gpu/resources.hpp"
#include "webgpu/backend.hpp"
#include "webgpu/enums.hpp"

namespace tenon::webgpu {
namespace {

WGPUTextureView view_of(const NativePtr& texture) { return static_cast<TextureObject&>(*texture).view.get(); }
WGPUBuffer buffer_of(const BufferRange& range) { return handle_of<WGPUBuffer>(*range.buffer.state()->native); }

struct Caught {
  bool done = false;
  std::optional<std::string> message;
};

void on_scope(WGPUPopErrorScopeStatus /*status*/, WGPUErrorType type, WGPUStringView message, void* data,
              void* /*unused*/) {
  auto& caught = *static_cast<Caught*>(data);
  if (type != WGPUErrorType_NoError) caught.message = to_text(message);
  caught.done = true;
}

}  // namespace

void wait_for(const bool& done, WGPUInstance instance, [[maybe_unused]] WGPUDevice device) {
  while (!done) {
#ifdef TENON_WGPU_NATIVE
    if (device != nullptr) {
      wgpuDevicePoll(device, 1, nullptr);
      continue;
    }
#endif
    wgpuInstanceProcessEvents(instance);
    std::this_thread::yield();
  }
}

void WebGpuBackend::checked(std::string_view what, const std::function<void()>& calls) {
  constexpr std::array filters{WGPUErrorFilter_Validation, WGPUErrorFilter_OutOfMemory};
  for (const WGPUErrorFilter filter : filters) wgpuDevicePushErrorScope(device(), filter);
  std::exception_ptr thrown;
  try {
    calls();
  } catch (...) {
    thrown = std::current_exception();
  }
  std::optional<std::string> message;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    Caught caught;
    WGPUPopErrorScopeCallbackInfo callback{};
    callback.mode = WGPUCallbackMode_AllowProcessEvents;
    callback.callback = on_scope;
    callback.userdata1 = &caught;
    wgpuDevicePopErrorScope(device(), callback);
    wait_for(caught.done, instance_.get(), device());
    if (!message) message = caught.message;
  }
  if (thrown) std::rethrow_exception(thrown);
  const std::lock_guard lock{health_->mutex};
  // wgpu-native reports a destroyed device as a validation error, and an adopted one has no callback of ours.
  if (message && message->find("device is lost") != std::string::npos) health_->lost = "it was destroyed or reset";
  if (health_->lost) fail(Id::device_lost, "the device was lost: {}", *health_->lost);
  if (message)
    fail(with_note(error(Id::driver_error, "WebGPU refused {}", what),
                   message->substr(0, message->find_last_not_of(" \n") + 1)));
}

WGPUCommandEncoder WebGpuBackend::encoder() {
  if (!encoder_) {
    Owned<WGPUCommandEncoder> made;
    checked("a command encoder", [&] { made = own(wgpuDeviceCreateCommandEncoder(device(), nullptr)); });
    encoder_ = std::move(made);
  }
  return encoder_.get();
}

void WebGpuBackend::begin_render_pass(const detail::Attachments& attachments, const PassOptions& options) {
  std::vector<WGPURenderPassColorAttachment> colors(attachments.colors.size());
  for (std::size_t i = 0; i < colors.size(); ++i) {
    colors[i].view = view_of(attachments.colors[i]);
    colors[i].depthSlice = WGPU_DEPTH_SLICE_UNDEFINED;
    colors[i].resolveTarget = attachments.resolves.empty() ? nullptr : view_of(attachments.resolves[i]);
    colors[i].loadOp = options.clear ? WGPULoadOp_Clear : WGPULoadOp_Load;
    colors[i].storeOp = WGPUStoreOp_Store;
    if (const auto& clear = options.clear) colors[i].clearValue = {(*clear)[0], (*clear)[1], (*clear)[2], (*clear)[3]};
  }
  WGPURenderPassDescriptor descriptor{};
  descriptor.colorAttachmentCount = colors.size();
  descriptor.colorAttachments = colors.data();
  WGPURenderPassDepthStencilAttachment depth{};
  if (attachments.depth) {
    depth.view = view_of(attachments.depth);
    depth.depthLoadOp = options.clear_depth ? WGPULoadOp_Clear : WGPULoadOp_Load;
    depth.depthStoreOp = WGPUStoreOp_Store;
    depth.depthClearValue = options.clear_depth.value_or(1);
    if (attachments.format.depth == TextureFormat::depth24plus_stencil8) {
      depth.stencilLoadOp = depth.depthLoadOp;
      depth.stencilStoreOp = WGPUStoreOp_Store;
    }
    descriptor.depthStencilAttachment = &depth;
  }
  own_pass_ = own(wgpuCommandEncoderBeginRenderPass(encoder(), &descriptor));
  render_pass_ = own_pass_.get();
}

void WebGpuBackend::begin_pass(Native* target, const PassOptions& options) {
  const auto* const object = static_cast<TargetObject*>(target);
  if (object != nullptr && object->foreign) {
    render_pass_ = object->foreign.get();
    return;
  }
  checked("the pass", [&] {
    if (object == nullptr) {
      compute_pass_ = own(wgpuCommandEncoderBeginComputePass(encoder(), nullptr));
    } else {
      begin_render_pass(object->attachments, options);
    }
  });
}

void WebGpuBackend::end_pass() {
  render_pass_ = nullptr;
  if (!own_pass_ && !compute_pass_) return;
  try {
    checked("the pass", [this] {
      if (own_pass_) wgpuRenderPassEncoderEnd(own_pass_.get());
      if (compute_pass_) wgpuComputePassEncoderEnd(compute_pass_.get());
    });
  } catch (const Error&) {
    pass_fault_ = std::current_exception();
  }
  own_pass_.reset();
  compute_pass_.reset();
}

void WebGpuBackend::set_pipeline(Native& pipeline) {
  if (compute_pass_) {
    wgpuComputePassEncoderSetPipeline(compute_pass_.get(), handle_of<WGPUComputePipeline>(pipeline));
  } else {
    wgpuRenderPassEncoderSetPipeline(render_pass_, handle_of<WGPURenderPipeline>(pipeline));
  }
}

void WebGpuBackend::set_bind_group(std::uint32_t group, Native& bind_group,
                                   std::span<const std::uint32_t> dynamic_offsets) {
  auto* const handle = handle_of<WGPUBindGroup>(bind_group);
  if (compute_pass_) {
    wgpuComputePassEncoderSetBindGroup(compute_pass_.get(), group, handle, dynamic_offsets.size(),
                                       dynamic_offsets.data());
  } else {
    wgpuRenderPassEncoderSetBindGroup(render_pass_, group, handle, dynamic_offsets.size(), dynamic_offsets.data());
  }
}

void WebGpuBackend::set_vertex_buffer(std::uint32_t slot, Native& buffer, std::uint64_t offset, std::uint64_t size) {
  wgpuRenderPassEncoderSetVertexBuffer(render_pass_, slot, handle_of<WGPUBuffer>(buffer), offset, size);
}

void WebGpuBackend::set_index_buffer(Native& buffer, IndexFormat format, std::uint64_t offset, std::uint64_t size) {
  wgpuRenderPassEncoderSetIndexBuffer(render_pass_, handle_of<WGPUBuffer>(buffer), to_native(format), offset, size);
}

void WebGpuBackend::draw(const detail::DrawCommand& command) {
  if (const BufferRange* indirect = command.indirect) {
    (command.indexed ? wgpuRenderPassEncoderDrawIndexedIndirect : wgpuRenderPassEncoderDrawIndirect)(
        render_pass_, buffer_of(*indirect), indirect->offset);
  } else if (command.indexed) {
    wgpuRenderPassEncoderDrawIndexed(render_pass_, command.count, command.instance_count, command.first,
                                     command.base_vertex, command.first_instance);
  } else {
    wgpuRenderPassEncoderDraw(render_pass_, command.count, command.instance_count, command.first,
                              command.first_instance);
  }
}

void WebGpuBackend::dispatch(const std::array<std::uint32_t, 3>& workgroups, const BufferRange* indirect) {
  if (indirect != nullptr) {
    wgpuComputePassEncoderDispatchWorkgroupsIndirect(compute_pass_.get(), buffer_of(*indirect), indirect->offset);
  } else {
    wgpuComputePassEncoderDispatchWorkgroups(compute_pass_.get(), workgroups[0], workgroups[1], workgroups[2]);
  }
}

void WebGpuBackend::submit() {
  const Owned<WGPUCommandEncoder> finished = std::move(encoder_);
  if (pass_fault_) std::rethrow_exception(std::exchange(pass_fault_, nullptr));
  if (!finished) return;
  // Submitting commands that failed here would abort wgpu-native.
  Owned<WGPUCommandBuffer> commands;
  checked("the commands", [&] { commands = own(wgpuCommandEncoderFinish(finished.get(), nullptr)); });
  auto* const handle = commands.get();
  checked("the submission", [&] { wgpuQueueSubmit(queue_.get(), 1, &handle); });
}

}  // namespace tenon::webgpu
