#pragma once

#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include <tenon/wgsl/read.hpp>

namespace tenon::test {

using Bytes = std::vector<std::byte>;
using Floats = std::vector<float>;

/// Bytes that are not zeros, so that padding left unwritten shows.
inline Bytes dirty(std::size_t size) { return Bytes(size, std::byte{0xCD}); }

template <class T>
std::vector<T> view_as(std::span<const std::byte> bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

/// A storage block called `b`, of the WGSL type `B` that the text declares.
inline BlockLayout wgsl_block(const std::string& declarations) {
  return read_wgsl("enable f16;" + declarations + "@group(0) @binding(0) var<storage> b: B;").block("b");
}

}  // namespace tenon::test
