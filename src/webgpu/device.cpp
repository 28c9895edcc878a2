#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "gpu/handles.hpp"
#include "webgpu/backend.hpp"

// Finding an adapter and opening a device on it.

namespace tenon::webgpu {
namespace {

/// The limits of an adapter or a device, with wgpu-native's own chained on.
struct NativeLimits : WGPULimits {
  NativeLimits() noexcept : WGPULimits{} {
#ifdef TENON_WGPU_NATIVE
    extras.chain.sType = static_cast<WGPUSType>(WGPUSType_NativeLimits);
    nextInChain = &extras.chain;
  }
  WGPUNativeLimits extras{};
  [[nodiscard]] std::uint32_t pushed_bytes() const noexcept { return extras.maxPushConstantSize; }
#else
  }
  [[nodiscard]] static std::uint32_t pushed_bytes() noexcept { return 0; }
#endif
  NativeLimits(const NativeLimits&) = delete;
  NativeLimits& operator=(const NativeLimits&) = delete;
  ~NativeLimits() = default;
};

Limits from_native(const NativeLimits& native) {
  return {
      .vertex_buffers = native.maxVertexBuffers,
      .vertex_attributes = native.maxVertexAttributes,
      .vertex_stride = native.maxVertexBufferArrayStride,
      // wgpu-native 27 states none, and applies a limit of its own when it makes a pipeline.
      .inter_stage_variables =
          native.maxInterStageShaderVariables == 0 ? limit::stage_variables : native.maxInterStageShaderVariables,
      .bind_groups = native.maxBindGroups,
      .bindings_per_group = native.maxBindingsPerBindGroup,
      .uniform_buffers = native.maxUniformBuffersPerShaderStage,
      .storage_buffers = native.maxStorageBuffersPerShaderStage,
      .vertex_storage_buffers = native.maxStorageBuffersPerShaderStage,
      .fragment_storage_buffers = native.maxStorageBuffersPerShaderStage,
      .dynamic_uniform_buffers = native.maxDynamicUniformBuffersPerPipelineLayout,
      .dynamic_storage_buffers = native.maxDynamicStorageBuffersPerPipelineLayout,
      .sampled_textures = native.maxSampledTexturesPerShaderStage,
      .samplers = native.maxSamplersPerShaderStage,
      .storage_textures = native.maxStorageTexturesPerShaderStage,
      .push_constant_size = native.pushed_bytes(),
      .uniform_binding_size = native.maxUniformBufferBindingSize,
      .storage_binding_size = native.maxStorageBufferBindingSize,
      .buffer_size = std::min<std::uint64_t>(native.maxBufferSize, PTRDIFF_MAX) / 4 * 4,
      .uniform_offset_alignment = native.minUniformBufferOffsetAlignment,
      .storage_offset_alignment = native.minStorageBufferOffsetAlignment,
      .texture_side = native.maxTextureDimension2D,
      .color_attachments = std::min(native.maxColorAttachments, detail::most_color_attachments),
      .workgroup_invocations = native.maxComputeInvocationsPerWorkgroup,
      .workgroup_side = std::min(native.maxComputeWorkgroupSizeX, native.maxComputeWorkgroupSizeY),
      .workgroup_depth = native.maxComputeWorkgroupSizeZ,
      .workgroups_per_dimension = native.maxComputeWorkgroupsPerDimension,
      .workgroup_bytes = native.maxComputeWorkgroupStorageSize,
  };
}

Owned<WGPUInstance> make_instance() {
  WGPUInstanceDescriptor descriptor{};
#ifdef TENON_WGPU_NATIVE
  // Its OpenGL backend would make an EGL context current, behind the back of any other.
  WGPUInstanceExtras extras{};
  extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
  extras.backends = WGPUInstanceBackend_Primary;
  descriptor.nextInChain = &extras.chain;
#endif
  Owned<WGPUInstance> instance = own(wgpuCreateInstance(&descriptor));
  if (!instance) fail(Id::device_unavailable, "WebGPU could not be started");
  return instance;
}

/// The answer to a request for an adapter or a device. The callback has a share, since the asker may be dropped first.
template <class Handle>
class Request {
 public:
  struct Answer {
    Owned<Handle> handle;
    std::string message;
  };

