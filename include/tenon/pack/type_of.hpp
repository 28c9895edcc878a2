#pragma once

#include <tenon/layout/type.hpp>
#include <tenon/pack/host_type.hpp>

namespace tenon {

namespace detail {
[[nodiscard]] Type lay_out(const HostType& host, Rules rules);
}

/// The run-time type of a C++ type: to emit declarations from, to make a `Block` of, or to add to a `StructBuilder`.
template <class T>
[[nodiscard]] Type type_of(Rules rules) {
  return detail::lay_out(detail::host_type<T>(), rules);
}

}  // namespace tenon
