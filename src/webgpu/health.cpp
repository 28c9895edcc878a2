#include "webgpu/health.hpp"

#include <bit>
#include <map>
#include <mutex>

#include "base/report.hpp"

namespace tenon::webgpu {
namespace {

struct Reports {
  std::optional<std::string> loss;
  std::optional<std::string> fault;
  std::uint64_t passed_fence = 0;
};

struct Registry {
  std::mutex mutex;
  std::map<std::uintptr_t, Reports> devices;
};

/// It is never destroyed, so that a device may be a global.
Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

template <class Change>
void report(std::uintptr_t number, const Change& change) {
  const std::lock_guard lock{registry().mutex};
  if (const auto found = registry().devices.find(number); found != registry().devices.end()) change(found->second);
}

/// Revisions of webgpu.h differ in what else this callback is given.
void pass_fence(WGPUQueueWorkDoneStatus /*status*/, void* device, void* fence) {
  report(std::bit_cast<std::uintptr_t>(device), [fence](Reports& reports) {
    reports.passed_fence = std::max<std::uint64_t>(reports.passed_fence, std::bit_cast<std::uintptr_t>(fence));
  });
}

}  // namespace

Health::Health() : number_(static_cast<std::uintptr_t>(detail::fresh_id())) {
  const std::lock_guard lock{registry().mutex};
  registry().devices.try_emplace(number_);
}

Health::~Health() {
  const std::lock_guard lock{registry().mutex};
  registry().devices.erase(number_);
}

WGPUDeviceLostCallbackInfo Health::on_loss() const noexcept {
  WGPUDeviceLostCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;
  info.userdata1 = std::bit_cast<void*>(number_);
  info.callback = [](const WGPUDevice* /*device*/, WGPUDeviceLostReason /*reason*/, WGPUStringView message,
                     void* number, void* /*unused*/) {
    report(std::bit_cast<std::uintptr_t>(number), [&](Reports& reports) { reports.loss = to_text(message); });
  };
  return info;
}

WGPUUncapturedErrorCallbackInfo Health::on_fault() const noexcept {
  WGPUUncapturedErrorCallbackInfo info{};
  info.userdata1 = std::bit_cast<void*>(number_);
  info.callback = [](const WGPUDevice* /*device*/, WGPUErrorType /*type*/, WGPUStringView message, void* number,
                     void* /*unused*/) {
    report(std::bit_cast<std::uintptr_t>(number),
           [&](Reports& reports) { reports.fault = reports.fault.value_or(to_text(message)); });
  };
  return info;
}

WGPUQueueWorkDoneCallbackInfo Health::on_fence(std::uint64_t number) const noexcept {
  WGPUQueueWorkDoneCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;
  info.userdata1 = std::bit_cast<void*>(number_);
  info.userdata2 = std::bit_cast<void*>(static_cast<std::uintptr_t>(number));
#ifdef WGPU_VERTEX_ATTRIBUTE_INIT
  info.callback = [](WGPUQueueWorkDoneStatus status, WGPUStringView /*message*/, void* device, void* fence) {
    pass_fence(status, device, fence);
  };
#else
  info.callback = pass_fence;
#endif
  return info;
}

void Health::note_loss(std::string reason) const {
  report(number_, [&](Reports& reports) { reports.loss = std::move(reason); });
}

void Health::require_device() const {
  report(number_, [](const Reports& reports) {
    if (reports.loss) fail(Id::device_lost, "the device was lost: {}", *reports.loss);
  });
}

void Health::throw_fault() const {
  report(number_, [](Reports& reports) {
    if (reports.fault)
      fail(with_note(error(Id::driver_error, "WebGPU refused an earlier call"), *std::exchange(reports.fault, {})));
  });
}

std::uint64_t Health::passed_fence() const {
  std::uint64_t passed = 0;
  report(number_, [&](const Reports& reports) { passed = reports.passed_fence; });
  return passed;
}

}  // namespace tenon::webgpu
