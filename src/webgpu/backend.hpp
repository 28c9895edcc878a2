#pragma once

#include <unordered_map>

#include "webgpu/blitter.hpp"
#include "webgpu/health.hpp"
#include "webgpu/platform.hpp"

namespace tenon::webgpu {

using detail::Native;
using detail::NativePtr;

class WebGpuBackend final : public detail::Backend {
 public:
  /// An adopted device has no adapter, and may have no instance.
  WebGpuBackend(Owned<WGPUInstance> instance, Owned<WGPUAdapter> adapter, Owned<WGPUDevice> device,
                std::unique_ptr<Health> health);

  [[nodiscard]] WGPUDevice device() const noexcept { return device_.get(); }
  void submit(const std::function<void(WGPUCommandEncoder, Blitter&)>& encode);
  /// Makes the calls inside error scopes, since wgpu-native aborts on an error outside one, and throws what they catch.
  /// In a browser, a later submission throws it.
  void checked(std::string_view what, const std::function<void()>& calls);
  void require_device() const { health_->require_device(); }
  void throw_fault() const { health_->throw_fault(); }
  void poll(bool waits);

  detail::FormatSupport support(TextureFormat format) override;
  NativePtr make_buffer(std::uint64_t size, detail::BufferUsages usages, std::string_view label) override;
  NativePtr make_texture(const TextureOptions& options) override;
  NativePtr make_target(const detail::Attachments& attachments) override;
  std::unique_ptr<detail::Swapchain> make_swapchain(const Window& window, bool srgb) override;
  NativePtr make_sampler(const SamplerOptions& options) override;

  std::shared_ptr<detail::NativeProgram> make_program(const detail::ProgramDescription& description) override;
  NativePtr make_pipeline(const std::shared_ptr<detail::NativeProgram>& program,
                          const detail::RenderDescription* render) override;
  NativePtr make_bind_group(detail::NativeProgram& program, std::size_t group,
                            std::span<const detail::BoundResource> resources) override;

  void write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) override;
  void write_texture(Native& texture, const detail::TextureRegion& region, std::span<const std::byte> pixels) override;
  void submit(const detail::CommandList& list) override;
  void draw_into(Native& pass, const detail::CommandList& list) override;
  void add_fence(std::uint64_t number) override;
  std::uint64_t passed_fence(std::uint64_t least) override;
  std::unique_ptr<detail::Download> download(const NativePtr& buffer, std::uint64_t size) override;

 private:
  [[nodiscard]] NativePtr group_layout(const BindGroupLayout& group, const WGPUBindGroupLayoutDescriptor& descriptor);

  std::unique_ptr<Health> health_;
  Owned<WGPUInstance> instance_;
  Owned<WGPUAdapter> adapter_;
  Owned<WGPUDevice> device_;
  Owned<WGPUQueue> queue_;
  std::unordered_map<std::string, std::weak_ptr<Native>> layouts_;
  Blitter blitter_{device_.get()};
};

}  // namespace tenon::webgpu
