#pragma once

#include <map>

#include "gpu/device_state.hpp"
#include "gpu/program_request.hpp"

namespace tenon::detail {

/// Something that can be set by name: a binding, or one element of an array of them.
struct SlotInfo {
  Binding declared;
  const BindGroupEntry* entry = nullptr;  ///< Null if it is in no bind group.
  bool used = false;                      ///< An unused one may be set, and need not be.
};

/// A compiled shader, with the pipelines and bind groups made for it. Models of the same shader share one.
class Program {
 public:
  [[nodiscard]] static std::shared_ptr<Program> find_or_make(DeviceState& device, const ProgramRequest& request);
  Program(DeviceState& device, ProgramDescription description, Diagnostics diagnostics);

  [[nodiscard]] const Diagnostics& diagnostics() const noexcept { return diagnostics_; }
  [[nodiscard]] const Native& native() const noexcept { return *native_; }
  [[nodiscard]] std::span<const std::shared_ptr<const SlotInfo>> slots() const noexcept { return slots_; }
  /// The slots of each bind group, in the order of its entries.
  [[nodiscard]] std::span<const std::vector<std::size_t>> groups() const noexcept { return groups_; }
  [[nodiscard]] std::span<const std::size_t> loose_uniforms() const noexcept { return loose_uniforms_; }

  [[nodiscard]] const NativePtr& compute_pipeline(DeviceState& device);
  [[nodiscard]] const NativePtr& render_pipeline(DeviceState& device, const RenderDescription& render);
  /// `owners` are the resources themselves, which the cache watches but does not keep alive.
  [[nodiscard]] NativePtr bind_group(DeviceState& device, std::size_t group,
                                     const std::vector<BoundResource>& resources, std::span<const NativePtr> owners);

 private:
  struct CachedGroup {
    NativePtr bind_group;
    std::vector<std::weak_ptr<Native>> owners;
  };

  const NativePtr& make_once(NativePtr& pipeline, DeviceState& device, const RenderDescription* render) const;
  void make_slots();
  void sweep(const DeviceState& device);

  ProgramDescription description_;
  Diagnostics diagnostics_;
  NativePtr native_;
  std::vector<std::shared_ptr<const SlotInfo>> slots_;
  std::vector<std::vector<std::size_t>> groups_;
  std::vector<std::size_t> loose_uniforms_;
  NativePtr compute_pipeline_;
  std::unordered_map<std::string, NativePtr> render_pipelines_;
  std::vector<std::map<std::vector<BoundResource>, CachedGroup>> bind_groups_;
  std::size_t cached_groups_ = 0;
  std::size_t sweep_at_ = 8;
};

}  // namespace tenon::detail
