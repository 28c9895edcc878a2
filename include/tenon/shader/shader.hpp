#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include <tenon/base/diagnostic.hpp>
#include <tenon/shader/shader_layout.hpp>

namespace tenon {

enum class Language : std::uint8_t { wgsl, glsl, spirv, hlsl };

[[nodiscard]] std::string_view to_string(Language language);

/// What a reader needs beyond the text. A language ignores what it has no use for.
struct GlslOptions {
  std::optional<Stage> stage{};  ///< By default, from the file's name.
  std::vector<std::filesystem::path> include_directories{};
  std::vector<std::string> defines{};  ///< Each `NAME` or `NAME=VALUE`.
  /// The API that GLSL is read for, which decides `#ifdef VULKAN`. By default, the first that can compile it.
  std::optional<Target> target{};
  /// The extensions that `#ifdef GL_...` finds. By default those of the device that draws it, or else glslang's.
  std::optional<std::vector<std::string>> extensions{};
  std::vector<OverrideValue> overrides{};  ///< For WGSL's overrides and for specialisation constants.
  /// What SPIR-V was compiled from, which decides how its matrices read. By default, what the module says, or GLSL.
  std::optional<SourceLanguage> source_language{};
  /// HLSL's entry points. A file that has none of them gives those that can be told by their attributes or semantics.
  std::vector<std::string> entry_points{};
  bool enable_16bit_types = false;                       ///< DXC's `-enable-16bit-types`.
  MatrixOrder matrix_order = MatrixOrder::column_major;  ///< HLSL's default. DXC's `-Zpr` makes it row-major.
};

/// How a shader is used, where that was not known when it was loaded. The members mean what those of `GlslOptions` do.
struct ShaderUse {
  std::optional<Target> target{};
  std::optional<std::vector<std::string>> extensions{};
  std::vector<OverrideValue> overrides{};  ///< They add to those given before.
  bool pushes_as_uniforms = false;         ///< For a device that has no push constants.

  friend bool operator==(const ShaderUse&, const ShaderUse&) = default;
};

/// What a driver compiles: WGSL, HLSL as written, SPIR-V bytes, or GLSL with its includes and macros expanded.
struct ShaderModule {
  std::shared_ptr<const SourceFile> code;
  StageSet stages;
  std::vector<std::string> tested_extensions{};     ///< Those that GLSL asks about, unless it was told at its loading.
  std::shared_ptr<const SourceFile> driver_code{};  ///< The same meaning, where drivers misread `code` itself.
  std::optional<Diagnostic> driver_refusal{};       ///< Why the code, though valid, would crash a driver.
};

/// A shader's code and its layout. Immutable, cheap to copy and safe to share between threads.
class Shader {
 public:
  /// Reads the same source for another use. Gives an empty shader where that would change nothing.
  using Reader = std::function<Shader(const ShaderUse&)>;

  Shader() = default;
  Shader(Language language, ShaderLayout layout, std::vector<ShaderModule> modules,
         std::vector<std::filesystem::path> files = {}, Reader reader = {});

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

  /// The same source, read for that use: `shader.adapted({.overrides = {{"LIGHTS", 8}}})`. It is this very shader if
  /// the use changes nothing, and the last answer is remembered.
  [[nodiscard]] Shader adapted(const ShaderUse& use) const;

  /// True for copies of one shader.
  friend bool operator==(const Shader&, const Shader&) = default;

 private:
  struct State {
    Language language;
    ShaderLayout layout;
    std::vector<ShaderModule> modules;
    std::vector<std::filesystem::path> files;
    Reader reader;
    mutable std::mutex mutex;  ///< For the two below.
    mutable ShaderUse last_use;
    mutable std::shared_ptr<const State> last_adapted;
  };

  [[nodiscard]] const State& state() const;

  std::shared_ptr<const State> state_;
};

/// Joins the stages of one pipeline. Bindings of one name must agree, and each fragment input needs a vertex output.
[[nodiscard]] Shader link_shaders(std::span<const Shader> stages);
[[nodiscard]] inline Shader link_shaders(std::initializer_list<Shader> stages) {
  return link_shaders(std::span{stages});
}

}  // namespace tenon
