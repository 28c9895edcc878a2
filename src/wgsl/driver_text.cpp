#include "wgsl/driver_text.hpp"

#include "base/text.hpp"
#include "layout/nodes.hpp"
#include "wgsl/driver_limits.hpp"

namespace tenon::wgsl {
namespace {

/// Spells `@align` out on each member whose type gets its alignment from an `@align` inside it. That changes no layout,
/// but wgpu 27 would otherwise place such a member as if the inner attribute were not there.
std::string with_explicit_alignment(const Module& shader, const std::string& text) {
  std::string result;
  std::size_t copied = 0;
  for (DeclarationIndex i = 0; i < shader.outline.declarations.size(); ++i) {
    const Declaration& declaration = shader.outline.declarations[i];
    if (declaration.kind != DeclarationKind::structure || !shader.type_of(i).type) continue;
    const Field* field = declaration.fields.in(shader.outline.fields).data();
    for (const Member& member : shader.type_of(i).type.members()) {
      const std::size_t start = shader.tokens[field++->name].offset;
      if (!inherits_stated_alignment(member)) continue;
      result.append(text, copied, start - copied).append(fmt::format("@align({}) ", member.type.align()));
      copied = start;
    }
  }
  return result.append(text, copied);
}

}  // namespace

std::string driver_text(const std::shared_ptr<const SourceFile>& file) {
  std::pmr::monotonic_buffer_resource memory;
  const Tokens tokens{file, memory};
  const Module shader{tokens, memory};
  require_short_chains(tokens);
  require_small_values(shader, memory);
  // A comment may hold bytes that are not UTF-8, on which wgpu-native aborts.
  return valid_utf8(with_explicit_alignment(shader, file->text()));
}

}  // namespace tenon::wgsl
