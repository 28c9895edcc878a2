#include "wgsl/merged_text.hpp"

#include <algorithm>

#include "base/rewriter.hpp"
#include "base/text.hpp"
#include "wgsl/module.hpp"

namespace tenon::wgsl {
namespace {

class Merger {
 public:
  explicit Merger(const std::shared_ptr<const SourceFile>& file)
      : tokens_(file, memory_), shader_(tokens_, memory_), rewriter_(file->text()) {
    for (TokenIndex i = 0; i < tokens_.size(); ++i) require_mergeable(tokens_.text(i));
  }

  void make_private(const std::string& name) {
    const Declaration& variable = named(name);
    remove(variable.attributes);
    rewriter_.replace(tokens_.text(variable.address_space), "private");
  }

  /// The entry point becomes a plain function. Returns the one that calls it, which hands on the draw's number at
  /// `location` if that is given.
  [[nodiscard]] std::string wrap_vertex_stage(const std::string& name, std::optional<std::uint32_t> location) {
    const Declaration& function = named(name);
    rewriter_.replace(tokens_.text(function.name), "tenon_place");
    for (const AttributeUse& use : function.attributes.in(shader_.outline.attributes)) {
      if (use.attribute == Attribute::vertex) rewriter_.replace(text_of(use), "");
    }
    const auto [parameters, start, arguments] = take_inputs(function);
    std::string members;
    std::string values;
    for (const Field& output : members_or_self(function.result)) {
      const bool is_member = output.name != no_token;
      members += declaration_of(output, is_member ? tokens_.text(output.name) : "position");
      values += is_member ? fmt::format("tenon_out.{}, ", tokens_.text(output.name)) : "tenon_out, ";
    }
    remove(function.result.attributes);
    return fmt::format(
        "struct tenon_Out {{ {}{} }}\n"
        "@vertex fn {}({}) -> tenon_Out {{ {} tenon_load(tenon_draw); let tenon_out = tenon_place({}); return "
        "tenon_Out({}{}); }}\n",
        members, location ? varying(*location) : "", name, parameters, start, arguments, values,
        location ? "tenon_draw" : "");
  }

  void load_in_fragment_stage(const std::string& name, std::uint32_t location) {
    TokenIndex next = named(name).name + 1;
    rewriter_.insert_after(tokens_.text(next), varying(location));
    while (tokens_.text(next) != "{") ++next;
    rewriter_.insert_after(tokens_.text(next), " tenon_load(tenon_draw);");
  }

  [[nodiscard]] std::string result() { return rewriter_.result(); }

 private:
  struct Inputs {
    std::string parameters;
    std::string start;  ///< Statements.
    std::string arguments;
  };

  static std::string varying(std::uint32_t location) {
    return fmt::format("@location({}) @interpolate(flat) tenon_draw: u32, ", location);
  }

  [[nodiscard]] const Declaration& named(std::string_view name) const {
    return *std::ranges::find_if(shader_.outline.declarations, [&](const Declaration& each) {
      return each.kind != DeclarationKind::assertion && tokens_.text(each.name) == name;
    });
  }

  /// A word, with the list in brackets that follows it, if one does.
  [[nodiscard]] std::string_view with_list(TokenIndex word, std::string_view bracket) const {
    return spanning(tokens_.text(word),
                    tokens_.text(tokens_.text(word + 1) == bracket ? tokens_[word + 1].symbol : word));
  }

  [[nodiscard]] std::string_view text_of(const AttributeUse& use) const {
    return spanning(tokens_.text(use.name - 1), with_list(use.name, "("));
  }

  void remove(Run attributes) {
    for (const AttributeUse& use : attributes.in(shader_.outline.attributes)) rewriter_.replace(text_of(use), "");
  }

  [[nodiscard]] std::string declaration_of(const Field& field, std::string_view name) const {
    std::string text;
    for (const AttributeUse& use : field.attributes.in(shader_.outline.attributes))
      text += fmt::format("{} ", text_of(use));
    return text + fmt::format("{}: {}, ", name, with_list(field.type, "<"));
  }

  [[nodiscard]] std::span<const Field> members_or_self(const Field& field) {
    const DeclarationIndex structure = shader_.type_at(field.type).structure;
    return structure == undeclared ? std::span{&field, 1}
                                   : shader_.outline.declarations[structure].fields.in(shader_.outline.fields);
  }

  /// The instance's number becomes the draw's, and the shader sees 0.
  [[nodiscard]] Inputs take_inputs(const Declaration& function) {
    Inputs inputs;
    for (const Field& parameter : function.fields.in(shader_.outline.fields)) {
      const std::string name = fmt::format("tenon_in{}", parameter.name);
      inputs.parameters += declaration_of(parameter, name);
      remove(parameter.attributes);
      std::string argument = name;
      for (const Field& input : members_or_self(parameter)) {
        const TokenIndex built_in = shader_.argument_of(input.attributes, Attribute::builtin);
        if (built_in == no_token || tokens_.text(built_in) != "instance_index") continue;
        argument = "tenon_copy";
        inputs.start = fmt::format("var tenon_copy = {0}; let tenon_draw = tenon_copy{1}; tenon_copy{1} = 0u;", name,
                                   &input == &parameter ? "" : fmt::format(".{}", tokens_.text(input.name)));
      }
      inputs.arguments += argument + ", ";
    }
    if (inputs.start.empty()) inputs.parameters += "@builtin(instance_index) tenon_draw: u32";
    return inputs;
  }

  std::pmr::monotonic_buffer_resource memory_;
  Tokens tokens_;
  Module shader_;
  Rewriter rewriter_;
};

}  // namespace

std::string merged_text(const Shader& shader, std::span<const EntryPoint* const> entries, const DrawRecords& records,
                        std::size_t group) {
  const ShaderModule& part = shader.module_for(Stage::vertex);
  Merger merger{part.driver_code ? part.driver_code : part.code};
  std::string loads;
  bool reaches_fragments = false;
  for (const DrawRecords::Field& field : records.fields) {
    const Binding& binding = shader.layout().bindings[field.binding];
    merger.make_private(binding.name);
    loads += record_loads(Language::wgsl, binding.name, binding.type, field.offset);
    reaches_fragments |= entries.size() > 1 && std::ranges::binary_search(entries[1]->uses, field.binding);
  }
  std::optional<std::uint32_t> location;
  if (reaches_fragments) {
    location = 0;
    while (std::ranges::contains(entries[0]->outputs, location, &Variable::location)) ++*location;
    merger.load_in_fragment_stage(entries[1]->name, *location);
  }
  const std::string wrapper = merger.wrap_vertex_stage(entries[0]->name, location);
  // A branch on a record is the same for a whole primitive, which is all that derivatives need.
  return fmt::format(
      "{}{}\n{}@group({}) @binding(0) var<uniform> tenon_words: array<vec4<u32>, {}>;\n"
      "fn tenon_load(tenon_draw: u32) {{\nlet tenon_at = tenon_draw * {};\n{}}}\n",
      reaches_fragments ? "diagnostic(off, derivative_uniformity); " : "", merger.result(), wrapper, group,
      records.bytes() / 16, records.stride / 16, loads);
}

}  // namespace tenon::wgsl
