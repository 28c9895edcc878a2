#include <tenon/emit/header.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include <tenon/layout/sizes.hpp>
#include <tenon/layout/struct_builder.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/text.hpp"
#include "emit/cpp_types.hpp"
#include "emit/embed.hpp"
#include "layout/nodes.hpp"

namespace tenon {
namespace {

using namespace emit;

std::string constant(std::string_view name, std::optional<std::uint64_t> value, std::string_view type = "uint32_t") {
  return value ? fmt::format("inline constexpr std::{} {} = {};\n", type, name, *value) : "";
}

std::string in_namespace(std::string_view name, const std::string& body) {
  return body.empty() ? "" : fmt::format("namespace {0} {{\n{1}}}  // namespace {0}\n", name, body);
}

std::string name_constant(std::string_view name) {
  return fmt::format("inline constexpr char name[] = {};\n", string_literal(name));
}

std::string block_aliases(const Binding& binding, CppTypes& types) {
  require_walkable({binding.name, binding.type});
  const auto array = find_runtime_array(binding.type);
  std::string text;
  if (!array || array->offset > 0) text += fmt::format("using Type = {};\n", types.name_of(binding.type));
  if (!array) {
    const std::uint64_t size = binding.type.size();
    text += constant("size", binding.is_buffer() ? binding_size(binding.type, size) : size, "size_t");
    if (binding.kind == BindingKind::push_constant) {
      const ByteSpan pushed = push_range(binding.type);
      text += constant("push_offset", pushed.offset) + constant("push_size", pushed.size);
    }
    if (binding.stride == 0) return text;
    return text + fmt::format("using Element = {};\n", types.padded_name_of(binding.type, binding.stride)) +
           constant("stride", binding.stride, "size_t") + "static_assert(sizeof(Element) == stride);\n";
  }
  const Type* last = &binding.type;
  while (last->is_struct()) last = &last->members().back().type;
  return text + fmt::format("using Element = {};\n", types.padded_name_of(last->element(), array->stride)) +
         constant("array_offset", array->offset, "size_t") + constant("array_stride", array->stride, "size_t") +
         "static_assert(sizeof(Element) == array_stride);\n"
         "constexpr std::size_t size_for(std::size_t length) { return array_offset + length * array_stride; }\n";
}

std::string binding_constants(const Binding& binding, CppTypes& types) {
  std::string text = name_constant(binding.name) + constant("group", binding.group) +
                     constant("binding", binding.binding) + constant("count", binding.count);
  const bool has_data = binding.is_block() || binding.kind == BindingKind::loose_uniform;
  try {
    return has_data ? text + block_aliases(binding, types) : text;
  } catch (const Error& refusal) {
    Diagnostic fault = refusal.diagnostics().front();
    fault.source = binding.source;
    fault.message = fmt::format("C++ cannot declare the block '{}': {}", binding.name, fault.message);
    fail(std::move(fault));
  }
}

std::string literal(bool value, std::string_view /*type*/) { return value ? "true" : "false"; }
std::string literal(std::uint64_t value, std::string_view /*type*/) { return fmt::format("{}U", value); }
std::string literal(std::int64_t value, std::string_view /*type*/) {
  return value == INT64_MIN ? fmt::format("{} - 1", value + 1) : std::to_string(value);
}
std::string literal(double value, std::string_view type) {
  if (!std::isfinite(value))
    return fmt::format("{}std::numeric_limits<{}>::{}()", value < 0 ? "-" : "", type,
                       std::isnan(value) ? "quiet_NaN" : "infinity");
  const std::string digits = type == "float" ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (type == "float" ? "F" : "");
}

std::string scalar_constants(std::span<const Constant> constants) {
  Scope scope = cpp_scope();
  std::string text;
  for (const Constant& each : constants) {
    const std::string_view type =
        each.type == Scalar::boolean ? "bool" : scalar_name(each.type == Scalar::f16 ? Scalar::f32 : each.type);
    text += fmt::format("inline constexpr {} {} = {};\n", type, scope.claim(each.name),
                        std::visit([type](auto value) { return literal(value, type); }, each.value));
  }
  return text;
}

std::string locations(const std::vector<Variable>& variables) {
  Scope scope = cpp_scope();
  std::string text;
  for (const Variable& variable : variables) text += constant(scope.claim(variable.name), variable.location);
  return text;
}

/// The inputs as one record, in the order of their locations, each at a multiple of four bytes.
std::string vertex_alias(const EntryPoint& entry, const std::string& struct_name, CppTypes& types) {
  std::vector<const Variable*> inputs;
  inputs.reserve(entry.inputs.size());
  for (const Variable& input : entry.inputs) inputs.push_back(&input);
  std::ranges::sort(inputs, {}, [](const Variable* input) { return std::pair{input->location.value_or(~0U), input}; });
  Scope scope{Dialect::cpp};
  StructBuilder builder{struct_name, scalar};
  for (const Variable* input : inputs) builder.add(scope.claim(input->name), input->type, {.align = 4});
  const Type tight = std::move(builder).build();
  const Type record = placed_struct(struct_name, {tight.members().begin(), tight.members().end()},
                                    {round_up(tight.size(), tight.align()), tight.align()});
  return fmt::format("using Vertex = {};\n", types.name_of(record));
}

std::string entry_constants(const EntryPoint& entry, const std::string& shader_name, CppTypes& types) {
  std::string text = name_constant(entry.name);
  if (const auto& [x, y, z] = entry.workgroup_size; x != 0 && y != 0 && z != 0)
    text += fmt::format("inline constexpr std::array<std::uint32_t, 3> workgroup_size{{{}, {}, {}}};\n", x, y, z);
  if (entry.stage == Stage::vertex && !entry.inputs.empty()) {
    text += vertex_alias(entry, fmt::format("{}_{}_vertex", shader_name, entry.name), types);
    text += in_namespace("inputs", locations(entry.inputs));
  }
  return entry.stage == Stage::fragment ? text + in_namespace("outputs", locations(entry.outputs)) : text;
}

/// A namespace for each item, inside the namespace `folder`.
template <class Item, class Describe>
std::string namespaces(const std::string& folder, const std::vector<Item>& items, const Describe& describe) {
  Scope scope = cpp_scope();
  std::string text;
  for (const Item& item : items)
    text += "\n" + in_namespace(fmt::format("{}::{}", folder, scope.claim(item.name)), describe(item));
  return text;
}

std::string shader_constants(const Shader& shader, const std::string& name, CppTypes& types) {
  const ShaderLayout& layout = shader.layout();
  std::string text = namespaces(name + "::bindings", layout.bindings,
                                [&](const Binding& binding) { return binding_constants(binding, types); });
  text += namespaces(name + "::pointees", layout.pointees,
                     [&](const Binding& pointee) { return binding_constants(pointee, types); });
  text += namespaces(name + "::entry_points", layout.entry_points,
                     [&](const EntryPoint& entry) { return entry_constants(entry, name, types); });
  text += namespaces(name + "::overrides", layout.overrides,
                     [](const Override& item) { return name_constant(item.name) + constant("id", item.id); });
  return layout.constants.empty()
             ? text
             : text + "\n" + in_namespace(name + "::constants", scalar_constants(layout.constants));
}

/// The words in capitals, any of which may be a macro where the header is included.
std::set<std::string_view> macro_like_words(std::string_view code) {
  std::set<std::string_view> words;
  while (!code.empty()) {
    const std::string_view word{code.begin(), std::ranges::find_if_not(code, [](char c) {
                                  return is_word_character(c) || static_cast<unsigned char>(c) > '~';
                                })};
    const auto is_capital = [](char c) { return (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c); };
    if (!word.empty() && word[0] >= 'A' && word[0] <= 'Z' && std::ranges::all_of(word, is_capital)) words.insert(word);
    code.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return words;
}

std::string without_macros(const std::set<std::string_view>& words, const std::string& code) {
  std::string before;
  std::string after;
  for (const std::string_view word : words) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", word);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", word);
  }
  return words.empty()
             ? code
             : fmt::format("// No macro of the program may take the place of a name.\n{}\n{}\n{}", before, code, after);
}

std::string file_name(const Shader& shader) {
  return shader.modules().empty() ? "shader" : path_text(path_from_text(shader.modules()[0].code->name()).filename());
}

/// `water.wgsl` gives `water`; `water.vert` and `water.vert.spv` give `water_vert`.
std::string namespace_for(const Shader& shader) {
  const std::filesystem::path file = path_from_text(file_name(shader));
  const std::string extension = lower_case(path_text(file.extension()));
  if (shader.modules().size() > 1 || is_one_of(extension, ".wgsl .glsl .spv")) return path_text(file.stem());
  return path_text(file.stem()) + extension;
}

void require_namespace(std::string_view name) {
  for (std::size_t start = 0; start <= name.size();) {
    const std::string_view part = name.substr(start, name.find("::", start) - start);
    if (!is_legal_name(Dialect::cpp, part) || !cpp_scope().reserve(part))
      fail(Id::invalid_argument, "'{}' cannot be the header's namespace; try 'game::shaders'", printable(name));
    start += part.size() + 2;
  }
}

}  // namespace

std::string emit_cpp(std::span<const Shader> shaders, const HeaderOptions& options) {
  require_namespace(options.name_space);
  Scope scope = cpp_scope();
  std::vector<std::string> names;
  std::vector<std::string> files;
  for (const Shader& shader : shaders) {
    names.push_back(scope.claim(namespace_for(shader)));
    files.push_back(string_literal(file_name(shader)));
  }
  CppTypes types{options, scope};
  std::string constants;
  std::string embedded;
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    constants += shader_constants(shaders[i], names[i], types);
    if (options.embed) embedded += "\n" + in_namespace(names[i], embedded_shader(shaders[i]));
  }
  const std::string declarations = types.definitions() + constants;

  return fmt::format(
      "// Generated by tenon from {}. Do not edit.\n#pragma once\n\n"
      "#include <array>\n#include <cstddef>\n#include <cstdint>\n#include <limits>\n#include <type_traits>\n"
      "#include <utility>\n{}{}{}\n{}",
      join(files), options.math == MathLibrary::glm ? "\n#include <glm/glm.hpp>\n" : "",
      options.embed ? embedding_support : "", types.support(),
      without_macros(macro_like_words(declarations), in_namespace(options.name_space, declarations + embedded + "\n")));
}

}  // namespace tenon
