// A shader is refused, or has blocks whose members lie apart inside them, and can be checked.
#include <tenon/fit/check.hpp>
#include <tenon/hlsl/read.hpp>

#include "layout/nodes.hpp"
#include "target.hpp"

void tenon::fuzz::consume(const std::string& input) {
  // It could name any file on the machine.
  if (input.contains("include")) return;
  const Shader shader = read_hlsl(input);
  for (const Binding& binding : shader.layout().bindings) {
    if (!binding.is_block()) continue;
    std::uint64_t end = 0;
    for (const Member* member : members_by_offset(binding.type)) {
      require(member->offset >= end, "members are apart");
      end = member->offset + member->type.size();
    }
    require(end <= binding.type.size(), "members lie inside their block");
  }
  const Diagnostics found = check_shader(shader, limits_of(Target::d3d12));
  require(found.empty() == to_string(found).empty(), "diagnostics can be printed");
}
