#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tenon/base/source.hpp>
#include <tenon/layout/type.hpp>
#include <tenon/shader/texture_format.hpp>
#include <tenon/vertex/buffer_layout.hpp>

namespace tenon {

enum class Stage : std::uint8_t {
  vertex,
  tess_control,
  tess_evaluation,
  geometry,
  task,
  mesh,
  fragment,
  compute,
  ray_generation,
  intersection,
  any_hit,
  closest_hit,
  miss,
  callable,
};
inline constexpr unsigned stage_count = static_cast<unsigned>(Stage::callable) + 1;

class StageSet {
 public:
  constexpr StageSet() = default;
  constexpr StageSet(Stage stage) noexcept : bits_(1U << static_cast<unsigned>(stage)) {}

  [[nodiscard]] constexpr bool empty() const noexcept { return bits_ == 0; }
  [[nodiscard]] constexpr bool contains(StageSet other) const noexcept { return (bits_ & other.bits_) == other.bits_; }
  [[nodiscard]] constexpr std::uint32_t bits() const noexcept { return bits_; }
  [[nodiscard]] std::vector<Stage> list() const;

  constexpr StageSet& operator|=(StageSet other) noexcept {
    bits_ |= other.bits_;
    return *this;
  }
  friend constexpr bool operator==(StageSet, StageSet) = default;

 private:
  std::uint32_t bits_ = 0;
};

[[nodiscard]] constexpr StageSet operator|(StageSet a, StageSet b) noexcept { return a |= b; }
[[nodiscard]] constexpr StageSet operator|(Stage a, Stage b) noexcept { return StageSet{a} | StageSet{b}; }

/// An input or output of an entry point. Built-in ones are not listed.
struct Variable {
  std::string name{};
  std::optional<std::uint32_t> location{};  ///< Nothing where GLSL leaves it to the linker.
  Type type{};
  std::optional<StepMode> step_mode{};  ///< No language states one; for layouts made by hand.
  SourceSpan source{};
  bool is_used = true;  ///< False for a GLSL or SPIR-V variable that is only declared.
};

/// A matrix takes a location for each column, and an array for each element. A vector of over 16 bytes takes two.
[[nodiscard]] std::uint64_t location_count(const Type& type) noexcept;

struct EntryPoint {
  std::string name{};
  Stage stage = Stage::vertex;
  std::vector<Variable> inputs{};
  std::vector<Variable> outputs{};
  /// With each override at its default. 0 where an override has none, and for stages that have no workgroups.
  std::array<std::uint32_t, 3> workgroup_size{};
  std::vector<std::uint32_t> uses{};     ///< The bindings that it statically uses: ascending indices.
  std::vector<std::uint32_t> samples{};  ///< Those of them that are textures read through a sampler.
  SourceSpan source{};
};

enum class BindingKind : std::uint8_t {
  uniform,
  storage,
  push_constant,  ///< Also WGSL's immediates.
  loose_uniform,  ///< A GLSL uniform outside any block. Its type is tightly packed, as `glUniform` takes it.
  texture,
  storage_texture,
  sampler,
  comparison_sampler,
  combined_sampler,  ///< GLSL's `sampler2D` and its kin.
  external_texture,
  input_attachment,
  acceleration_structure,
  atomic_counter,
};

enum class Access : std::uint8_t { read, write, read_write };

struct TextureType {
  TextureDimension dimension = TextureDimension::d2;
  SampleType sample_type = SampleType::filterable_float;
  bool multisampled = false;
  std::optional<TextureFormat> format{};  ///< Of a storage texture.

  friend bool operator==(const TextureType&, const TextureType&) = default;
};

struct Binding {
  std::string name{};   ///< The variable in WGSL; the block itself in GLSL and SPIR-V.
  std::string alias{};  ///< The struct in WGSL; the instance in GLSL and SPIR-V. May be empty.
  BindingKind kind = BindingKind::uniform;
  Access access = Access::read;
  std::optional<std::uint32_t> group{};
  std::optional<std::uint32_t> binding{};  ///< Nothing where the shader states no number.
  std::optional<std::uint32_t> count{};    ///< For an array of bindings; 0 if it has no bound.
  Type type{};                             ///< For blocks and loose uniforms.
  TextureType texture{};
  SourceSpan source{};

  [[nodiscard]] bool is_buffer() const noexcept { return kind == BindingKind::uniform || kind == BindingKind::storage; }
  [[nodiscard]] bool is_block() const noexcept { return is_buffer() || kind == BindingKind::push_constant; }
  [[nodiscard]] bool is_writable() const noexcept { return access != Access::read; }
  /// False for what is set without a bind group.
  [[nodiscard]] bool is_grouped() const noexcept {
    return kind != BindingKind::push_constant && kind != BindingKind::loose_uniform;
  }
};

/// A WGSL override or a specialisation constant.
struct Override {
  std::string name{};
  std::optional<std::uint32_t> id{};
  Scalar type = Scalar::f32;
  bool has_default = false;
  std::optional<double> value{};  ///< The default, unless it depends on an override that has none.
  SourceSpan source{};
};

/// What a shader asks of the program that runs it. One model for WGSL, GLSL and SPIR-V.
struct ShaderLayout {
  std::vector<EntryPoint> entry_points{};
  std::vector<Binding> bindings{};
  std::vector<Override> overrides{};

  /// With no name, the stage must have exactly one entry point.
  [[nodiscard]] const EntryPoint& entry_point(Stage stage, std::string_view name = {}) const;
  [[nodiscard]] bool has_stage(Stage stage) const noexcept;

  /// By name, or by alias where that is unambiguous.
  [[nodiscard]] const Binding& binding(std::string_view name) const;
  [[nodiscard]] BlockLayout block(std::string_view name) const;
};

[[nodiscard]] std::string_view to_string(Stage stage);
[[nodiscard]] std::string_view to_string(BindingKind kind);
[[nodiscard]] std::string_view to_string(Access access);

}  // namespace tenon
