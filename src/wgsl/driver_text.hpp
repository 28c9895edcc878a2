#pragma once

#include <memory>
#include <string>

#include <tenon/base/source.hpp>

namespace tenon::wgsl {

/// The shader as wgpu-native 27 can take it, with the same meaning. Refuses one on which that would crash.
[[nodiscard]] std::string driver_text(const std::shared_ptr<const SourceFile>& file);

}  // namespace tenon::wgsl