  template <class CallbackInfo>
  CallbackInfo callback() {
    CallbackInfo result{};
    result.mode = WGPUCallbackMode_AllowProcessEvents;
    result.userdata1 = new Request{*this};
    result.callback = [](auto /*status*/, Handle given, WGPUStringView text, void* data, void* /*unused*/) {
      *std::unique_ptr<Request>{static_cast<Request*>(data)}->answer_ = Answer{own(given), to_text(text)};
    };
    return result;
  }
  [[nodiscard]] std::optional<Answer>& answer() const noexcept { return *answer_; }

 private:
  std::shared_ptr<std::optional<Answer>> answer_ = std::make_shared<std::optional<Answer>>();
};

Request<WGPUAdapter> request_fastest(WGPUInstance instance) {
  WGPURequestAdapterOptions options{};
  options.featureLevel = WGPUFeatureLevel_Core;
  options.powerPreference = WGPUPowerPreference_HighPerformance;
  Request<WGPUAdapter> request;
  wgpuInstanceRequestAdapter(instance, &options, request.callback<WGPURequestAdapterCallbackInfo>());
  return request;
}

/// The fastest first. It may be null.
std::vector<Owned<WGPUAdapter>> find_adapters([[maybe_unused]] WGPUInstance instance, Owned<WGPUAdapter> fastest) {
  std::vector<Owned<WGPUAdapter>> found;
  if (fastest) found.push_back(std::move(fastest));
#ifdef TENON_WGPU_NATIVE
  std::vector<WGPUAdapter> all(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  if (!all.empty()) wgpuInstanceEnumerateAdapters(instance, nullptr, all.data());
  std::ranges::transform(all, std::back_inserter(found), own<WGPUAdapter>);
#endif
  return found;
}

DeviceInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo about{};
  wgpuAdapterGetInfo(adapter, &about);
  DeviceInfo result{.adapter = to_text(about.device), .api = "WebGPU"};
  if (result.adapter.empty()) result.adapter = to_text(about.vendor) + ' ' + to_text(about.architecture);
  if (about.backendType == WGPUBackendType_Vulkan) result.api += " on Vulkan";
  if (about.backendType == WGPUBackendType_Metal) result.api += " on Metal";
  if (about.backendType == WGPUBackendType_D3D12) result.api += " on Direct3D 12";
  wgpuAdapterInfoFreeMembers(about);
  NativeLimits limits;
  wgpuAdapterGetLimits(adapter, &limits);
  result.limits = from_native(limits);
  if (wgpuAdapterHasFeature(adapter, WGPUFeatureName_ShaderF16) != 0) result.limits.features.emplace_back("shader-f16");
  return result;
}

Request<WGPUDevice> request_device(WGPUAdapter adapter, const Health& health) {
  std::vector features{WGPUFeatureName_ShaderF16,
                       WGPUFeatureName_IndirectFirstInstance,
                       WGPUFeatureName_TextureCompressionBC,
                       WGPUFeatureName_TextureCompressionETC2,
                       WGPUFeatureName_TextureCompressionASTC,
                       WGPUFeatureName_RG11B10UfloatRenderable};
#ifdef TENON_WGPU_NATIVE
  features.push_back(static_cast<WGPUFeatureName>(WGPUNativeFeature_PushConstants));
#endif
  std::erase_if(features, [&](WGPUFeatureName feature) { return wgpuAdapterHasFeature(adapter, feature) == 0; });
  NativeLimits limits;
  wgpuAdapterGetLimits(adapter, &limits);
  WGPUDeviceDescriptor descriptor{};
  descriptor.label = to_view("tenon");
  descriptor.requiredFeatureCount = features.size();
  descriptor.requiredFeatures = features.data();
  descriptor.requiredLimits = &limits;
  descriptor.deviceLostCallbackInfo = health.on_loss();
  if (is_browser) descriptor.uncapturedErrorCallbackInfo = health.on_fault();
  Request<WGPUDevice> request;
  wgpuAdapterRequestDevice(adapter, &descriptor, request.callback<WGPURequestDeviceCallbackInfo>());
  return request;
}

/// Asks for an adapter, and then for a device, as each answer comes in.
class Opening final : public detail::Awaited {
 public:
  explicit Opening(const OpenOptions& options) : wanted_(options.adapter) {}

  bool is_ready() override {
    if (device_ || refusal_) return true;
    process_events(instance_.get(), nullptr, false);
    if (!adapter_ && fastest_.answer()) choose_adapter();
    if (adapter_ && request_.answer()) take_device();
    return device_ || refusal_;
  }

