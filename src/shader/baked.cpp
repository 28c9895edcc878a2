#include "shader/baked.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "shader/archive.hpp"
#include "shader/overrides.hpp"

namespace tenon {
namespace {

/// Raise it when an archived struct or enumeration changes its order.
constexpr std::uint32_t format_version = 1;

/// All that can change how a baked shader reads.
struct Circumstances {
  bool is_for_gl = false;
  bool pushes_as_uniforms = false;
  std::optional<std::uint32_t> extensions{};  ///< A bit for each that is defined. Nothing until a device has said.

  friend bool operator==(const Circumstances&, const Circumstances&) = default;
};
TENON_ARCHIVE(Circumstances, is_for_gl, pushes_as_uniforms, extensions)

struct Outcome {
  Circumstances when;
  std::size_t reading = 0;
  std::optional<Diagnostic> refusal{};
};
TENON_ARCHIVE(Outcome, when, reading, refusal)

struct Baked {
  Language language = Language::wgsl;
  std::vector<std::string> extensions{};
  std::vector<std::string> readings{};  ///< Archives of a layout and its modules, no two alike.
  std::vector<Outcome> outcomes{};      ///< The first is the shader as it was loaded.
};
TENON_ARCHIVE(Baked, language, extensions, readings, outcomes)

void add_reading(Baked& baked, const Circumstances& when, const Shader& shader) {
  archive::Writer writer;
  writer.has_text_code = shader.language() != Language::spirv;
  writer(shader.layout(), std::vector(shader.modules().begin(), shader.modules().end()));
  const auto same = std::ranges::find(baked.readings, writer.bytes);
  baked.outcomes.push_back({when, static_cast<std::size_t>(same - baked.readings.begin())});
  if (same == baked.readings.end()) baked.readings.push_back(std::move(writer.bytes));
  for (const ShaderModule& part : shader.modules()) {
    for (const std::string& name : part.tested_extensions) {
      if (!std::ranges::contains(baked.extensions, name)) baked.extensions.push_back(name);
    }
  }
}

void add_outcome(Baked& baked, const Circumstances& when, const Shader& shader) {
  ShaderUse use{.target = when.is_for_gl ? Target::opengl : Target::vulkan,
                .pushes_as_uniforms = when.pushes_as_uniforms};
  if (when.extensions) use.extensions.emplace();
  for (std::uint32_t left = when.extensions.value_or(0); left != 0; left &= left - 1)
    use.extensions->push_back(baked.extensions[std::countr_zero(left)]);
  try {
    add_reading(baked, when, shader.adapted(use));
  } catch (const Error& refusal) {
    baked.outcomes.push_back({.when = when, .refusal = refusal.diagnostics().front()});
  }
}

void add_outcomes(Baked& baked, std::optional<std::uint32_t> extensions, const Shader& shader) {
  for (const bool is_for_gl : {false, true}) {
    for (const bool pushes_as_uniforms : {false, true})
      add_outcome(baked, {is_for_gl, pushes_as_uniforms, extensions}, shader);
  }
}

const Outcome& outcome_for(const Baked& baked, Circumstances when, const ShaderUse& use) {
  if (use.target && use.target != Target::webgpu) when.is_for_gl = is_gl(*use.target);
  when.pushes_as_uniforms |= use.pushes_as_uniforms;
  if (use.extensions && !baked.extensions.empty()) {
    if (baked.extensions.size() > limit::embedded_extensions) {
      fail(with_note(error(Id::limit_exceeded, "the embedded shader asks about {} extensions, and the limit is {}",
                           baked.extensions.size(), limit::embedded_extensions),
                     "decide some of them with DEFINES, or load it from its file"));
    }
    when.extensions = 0;
    for (std::size_t i = 0; i < baked.extensions.size(); ++i)
      *when.extensions |= (std::ranges::contains(*use.extensions, baked.extensions[i]) ? 1U : 0U) << i;
  }
  const Outcome& found = *std::ranges::find(baked.outcomes, when, &Outcome::when);
  if (found.refusal) fail(*found.refusal);
  return found;
}

void require_same_values(std::span<const Override> overrides, std::span<const OverrideValue> values) {
  for (const Override& declared : overrides) {
    if (const std::optional<double> given = value_given_for(declared, values); given && given != declared.value) {
      fail(with_note(error(declared.source, Id::target_unsupported,
                           "the shader is embedded, so its constant '{}' cannot be given another value", declared.name),
                     "give it with OVERRIDES (--override), or load the shader from its file"));
    }
  }
}

Shader shader_for(const std::shared_ptr<const Baked>& baked, const Outcome& outcome) {
  ShaderLayout layout;
  std::vector<ShaderModule> modules;
  archive::Reader{baked->readings.at(outcome.reading)}(layout, modules);
  auto reader = [baked, own = &outcome, overrides = layout.overrides](const ShaderUse& use) {
    require_same_values(overrides, use.overrides);
    const Outcome& wanted = outcome_for(*baked, own->when, use);
    return wanted.reading == own->reading ? Shader{} : shader_for(baked, wanted);
  };
  return {baked->language, std::move(layout), std::move(modules), {}, std::move(reader)};
}

}  // namespace

std::string bake(const Shader& shader) {
  Baked baked{shader.language()};
  add_reading(baked, {is_gl(shader.layout().target)}, shader);
  add_outcomes(baked, {}, shader);
  // The branch that one answer chooses may ask about more, which lengthens this loop.
  for (std::uint32_t defined = 0; !baked.extensions.empty() && baked.extensions.size() <= limit::embedded_extensions &&
                                  defined < 1U << baked.extensions.size();
       ++defined)
    add_outcomes(baked, defined, shader);
  archive::Writer writer;
  writer(format_version, baked);
  writer.bytes.resize(static_cast<std::size_t>(round_up(writer.bytes.size(), 4)));
  return std::move(writer.bytes);
}

const Shader& detail::unbake(const std::uint32_t* words, std::size_t count) {
  archive::Reader reader{{reinterpret_cast<const char*>(words), count * sizeof(*words)}};
  std::uint32_t version = 0;
  reader(version);
  if (version != format_version)
    fail(Id::invalid_argument, "the shader was embedded by another version of tenon; generate its header again");
  const auto baked = std::make_shared<Baked>();
  reader(*baked);
  return *new Shader{shader_for(baked, baked->outcomes.at(0))};
}

}  // namespace tenon
