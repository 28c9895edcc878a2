#include "commands/layout.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>
#include <tenon/emit/declarations.hpp>
#include <tenon/fit/vertex_input.hpp>
#include <tenon/layout/sizes.hpp>
#include <tenon/layout/uniform.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "commands/block_choice.hpp"
#include "files/layout_file.hpp"
#include "output.hpp"
#include "pictures/layout_order.hpp"
#include "pictures/layout_picture.hpp"
#include "shader/glsl_text.hpp"

namespace tenon::cli {
namespace {

/// For declarations that tenon cannot write: a line for each struct, with its members in order.
void list_orders(const Type& type, std::string& text) {
  if (type.is_array()) list_orders(type.element(), text);
  for (const Member& member : type.members()) list_orders(member.type, text);
  if (!type.is_struct()) return;
  const std::string line = printable(fmt::format("{}: {}\n", type.name(), join(names_of(type.members()))));
  if (!text.contains(line)) text += line;
}

std::string declaration_of(const Binding& binding, const Type& type, const Shader& shader) {
  if (shader.language() == Language::wgsl) return emit_wgsl(type);
  if (shader.language() == Language::hlsl)
    return binding.alias.empty() && type.is_struct()
               ? emit_hlsl({binding.name, type},
                           {.group = binding.group.value_or(0), .binding = binding.binding.value_or(0)})
               : emit_hlsl(type);
  if (binding.kind == BindingKind::pointee || is_hlsl_or_slang(shader.layout().source_language)) {
    std::string names;
    list_orders(type, names);
    return names;
  }
  BlockDeclaration declaration{binding.kind, binding.access, binding.group.value_or(0), binding.binding.value_or(0),
                               binding.alias};
  const std::string& code = shader.modules()[0].code->text();
  if (is_gl(shader.layout().target)) declaration.version = {glsl_version_of(code), is_glsl_es(code)};
  return emit_glsl({binding.name, type}, declaration);
}

std::string saving(const Type& before, const Type& after) {
  const auto old_array = find_runtime_array(before);
  if (!old_array) {
    if (after.size() >= before.size()) return {};
    return fmt::format("{} bytes ({} to {})", before.size() - after.size(), before.size(), after.size());
  }
  const RuntimeArray array = *find_runtime_array(after);
  const bool shrinks = array.stride <= old_array->stride && array.size_for(1) < old_array->size_for(1);
  if (!shrinks || array.offset > old_array->offset) return {};
  return fmt::format("{} bytes before the runtime array, and {} in each element", old_array->offset - array.offset,
                     old_array->stride - array.stride);
}

void advise(Picture& picture, const Binding& binding, const Shader& shader) {
  try {
    const Rules rules = binding.rules.value_or(likely_rules(binding.kind == BindingKind::uniform)[0]);
    auto [type, is_least] = tightest_order(binding.type, rules);
    const bool is_wgsl_uniform = shader.language() == Language::wgsl && binding.kind == BindingKind::uniform;
    if (is_wgsl_uniform && uniform_violations(binding.type).empty() && !uniform_violations(type).empty()) {
      type = portable_uniform(type);
      is_least = false;
    }
    const std::string saved = saving(binding.type, type);
    if (saved.empty()) {
      picture.advice = is_least ? "No order of the members is smaller." : "No smaller order of the members was found.";
      return;
    }
    picture.advice = fmt::format("This order saves {}{}:", saved, is_least ? "" : "; another may save more");
    picture.source = declaration_of(binding, type, shader);
  } catch (const Error& refusal) {
    picture.advice = fmt::format("No other order can be shown: {}.", shown(refusal.diagnostics()[0].message));
  }
}

std::string title_of(const Binding& binding) {
  std::string title = fmt::format("{}: {}", shown(binding.name), to_string(binding.kind));
  if (binding.rules && is_d3d(*binding.rules)) {
    if (binding.binding)
      title += fmt::format(", register {}{}, space {}", binding.register_class(), *binding.binding, *binding.group);
    title += fmt::format(", in Direct3D's layout ({})", to_string(*binding.rules));
  } else if (binding.binding)
    title += fmt::format(", group {}, binding {}", binding.group.value_or(0), *binding.binding);
  if (binding.stride != 0) title += fmt::format(", one at every {} bytes", binding.stride);
  return binding.count ? title + ", one of an array of blocks" : title;
}

std::vector<const Binding*> chosen_blocks(const ShaderLayout& layout, const std::vector<std::string>& names) {
  std::vector<const Binding*> blocks;
  for (const std::string& name : names) {
    blocks.push_back(&layout.binding(name));
    if (!blocks.back()->is_block())
      fail(Id::type_mismatch, "'{}' is a {}, not a block", name, to_string(blocks.back()->kind));
  }
  for (const auto* declared : {&layout.bindings, &layout.pointees}) {
    for (const Binding& binding : *declared) {
      if (names.empty() && binding.is_block()) blocks.push_back(&binding);
    }
  }
  return blocks;
}

void add_vertex_records(std::vector<Picture>& pictures, const Shader& shader, const LayoutOptions& options) {
  const std::vector<BufferLayout> layout = layout_from_json(JsonNode::load(options.buffer_layout));
  const Target target = options.glsl.target.value_or(shader.layout().target);
  std::string_view entry;
  for (const std::string& name : options.glsl.entry_points) {
    if (find_named(shader.layout().entry_points, name)->stage == Stage::vertex) entry = name;
  }
  const VertexInput input =
      resolve_vertex_input(shader.layout().entry_point(Stage::vertex, entry), layout, {.limits = limits_of(target)});
  report(input.diagnostics);
  for (const VertexBuffer& buffer : input.buffers)
    std::ranges::move(pictures_of(buffer.record, buffer.step_mode), std::back_inserter(pictures));
}

}  // namespace

int run_layout(const LayoutOptions& options) {
  const Shader shader = load_and_warn(options.shaders, options.glsl);
  std::vector<Picture> pictures;
  std::size_t lines = 0;
  for (const Binding* binding : chosen_blocks(shader.layout(), options.blocks)) {
    const BlockLayout block{binding->name, binding->type};
    Picture& picture = pictures.emplace_back(picture_of(block));
    picture.title = title_of(*binding);
    lines += picture.members.rows.size() + picture.runs.size();
    if (lines > 2 * limit::expanded_members)
      fail(Id::limit_exceeded, "the blocks take more than {} lines to show; choose some with --block",
           2 * limit::expanded_members);
    if (!options.rules.empty()) compare_rules(picture, block, options.rules);
    if (options.optimize) advise(picture, *binding, shader);
  }
  if (!options.buffer_layout.empty()) add_vertex_records(pictures, shader, options);

  if (options.html.empty()) {
    print(pictures.empty() ? "The shader has no blocks.\n" : to_text(pictures, color_of(stdout)));
    return exit_success;
  }
  refuse_overwriting(shader.files(), options.html);
  refuse_overwriting({&options.buffer_layout, 1}, options.html);
  write_file(options.html, to_html(pictures, shown(shader.name())));
  return exit_success;
}

}  // namespace tenon::cli