  void finish(void* value) override {
    while (!is_ready()) process_events(instance_.get(), nullptr, true);
    if (refusal_) fail(*refusal_);
    *static_cast<std::optional<Device>*>(value) = device_;
  }

 private:
  void choose_adapter() {
    for (Owned<WGPUAdapter>& adapter : find_adapters(instance_.get(), std::move(fastest_.answer()->handle))) {
      about_ = describe(adapter.get());
      if (!lower_case(about_.adapter).contains(lower_case(wanted_))) continue;
      adapter_ = std::move(adapter);
      request_ = request_device(adapter_.get(), *health_);
      return;
    }
    refusal_ = !wanted_.empty()
                   ? error(Id::device_unavailable, "no WebGPU adapter is named '{}'", wanted_)
                   : with_note(error(Id::device_unavailable, "there is no WebGPU adapter"),
                               is_browser ? "this browser has none, or the page is not from HTTPS or localhost"
                                          : "install a Vulkan driver; mesa-vulkan-drivers has one that needs no GPU");
  }

  void take_device() {
    auto& [device, message] = *request_.answer();
    if (!device) {
      refusal_ = error(Id::device_unavailable, "the WebGPU adapter gave no device: {}", message);
      return;
    }
    auto backend = std::make_unique<WebGpuBackend>(std::move(instance_), std::move(adapter_), std::move(device),
                                                   std::move(health_));
    backend->info.adapter = std::move(about_.adapter);
    backend->info.api = std::move(about_.api);
    device_ = detail::make_device(std::move(backend));
  }

  std::string wanted_;
  std::unique_ptr<Health> health_ = std::make_unique<Health>();
  Owned<WGPUInstance> instance_ = make_instance();
  Request<WGPUAdapter> fastest_ = request_fastest(instance_.get());
  Owned<WGPUAdapter> adapter_;
  DeviceInfo about_;
  Request<WGPUDevice> request_;
  std::optional<Device> device_;
  std::optional<Diagnostic> refusal_;
};

}  // namespace

WebGpuBackend::WebGpuBackend(Owned<WGPUInstance> instance, Owned<WGPUAdapter> adapter, Owned<WGPUDevice> device,
                             std::unique_ptr<Health> health)
    : health_(std::move(health)),
      instance_(std::move(instance)),
      adapter_(std::move(adapter)),
      device_(std::move(device)),
      queue_(wgpuDeviceGetQueue(device_.get())) {
  NativeLimits limits;
  wgpuDeviceGetLimits(device_.get(), &limits);
  info = {.adapter = "an adopted device", .api = "WebGPU", .limits = from_native(limits)};
#ifdef TENON_WGPU_NATIVE
  if (wgpuDeviceHasFeature(device_.get(), static_cast<WGPUFeatureName>(WGPUNativeFeature_PushConstants)) == 0)
    info.limits.push_constant_size = 0;
#endif
  capabilities.can_wait = !is_browser;
  capabilities.texture_layers = limits.maxTextureArrayLayers;
  capabilities.volume_side = limits.maxTextureDimension3D;
  // wgpu-native 27 may state none, and has the default then.
  capabilities.target_bytes = std::max(limits.maxColorAttachmentBytesPerSample, 32U);
  if (wgpuDeviceHasFeature(device_.get(), WGPUFeatureName_ShaderF16) != 0)
    info.limits.features.emplace_back("shader-f16");
}

std::vector<DeviceInfo> adapters() {
  const Owned<WGPUInstance> instance = make_instance();
  std::vector<DeviceInfo> all;
  const Request<WGPUAdapter> fastest = request_fastest(instance.get());
  while (!fastest.answer()) process_events(instance.get(), nullptr, true);
  for (const Owned<WGPUAdapter>& adapter : find_adapters(instance.get(), std::move(fastest.answer()->handle))) {
    DeviceInfo next = describe(adapter.get());
    if (std::ranges::none_of(
            all, [&](const DeviceInfo& known) { return known.adapter == next.adapter && known.api == next.api; }))
      all.push_back(std::move(next));
  }
  return all;
}

Pending<Device> open_later(const OpenOptions& options) {
  return detail::Internals::handle<Pending<Device>>(std::make_shared<Opening>(options));
}

Device open(const OpenOptions& options) { return open_later(options).wait(); }

}  // namespace tenon::webgpu
