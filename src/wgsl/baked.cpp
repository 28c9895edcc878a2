#include "shader/baked.hpp"

#include <tenon/wgsl/read.hpp>

namespace tenon::detail {

/// `unbake` for WGSL that has overrides. It is read again, so that they can take any value. Only the programs that call
/// this link the whole reader.
const Shader& unbake_with_overrides(const std::uint32_t* words, std::size_t count) {
  const std::unique_ptr<const Shader> baked{&unbake(words, count)};
  GlslOptions options;
  for (const Override& each : baked->layout().overrides) {
    if (each.is_given) options.overrides.push_back({each.name, *each.value});
  }
  return *new Shader{read_wgsl(baked->modules()[0].code->text(), baked->name(), options)};
}

}  // namespace tenon::detail
