#pragma once

#include <functional>
#include <mutex>
#include <unordered_map>

#include "webgpu/objects.hpp"

namespace tenon::webgpu {

using detail::Native;
using detail::NativePtr;

/// What the device's callbacks have said. They may come from any thread, and at any time while the device lives.
struct Health {
  std::mutex mutex;
  std::optional<std::string> lost;
};

/// Waits until `done` is set by a callback. The one place where implementations differ in how to wait.
void wait_for(const bool& done, WGPUInstance instance, WGPUDevice device);

class WebGpuBackend final : public detail::Backend {
 public:
  WebGpuBackend(Owned<WGPUInstance> instance, Owned<WGPUDevice> device, std::shared_ptr<Health> health);

  [[nodiscard]] WGPUDevice device() const noexcept { return device_.get(); }
  [[nodiscard]] NativePtr view_texture(Owned<WGPUTexture> texture, TextureDimension dimension);

  NativePtr make_buffer(std::uint64_t size, std::string_view label) override;
  void write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) override;
  void read_buffer(Native& buffer, std::uint64_t offset, std::span<std::byte> bytes) override;
  NativePtr make_texture(const TextureOptions& options, bool attachment) override;
  void write_texture(Native& texture, const TextureOptions& options, std::span<const std::byte> pixels) override;
  void read_texture(Native& texture, const TextureOptions& options, std::span<std::byte> pixels) override;
  NativePtr make_sampler(const SamplerOptions& options) override;
  NativePtr make_target(const detail::Attachments& attachments) override;

  NativePtr make_program(const detail::ProgramDescription& description) override;
  NativePtr make_pipeline(const NativePtr& program, const detail::RenderDescription* render) override;
  NativePtr make_bind_group(Native& program, std::size_t group,
                            std::span<const detail::BoundResource> resources) override;

  void begin_pass(Native* target, const PassOptions& options) override;
  void end_pass() override;
  void set_pipeline(Native& pipeline) override;
  void set_bind_group(std::uint32_t group, Native& bind_group, std::span<const std::uint32_t> dynamic_offsets) override;
  void set_vertex_buffer(std::uint32_t slot, Native& buffer, std::uint64_t offset, std::uint64_t size) override;
  void set_index_buffer(Native& buffer, IndexFormat format, std::uint64_t offset, std::uint64_t size) override;
  void draw(const detail::DrawCommand& command) override;
  void dispatch(const std::array<std::uint32_t, 3>& workgroups, const BufferRange* indirect) override;
  void submit() override;

 private:
  /// Makes the calls inside error scopes, since wgpu-native aborts on an error outside one, and throws what they catch.
  void checked(std::string_view what, const std::function<void()>& calls);
  [[nodiscard]] WGPUCommandEncoder encoder();
  [[nodiscard]] Owned<WGPUBuffer> create_buffer(std::uint64_t size, WGPUBufferUsage usage, std::string_view label);
  /// Submits the copy that `fill` records into a staging buffer, and hands its bytes to `take`.
  void read_back(std::uint64_t size, const std::function<void(WGPUBuffer)>& fill,
                 const std::function<void(const std::byte*)>& take);
  void begin_render_pass(const detail::Attachments& attachments, const PassOptions& options);

  std::shared_ptr<Health> health_;
  Owned<WGPUInstance> instance_;
  Owned<WGPUDevice> device_;
  Owned<WGPUQueue> queue_;
  std::unordered_map<std::string, Owned<WGPUBindGroupLayout>> layouts_;
  Owned<WGPUCommandEncoder> encoder_;
  Owned<WGPURenderPassEncoder> own_pass_;
  Owned<WGPUComputePassEncoder> compute_pass_;
  WGPURenderPassEncoder render_pass_ = nullptr;  ///< Tenon's own or the user's.
  std::exception_ptr pass_fault_;                ///< From ending a pass, which cannot throw.
};

}  // namespace tenon::webgpu
