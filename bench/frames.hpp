#pragma once

#include <tenon/gpu/model.hpp>

#include "draw_scene.hpp"
#include "harness.hpp"

namespace tenon::bench {

/// Frames drawn into one target.
class DrawWorkload {
 public:
  /// `objects` is their number in a frame.
  DrawWorkload(const std::string& name, std::size_t objects, const RenderTarget& target, const Frame& frame);

  /// Stops the run unless the baseline draws the same pictures as tenon. One that has a device of its own gives `read`.
  void against(const std::string& baseline, double goal, const Frame& frame,
               const std::function<Bytes()>& read = {}) const;

 private:
  std::string name_;
  std::function<Bytes()> read_;
  Bytes pictures_;
  Workload workload_;
};

/// Also prints the adapter.
[[nodiscard]] RenderTarget make_target(const Device& device, const RenderTargetOptions& options);

}  // namespace tenon::bench
