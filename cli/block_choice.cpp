#include "block_choice.hpp"

#include <tenon/load/load.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "output.hpp"

namespace tenon::cli {

BlockLayout load_block(const BlockChoice& choice, const std::filesystem::path& output) {
  const Shader shader = load_shader(choice.shader, choice.glsl);
  refuse_overwriting(shader.files(), output);
  if (!choice.name.empty()) return shader.block(choice.name);
  std::vector<std::string> names;
  for (const Binding& binding : shader.layout().bindings) {
    if (binding.is_block()) names.push_back(binding.name);
  }
  const SourceSpan file = whole_file(shader.name());
  if (names.empty()) fail(file, Id::name_unknown, "the shader has no blocks");
  if (names.size() > 1) {
    fail(with_note(error(file, Id::name_ambiguous, "the shader has {} blocks; name one with --block", names.size()),
                   suggest("", names)));
  }
  return shader.block(names[0]);
}

}  // namespace tenon::cli
