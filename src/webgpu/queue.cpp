#include "base/report.hpp"
#include "base/to_size.hpp"
#include "webgpu/backend.hpp"
#include "webgpu/encoder.hpp"

// Giving work to the GPU, and hearing back from it.

namespace tenon::webgpu {
namespace {

struct Answer {
  bool done = false;
  std::optional<std::string> fault;
};

/// It owns a share of the answer, since the download may be dropped first.
void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void* data, void* /*unused*/) {
  const std::unique_ptr<std::shared_ptr<Answer>> share{static_cast<std::shared_ptr<Answer>*>(data)};
  if (status != WGPUMapAsyncStatus_Success) (*share)->fault = to_text(message);
  (*share)->done = true;
}

class Mapping final : public detail::Download {
 public:
  Mapping(WebGpuBackend& backend, NativePtr buffer, std::uint64_t size)
      : backend_(backend), buffer_(std::move(buffer)), size_(size) {
    backend_.checked("a read-back", [this] {
      WGPUBufferMapCallbackInfo callback{};
      callback.mode = WGPUCallbackMode_AllowProcessEvents;
      callback.callback = on_mapped;
      callback.userdata1 = new std::shared_ptr<Answer>{answer_};
      wgpuBufferMapAsync(handle_of<WGPUBuffer>(*buffer_), WGPUMapMode_Read, 0, size_, callback);
    });
  }

  bool is_ready() override {
    if (!answer_->done) backend_.poll(false);
    return answer_->done;
  }

  void read(const std::function<void(std::span<const std::byte>)>& take) override {
    while (!answer_->done) backend_.poll(true);
    backend_.require_device();
    backend_.throw_fault();
    if (answer_->fault) fail(Id::driver_error, "the GPU's bytes could not be read: {}", *answer_->fault);
    if (mapped_ == nullptr) mapped_ = wgpuBufferGetConstMappedRange(handle_of<WGPUBuffer>(*buffer_), 0, size_);
    take({static_cast<const std::byte*>(mapped_), to_size(size_)});
  }

 private:
  WebGpuBackend& backend_;
  NativePtr buffer_;
  std::uint64_t size_;
  std::shared_ptr<Answer> answer_ = std::make_shared<Answer>();
  const void* mapped_ = nullptr;
};

}  // namespace

void WebGpuBackend::poll(bool waits) {
  require_device();
  process_events(instance_.get(), device(), waits);
}

void WebGpuBackend::submit(const std::function<void(WGPUCommandEncoder, Blitter&)>& encode) {
  // Submitting commands that failed here would abort wgpu-native.
  Owned<WGPUCommandBuffer> commands;
  const auto finish = [&] {
    const Owned<WGPUCommandEncoder> encoder = own(wgpuDeviceCreateCommandEncoder(device(), nullptr));
    encode(encoder.get(), blitter_);
    commands = own(wgpuCommandEncoderFinish(encoder.get(), nullptr));
  };
  checked("the commands", std::cref(finish));
  auto* const handle = commands.get();
  checked("the submission", [&] { wgpuQueueSubmit(queue_.get(), 1, &handle); });
  throw_fault();
}

void WebGpuBackend::submit(const detail::CommandList& list) {
  submit([&list](WGPUCommandEncoder encoder, Blitter& blitter) { Encoder{encoder, blitter}.run(list); });
}

void WebGpuBackend::draw_into(Native& pass, const detail::CommandList& list) {
  Encoder{handle_of<WGPURenderPassEncoder>(pass)}.run(list);
}

void WebGpuBackend::add_fence(std::uint64_t number) {
  wgpuQueueOnSubmittedWorkDone(queue_.get(), health_->on_fence(number));
}

std::uint64_t WebGpuBackend::passed_fence(std::uint64_t least) {
  while (health_->passed_fence() < least) poll(true);
  return health_->passed_fence();
}

std::unique_ptr<detail::Download> WebGpuBackend::download(const NativePtr& buffer, std::uint64_t size) {
  return std::make_unique<Mapping>(*this, buffer, size);
}

}  // namespace tenon::webgpu
