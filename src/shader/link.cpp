#include <algorithm>
#include <map>

#include <tenon/layout/compare.hpp>
#include <tenon/shader/shader.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"
#include "layout/read_padding.hpp"
#include "shader/interface.hpp"
#include "shader/overrides.hpp"

namespace tenon {
namespace {

std::string file_of(const Binding& binding) { return binding.source.file ? binding.source.file->name() : binding.name; }

/// Vulkan lets each stage have push constants of its own, and use a name again at another number.
bool is_same_binding(const Binding& a, const Binding& b) {
  if (a.kind == BindingKind::push_constant && b.kind == a.kind) return differences(a.type, b.type).empty();
  return !a.binding || !b.binding || (a.group == b.group && a.binding == b.binding);
}

/// True if `part` is `whole` without some of its last members, as a Vulkan stage may declare a numbered block.
bool is_start_of(const Binding& part, const Binding& whole) {
  const std::size_t count = part.type.members().size();
  if (!part.binding || !whole.binding || count == 0 || count >= whole.type.members().size()) return false;
  const std::span start = whole.type.members().first(count);
  return differences(part.type, placed_struct(whole.name, {start.begin(), start.end()}, node_of(whole.type)->extent))
      .empty();
}

void merge(Binding& known, const Binding& again, Diagnostics& found) {
  Diagnostic fault = error(again.source, Id::block_mismatch, "the stages declare '{}' differently", again.name);
  if (known.kind != again.kind || known.count != again.count || known.texture != again.texture) {
    fault.notes.push_back(fmt::format("{} declares another kind or number of resources by that name", file_of(known)));
  } else if (known.type && again.type && is_start_of(known, again)) {
    known.type = again.type;
  } else if (known.type && again.type && !is_start_of(again, known)) {
    fault.notes = differences({file_of(known), known.type}, {file_of(again), again.type});
  }
  if (!fault.notes.empty()) found.push_back(std::move(fault));
  known.stride = std::max(known.stride, again.stride);
  if (known.access != again.access) known.access = Access::read_write;
  if (known.alias.empty()) known.alias = again.alias;
  if (known.initial.empty()) known.initial = again.initial;
  if (!known.binding) {
    known.group = again.group;
    known.binding = again.binding;
  }
}

/// Adds each item that `key` finds to be new, and calls `again` with the known one for each that is not.
template <class Item, class Key, class Again>
void add_new(std::vector<Item>& known, const std::vector<Item>& more, const Key& key, const Again& again) {
  std::map<decltype(key(more.front())), std::size_t> index;
  for (std::size_t i = 0; i < known.size(); ++i) index.emplace(key(known[i]), i);
  for (const Item& item : more) {
    if (const auto [place, is_new] = index.emplace(key(item), known.size()); is_new) {
      known.push_back(item);
    } else {
      again(known[place->second], item);
    }
  }
}

class Linker {
 public:
  explicit Linker(std::span<const Shader> stages) {
    layout_.target = stages[0].layout().target;
    layout_.source_language = stages[0].layout().source_language;
    for (const Shader& stage : stages) {
      for (const auto* blocks : {&stage.layout().bindings, &stage.layout().pointees}) {
        for (const Binding& block : *blocks) read_padding_.add_from(block.type);
      }
      if (!stage.layout().source_language) layout_.source_language.reset();
    }
    for (const Shader& stage : stages) add(stage.layout());
  }

  ShaderLayout finish() && {
    if (layout_.entry_points.size() == 2 && layout_.has_stage(Stage::vertex) && layout_.has_stage(Stage::fragment)) {
      found_.append_range(check_stage_interface(layout_.entry_point(Stage::vertex),
                                                layout_.entry_point(Stage::fragment), layout_.target));
    }
    throw_if_errors(found_);
    return std::move(layout_);
  }

 private:
  /// Padding that any stage reads needs a value.
  std::vector<Binding> marked(std::vector<Binding> blocks) {
    for (Binding& block : blocks) read_padding_.mark(block.type);
    return blocks;
  }

