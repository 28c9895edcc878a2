#include "wgsl/alignment.hpp"

#include "layout/nodes.hpp"
#include "wgsl/module.hpp"

namespace tenon::wgsl {

std::string with_explicit_alignment(const std::shared_ptr<const SourceFile>& file) {
  const std::string& text = file->text();
  if (text.find("align") == std::string::npos) return text;
  std::pmr::monotonic_buffer_resource memory;
  const Tokens tokens{file, memory};
  const Module shader{tokens, memory};
  std::string result;
  std::size_t copied = 0;
  for (DeclarationIndex i = 0; i < shader.outline.declarations.size(); ++i) {
    const Declaration& declaration = shader.outline.declarations[i];
    if (declaration.kind != DeclarationKind::structure || !shader.type_of(i).type) continue;
    const Field* field = declaration.fields.in(shader.outline.fields).data();
    for (const Member& member : shader.type_of(i).type.members()) {
      const std::size_t start = tokens[field++->name].offset;
      if (!inherits_stated_alignment(member)) continue;
      result.append(text, copied, start - copied).append(fmt::format("@align({}) ", member.type.align()));
      copied = start;
    }
  }
  return result.append(text, copied);
}

}  // namespace tenon::wgsl
