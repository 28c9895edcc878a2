#include <tenon/load/load.hpp>

#include <tenon/base/limits.hpp>
#include <tenon/glsl/read.hpp>
#include <tenon/hlsl/read.hpp>
#include <tenon/spirv/read.hpp>
#include <tenon/wgsl/read.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/text.hpp"
#include "shader/glsl_text.hpp"
#include "shader/overrides.hpp"

namespace tenon {
namespace {

Language language_of(const std::filesystem::path& file, const GlslOptions& options) {
  const std::string name = path_text(file);
  const std::string extension = lower_case(path_text(file.extension()));
  if (extension == ".wgsl" || extension == ".wesl") return Language::wgsl;
  if (extension == ".spv" || extension == ".spirv") return Language::spirv;
  if (is_one_of(extension, ".hlsl .hlsli .fx .fxh")) return Language::hlsl;
  if (extension == ".glsl" || glsl_stage_of(name) || options.stage) return Language::glsl;
  if (extension == ".slang") {
    fail(with_note(error(whole_file(name), Id::shader_language, "Slang is read as the SPIR-V that it compiles to"),
                   "give the .spv file from 'slangc -target spirv'"));
  }
  fail(with_note(
      error(whole_file(name), Id::shader_language, "the name does not say which language the shader is in"),
      "use .wgsl, .wesl, .hlsl, .spv, or for GLSL .vert, .frag, .comp or the like, or give a GLSL stage (--stage)"));
}

Shader read(std::string text, std::string name, Language language, const GlslOptions& options) {
  if (language == Language::wgsl) {
    const auto reader = lower_case(name).ends_with(".wesl") ? read_wesl : read_wgsl;
    return reader(std::move(text), std::move(name), options);
  }
#ifdef TENON_HAS_SPIRV
  if (language == Language::spirv) return read_spirv(std::as_bytes(std::span{text}), std::move(name), options);
#endif
#ifdef TENON_HAS_GLSL
  if (language == Language::glsl) return read_glsl(std::move(text), std::move(name), options);
#endif
#ifdef TENON_HAS_HLSL
  if (language == Language::hlsl) return read_hlsl(std::move(text), std::move(name), options);
#endif
  fail(whole_file(name), Id::shader_language, "this build of tenon cannot read {}; build it with {} installed",
       to_string(language), language == Language::spirv ? "SPIRV-Cross" : "glslang and SPIRV-Cross");
}

Shader with_file(const Shader& shader, const std::filesystem::path& file) {
  std::vector files{file};
  files.append_range(shader.files());
  const auto reader = [shader, file](const ShaderUse& use) {
    const Shader adapted = shader.adapted(use);
    return adapted == shader ? Shader{} : with_file(adapted, file);
  };
  return {
      shader.language(), shader.layout(), {shader.modules().begin(), shader.modules().end()}, std::move(files), reader};
}

/// As an editor saves an empty file: with a byte order mark or a line break at most.
bool is_blank(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

}  // namespace

Shader load_shader(const std::filesystem::path& file, const GlslOptions& options) {
  std::string text = read_file(file, limit::source_bytes);
  if (is_blank(text)) fail(whole_file(path_text(file)), Id::file_unreadable, "the file is empty");
  return with_file(read(std::move(text), path_text(file), language_of(file, options), options), file);
}

Shader load_shaders(const std::vector<std::filesystem::path>& files, const GlslOptions& options) {
  GlslOptions for_each = options;
  for_each.overrides = all_optional(options.overrides);
  std::vector<Shader> stages;
  stages.reserve(files.size());
  for (const std::filesystem::path& file : files) stages.push_back(load_shader(file, for_each));
  Shader linked = link_shaders(stages);
  require_declared(linked.layout(), options.overrides);
  return linked;
}

Shader shader_from_source(std::string text, Language language, const GlslOptions& options) {
  static constexpr std::array names{"shader.wgsl", "shader.glsl", "shader.spv", "shader.hlsl"};
  return read(std::move(text), names.at(static_cast<std::size_t>(language)), language, options);
}

}  // namespace tenon
