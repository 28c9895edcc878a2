#pragma once

#include <memory>
#include <string>

#include <tenon/base/source.hpp>

namespace tenon::wgsl {

/// The same shader, with `@align` spelt out on each member whose type gets its alignment from an `@align` inside it.
/// That changes no layout, but wgpu 27 would otherwise place such a member as if the inner attribute were not there.
[[nodiscard]] std::string with_explicit_alignment(const std::shared_ptr<const SourceFile>& file);

}  // namespace tenon::wgsl
