#pragma once

#include <map>

#include "gles/executor.hpp"
#include "gles/sync.hpp"

namespace tenon::gles {

using detail::Native;
using detail::NativePtr;

class GlBackend final : public detail::Backend {
 public:
  /// `window` is the one that the context was made to show pictures in.
  explicit GlBackend(std::shared_ptr<Context> context, std::optional<Window> window = {});

  [[nodiscard]] const std::shared_ptr<Context>& context() const noexcept { return context_; }
  [[nodiscard]] const Features& features() const noexcept { return features_; }

  void require_reachable() override { context_->require_reachable(); }
  detail::FormatSupport support(TextureFormat format) override;
  NativePtr make_buffer(std::uint64_t size, detail::BufferUsages usages, std::string_view label) override;
  NativePtr make_texture(const TextureOptions& options) override;
  std::unique_ptr<detail::Swapchain> make_swapchain(const Window& window, bool srgb) override;
  NativePtr make_sampler(const SamplerOptions& options) override;
  NativePtr make_target(const detail::Attachments& attachments) override;

  std::vector<std::string> defined_extensions(const ShaderModule& module) override;
  std::shared_ptr<detail::NativeProgram> make_program(const detail::ProgramDescription& description) override;
  NativePtr make_pipeline(const std::shared_ptr<detail::NativeProgram>& program,
                          const detail::RenderDescription* render) override;
  NativePtr make_bind_group(detail::NativeProgram& program, std::size_t number,
                            std::span<const detail::BoundResource> resources) override;

  void write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) override;
  void write_texture(Native& texture, const detail::TextureRegion& region, std::span<const std::byte> pixels) override;
  void submit(const detail::CommandList& list) override;
  void add_fence(std::uint64_t number) override;
  std::uint64_t passed_fence(std::uint64_t least) override;
  std::unique_ptr<detail::Download> download(const NativePtr& buffer, std::uint64_t size) override;

 private:
  std::shared_ptr<Context> context_;
  std::optional<Window> window_;
  Features features_;
  std::array<std::optional<Executor>, Context::lane_count> executors_;
  std::vector<std::pair<std::uint64_t, std::unique_ptr<Sync>>> fences_;
  std::uint64_t passed_fence_ = 0;
  std::map<TextureFormat, detail::FormatSupport> formats_;
  std::map<std::pair<Stage, std::string>, bool> probes_;  ///< Whether each compiled.
};

}  // namespace tenon::gles