  void add(const ShaderLayout& stage) {
    const std::vector<std::uint32_t> moved = add_bindings(stage);
    for (EntryPoint entry : stage.entry_points) {
      for (auto* indices : {&entry.uses, &entry.samples}) {
        for (std::uint32_t& index : *indices) index = moved[index];
        std::ranges::sort(*indices);
      }
      for (SampledPair& pair : entry.sampled_pairs) pair = {moved[pair.texture], moved[pair.sampler]};
      layout_.entry_points.push_back(std::move(entry));
    }
    const auto keep_first = [](const auto& /*known*/, const auto& /*again*/) {};
    add_new(
        layout_.overrides, stage.overrides,
        [](const Override& each) { return std::tuple{each.name, each.id, each.type}; },
        [](Override& known, const Override& again) { known.stages |= again.stages; });
    add_new(
        layout_.constants, stage.constants, [](const Constant& each) { return std::pair{each.name, each.value}; },
        keep_first);
    add_new(layout_.features, stage.features, [](const std::string& each) { return each; }, keep_first);
    add_new(
        layout_.pointees, marked(stage.pointees), [](const Binding& each) { return each.name; },
        [this](Binding& known, const Binding& again) { merge(known, again, found_); });
  }

  std::vector<std::uint32_t> add_bindings(const ShaderLayout& stage) {
    std::vector<std::uint32_t> moved;
    for (const Binding& binding : marked(stage.bindings)) {
      const auto next = static_cast<std::uint32_t>(layout_.bindings.size());
      const std::uint32_t known = by_name_.try_emplace(binding.name, next).first->second;
      if (known != next && is_same_binding(layout_.bindings[known], binding)) {
        merge(layout_.bindings[known], binding, found_);
        moved.push_back(known);
      } else {
        layout_.bindings.push_back(binding);
        moved.push_back(next);
      }
    }
    return moved;
  }

  ShaderLayout layout_;
  std::map<std::string, std::uint32_t> by_name_;
  ReadPadding read_padding_;
  Diagnostics found_;
};

/// The stages, all read for OpenGL or else all for Vulkan. Empty if neither takes them all.
std::vector<Shader> for_one_api(std::span<const Shader> stages) {
  for (const Target target : {Target::opengl, Target::vulkan}) {
    try {
      std::vector<Shader> adapted;
      for (const Shader& stage : stages) adapted.push_back(stage.adapted({.target = target}));
      const auto is_read_so = [&](const Shader& stage) { return is_gl(stage.layout().target) == is_gl(target); };
      if (std::ranges::all_of(adapted, is_read_so)) return adapted;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the other API may take them.
    }
  }
  return {};
}

}  // namespace

Shader link_shaders(std::span<const Shader> stages) {
  if (stages.empty()) fail(Id::invalid_argument, "there are no shaders to link");
  if (stages.size() == 1) return stages[0];
  // GLSL that suits either API follows the stage that suits only one.
  const auto is_for_gl = [](const Shader& stage) { return is_gl(stage.layout().target); };
  if (std::ranges::any_of(stages, is_for_gl) && !std::ranges::all_of(stages, is_for_gl)) {
    if (const std::vector<Shader> agreed = for_one_api(stages); !agreed.empty()) return link_shaders(agreed);
  }
  std::vector<ShaderModule> modules;
  std::vector<std::filesystem::path> files;
  for (const Shader& stage : stages) {
    if (stage.language() != stages[0].language()) {
      fail(Id::shader_language, "{} and {} cannot be linked", to_string(stages[0].language()),
           to_string(stage.language()));
    }
    for (const ShaderModule& part : stage.modules()) {
      for (const ShaderModule& earlier : modules) {
        if ((earlier.stages.bits() & part.stages.bits()) != 0) {
          fail(Id::shader_stage, "'{}' and '{}' are for the same stage", earlier.code->name(), part.code->name());
        }
      }
      modules.push_back(part);
    }
    for (const std::filesystem::path& file : stage.files()) {
      if (!std::ranges::contains(files, file)) files.push_back(file);
    }
  }
  const auto link_adapted = [parts = std::vector(stages.begin(), stages.end())](ShaderUse use) {
    use.overrides = all_optional(std::move(use.overrides));
    std::vector<Shader> adapted = parts;
    for (Shader& part : adapted) part = part.adapted(use);
    return adapted == parts ? Shader{} : link_shaders(adapted);
  };
  return {stages[0].language(), Linker{stages}.finish(), std::move(modules), std::move(files), link_adapted};
}

}  // namespace tenon
