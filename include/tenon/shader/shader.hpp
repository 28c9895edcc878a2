#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include <tenon/shader/shader_layout.hpp>

namespace tenon {

enum class Language : std::uint8_t { wgsl, glsl, spirv };

[[nodiscard]] std::string_view to_string(Language language);

/// What GLSL needs beyond its text. The other languages ignore it.
struct GlslOptions {
  std::optional<Stage> stage{};  ///< By default, from the file's name.
  std::vector<std::filesystem::path> include_directories{};
  std::vector<std::string> defines{};  ///< Each `NAME` or `NAME=VALUE`.
};

/// What a driver compiles: WGSL text, SPIR-V bytes, or one GLSL stage with its includes and macros expanded.
struct ShaderModule {
  std::shared_ptr<const SourceFile> code;
  StageSet stages;
};

/// A shader's code and its layout. Immutable, cheap to copy and safe to share between threads.
class Shader {
 public:
  Shader() = default;
  Shader(Language language, ShaderLayout layout, std::vector<ShaderModule> modules,
         std::vector<std::filesystem::path> files = {});

  explicit operator bool() const noexcept { return state_ != nullptr; }

  [[nodiscard]] Language language() const { return state().language; }
  [[nodiscard]] const ShaderLayout& layout() const { return state().layout; }
  [[nodiscard]] BlockLayout block(std::string_view name) const { return layout().block(name); }
  [[nodiscard]] std::span<const ShaderModule> modules() const { return state().modules; }
  [[nodiscard]] const ShaderModule& module_for(Stage stage) const;
  /// The name of its file, or of each of its files.
  [[nodiscard]] std::string name() const;
  /// Every file that it was read from, includes too, for a watcher.
  [[nodiscard]] std::span<const std::filesystem::path> files() const { return state().files; }

 private:
  struct State {
    Language language;
    ShaderLayout layout;
    std::vector<ShaderModule> modules;
    std::vector<std::filesystem::path> files;
  };

  [[nodiscard]] const State& state() const;

  std::shared_ptr<const State> state_;
};

/// Joins the stages of one pipeline. Bindings of one name must agree, and each fragment input needs a vertex output.
[[nodiscard]] Shader link_shaders(std::span<const Shader> stages);

}  // namespace tenon
