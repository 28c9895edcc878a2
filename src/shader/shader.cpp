#include <tenon/shader/shader.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon {

std::string_view to_string(Language language) {
  return std::array{"WGSL", "GLSL", "SPIR-V"}.at(static_cast<std::size_t>(language));
}

Shader::Shader(Language language, ShaderLayout layout, std::vector<ShaderModule> modules,
               std::vector<std::filesystem::path> files)
    : state_(std::make_shared<State>(State{language, std::move(layout), std::move(modules), std::move(files)})) {}

const Shader::State& Shader::state() const {
  if (!state_) fail(Id::invalid_argument, "no shader was given");
  return *state_;
}

const ShaderModule& Shader::module_for(Stage stage) const {
  for (const ShaderModule& candidate : modules()) {
    if (candidate.stages.contains(stage)) return candidate;
  }
  fail(Id::entry_point, "the shader has no {} entry point", to_string(stage));
}

std::string Shader::name() const {
  std::vector<std::string> names;
  for (const ShaderModule& part : modules()) names.push_back(part.code->name());
  return join(names, "+");
}

}  // namespace tenon
