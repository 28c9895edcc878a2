#pragma once

#include <memory>

#include <tenon/base/source.hpp>

namespace tenon::wgsl {

/// Refuses a chain of operators or of `else if` on which a driver's compiler would recurse until its stack overflows,
/// and a chain of constants that grows until it aborts.
void require_short_chains(const std::shared_ptr<const SourceFile>& file);

}  // namespace tenon::wgsl
