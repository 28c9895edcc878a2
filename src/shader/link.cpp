#include <algorithm>
#include <map>

#include <tenon/layout/compare.hpp>
#include <tenon/shader/shader.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"
#include "shader/interface.hpp"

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
  return differences(part.type, placed_struct(whole.name, {start.begin(), start.end()}, whole.type.node()->extent))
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
  if (known.access != again.access) known.access = Access::read_write;
  if (known.alias.empty()) known.alias = again.alias;
  if (!known.binding) {
    known.group = again.group;
    known.binding = again.binding;
  }
}

class Linker {
 public:
  void add(const ShaderLayout& stage) {
    const std::vector<std::uint32_t> moved = add_bindings(stage);
    for (EntryPoint entry : stage.entry_points) {
      for (auto* indices : {&entry.uses, &entry.samples}) {
        for (std::uint32_t& index : *indices) index = moved[index];
        std::ranges::sort(*indices);
      }
      layout_.entry_points.push_back(std::move(entry));
    }
    for (const Override& constant : stage.overrides) {
      if (find_named(layout_.overrides, constant.name) == nullptr) layout_.overrides.push_back(constant);
    }
  }

  ShaderLayout finish() && {
    if (layout_.entry_points.size() == 2 && layout_.has_stage(Stage::vertex) && layout_.has_stage(Stage::fragment)) {
      append(found_, check_stage_interface(layout_.entry_point(Stage::vertex), layout_.entry_point(Stage::fragment)));
    }
    throw_if_errors(found_);
    return std::move(layout_);
  }

 private:
  std::vector<std::uint32_t> add_bindings(const ShaderLayout& stage) {
    std::vector<std::uint32_t> moved;
    for (const Binding& binding : stage.bindings) {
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
  Diagnostics found_;
};

}  // namespace

Shader link_shaders(std::span<const Shader> stages) {
  if (stages.empty()) fail(Id::invalid_argument, "there are no shaders to link");
  if (stages.size() == 1) return stages[0];
  Linker linker;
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
      if (std::ranges::find(files, file) == files.end()) files.push_back(file);
    }
    linker.add(stage.layout());
  }
  return {stages[0].language(), std::move(linker).finish(), std::move(modules), std::move(files)};
}

}  // namespace tenon
