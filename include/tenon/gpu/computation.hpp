#pragma once

#include <tenon/gpu/bindings.hpp>

namespace tenon {

/// The members mean what those of `ModelOptions` do.
struct ComputationOptions {
  Shader shader{};
  std::string entry_point{};
  std::vector<OverrideValue> overrides{};
  std::vector<BindingHint> hints{};
  std::vector<BindGroupLayout> bind_groups{};
  std::vector<std::string> padded_arrays{};
  std::string label{};
};

/// A compute shader with its data. A dispatch runs in order with tenon's own passes, at the latest when something is
/// read or the device is flushed.
class Computation : public Bindings {
 public:
  Computation(const Device& device, ComputationOptions options);

  /// The counts are of workgroups.
  void dispatch(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1);
  /// The counts are three 32-bit words on the GPU.
  void dispatch_indirect(const BufferRange& arguments);

  /// As `Model::reload`.
  void reload(const Shader& edited);

 private:
  ComputationOptions options_;
};

}  // namespace tenon
