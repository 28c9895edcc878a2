#include <tenon/shader/shader_layout.hpp>

#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"
#include "shader/binding_names.hpp"
#include "shader/interface.hpp"

namespace tenon {
namespace {

/// `TEXCOORD0` and `texcoord` are one semantic.
bool is_same_semantic(std::string_view a, std::string_view b) {
  const auto plain = [](std::string_view semantic) {
    return lower_case(semantic) + (semantic.empty() || is_digit(semantic.back()) ? "" : "0");
  };
  return plain(a) == plain(b);
}

}  // namespace

const Variable* find_variable(std::span<const Variable> variables, std::string_view name) {
  if (name.empty()) return nullptr;
  for (const auto key : {&Variable::name, &Variable::alias}) {
    if (const auto found = std::ranges::find(variables, name, key); found != variables.end()) return &*found;
  }
  return find_by_semantic(variables, name);
}

const Variable* find_by_semantic(std::span<const Variable> variables, std::string_view semantic) {
  const auto found = std::ranges::find_if(variables, [&](const Variable& each) {
    return !each.semantic.empty() && is_same_semantic(each.semantic, semantic);
  });
  return found != variables.end() ? &*found : nullptr;
}

std::vector<Stage> StageSet::list() const {
  std::vector<Stage> stages;
  for (unsigned i = 0; i < stage_count; ++i) {
    if (contains(static_cast<Stage>(i))) stages.push_back(static_cast<Stage>(i));
  }
  return stages;
}

std::uint64_t location_count(const Type& type) noexcept {
  if (type.is_array()) return std::max<std::uint64_t>(type.count(), 1) * location_count(type.element());
  if (type.is_numeric()) {
    const auto [count, length] = lines_of(type);
    return std::uint64_t{count} * (length * byte_size(type.shape().component) > 16 ? 2 : 1);
  }
  std::uint64_t count = 0;
  for (const Member& member : type.members()) count += location_count(member.type);
  return count;
}

char Binding::register_class() const noexcept {
  if (kind == BindingKind::uniform) return 'b';
  if (kind == BindingKind::sampler || kind == BindingKind::comparison_sampler) return 's';
  return is_writable() ? 'u' : 't';
}

const EntryPoint& ShaderLayout::entry_point(Stage stage, std::string_view name) const {
  const EntryPoint* found = nullptr;
  std::vector<std::string> names;
  for (const EntryPoint& entry : entry_points) {
    if (entry.stage != stage) continue;
    if (!name.empty() && entry.name == name) return entry;
    found = &entry;
    names.push_back(entry.name);
  }
  if (!name.empty()) {
    fail(with_note(error(Id::entry_point, "the shader has no {} entry point '{}'", to_string(stage), name),
                   suggest(name, names)));
  }
  if (found == nullptr) fail(Id::entry_point, "the shader has no {} entry point", to_string(stage));
  if (names.size() > 1) {
    fail(
        with_note(error(Id::entry_point, "the shader has {} {} entry points; name one", names.size(), to_string(stage)),
                  suggest("", names)));
  }
  return *found;
}

bool ShaderLayout::has_stage(Stage stage) const noexcept {
  return std::ranges::contains(entry_points, stage, &EntryPoint::stage);
}

const Binding& ShaderLayout::binding(std::string_view name) const {
  const Binding* pointee = find_named(pointees, name);
  if (pointee != nullptr && find_named(bindings, name) == nullptr) return *pointee;
  if (const Binding* found = find_binding(bindings, name)) return *found;
  std::vector<std::string> names = names_of(bindings);
  std::ranges::copy(names_of(pointees), std::back_inserter(names));
  fail_no_binding(name, names);
}

BlockLayout ShaderLayout::block(std::string_view name) const {
  const Binding& found = binding(name);
  if (!found.type) fail(found.source, Id::type_mismatch, "'{}' is a {}, not a block", name, to_string(found.kind));
  return found.block();
}

std::string_view to_string(Stage stage) {
  static constexpr std::array names{
      "vertex",  "tess-control",   "tess-evaluation", "geometry", "task",        "mesh", "fragment",
      "compute", "ray-generation", "intersection",    "any-hit",  "closest-hit", "miss", "callable"};
  return names.at(static_cast<std::size_t>(stage));
}

std::string_view to_string(BindingKind kind) {
  static constexpr std::array names{
      "uniform",          "storage",          "push-constant",    "loose-uniform",
      "texture",          "storage-texture",  "sampler",          "comparison-sampler",
      "combined-sampler", "external-texture", "input-attachment", "acceleration-structure",
      "atomic-counter",   "tensor",           "pointee"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view to_string(Access access) {
  return std::array{"read", "write", "read_write"}.at(static_cast<std::size_t>(access));
}

std::string_view to_string(SourceLanguage language) {
  return std::array{"glsl", "hlsl", "slang", "wgsl"}.at(static_cast<std::size_t>(language));
}

std::string to_string(Interpolation interpolation) {
  return fmt::format("{}, {}",
                     std::array{"perspective", "linear", "flat"}.at(static_cast<std::size_t>(interpolation.kind)),
                     std::array{"center", "centroid", "sample", "first", "either"}.at(
                         static_cast<std::size_t>(interpolation.sampling)));
}

}  // namespace tenon
