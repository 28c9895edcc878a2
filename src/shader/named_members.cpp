#include "shader/named_members.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "shader/glsl_text.hpp"

namespace tenon {

NamedMembers::NamedMembers(const Shader& shader) {
  for (const ShaderModule& part : shader.modules()) {
    if (shader.language() == Language::glsl) {
      // The members of a block with no instance name stand alone, in functions and in initialisers.
      for (const GlslDeclaration& declaration : split_glsl(part.code->text())) {
        const std::vector<std::string_view>& tokens = declaration.tokens;
        const bool is_block =
            !declaration.is_function && std::ranges::find(tokens, "{") < std::ranges::find(tokens, "=");
        const bool is_resource = std::ranges::contains(tokens, "uniform") || std::ranges::contains(tokens, "buffer");
        if (declaration.is_function || (!is_block && !is_resource)) names_.insert(tokens.begin(), tokens.end());
      }
      continue;
    }
    // WGSL's words and comments are like GLSL's, and it reaches a member only through a dot.
    GlslLexer lexer{part.code->text()};
    std::string_view before;
    for (std::string_view token = lexer.next(); !token.empty(); before = std::exchange(token, lexer.next())) {
      if (before == ".") names_.emplace(token);
    }
  }
  for (const Binding& binding : shader.layout().bindings) {
    if (binding.type && binding.is_writable()) add_written(binding.type);
  }
}

bool NamedMembers::may_be_read(const Type& structure, const Member& member) const {
  // The lexer takes apart a name that is not ASCII.
  return names_.contains(member.name) || !std::ranges::all_of(member.name, is_word_character) ||
         written_structs_.contains(structure.name());
}

void NamedMembers::add_written(const Type& type) {
  if (type.is_array()) add_written(type.element());
  if (!type.is_struct() || !written_structs_.insert(type.name()).second) return;
  for (const Member& member : type.members()) add_written(member.type);
}

}  // namespace tenon
