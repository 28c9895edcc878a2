#include "spirv/source_view.hpp"

#include "base/text.hpp"

namespace tenon::spirv {
namespace {

/// Removes the first of the prefixes that the name has. Returns whether it had one.
bool drop_prefix(std::string_view& name, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!name.starts_with(prefix) || name.size() == prefix.size()) continue;
    name.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

bool drop_suffix(std::string_view& name, std::initializer_list<std::string_view> suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (!name.ends_with(suffix) || name.size() == suffix.size()) continue;
    name.remove_suffix(suffix.size());
    return true;
  }
  return false;
}

/// Uniforms outside any block: DXC's, glslang's and Slang's names for the struct and the variable.
bool is_globals(std::string_view name) { return is_one_of(name, "$Globals $Global GlobalParams globalParams"); }

}  // namespace

std::optional<SourceLanguage> language_of_generator(Word generator) {
  // The numbers are those of Khronos's registry.
  switch (generator) {
    case 14: return SourceLanguage::hlsl;
    case 40: return SourceLanguage::slang;
    case 23:                               // Tint
    case 28: return SourceLanguage::wgsl;  // naga
    default: return std::nullopt;
  }
}

std::optional<SourceLanguage> language_of_source(Word op_source) {
  switch (op_source) {
    case spv::SourceLanguageESSL:
    case spv::SourceLanguageGLSL: return SourceLanguage::glsl;
    case spv::SourceLanguageHLSL: return SourceLanguage::hlsl;
    case 10: return SourceLanguage::wgsl;
    case 11: return SourceLanguage::slang;
    default: return std::nullopt;
  }
}

std::optional<SourceLanguage> language_of_name(std::string_view name) {
  if (drop_prefix(name,
                  {"_MatrixStorage_", "_Array_std", "_Array_natural", "SLANG_ParameterGroup_", "entryPointParam_"}))
    return SourceLanguage::slang;
  if (drop_prefix(name, {"type.", "in.var.", "out.var.", "@entryPointOutput"})) return SourceLanguage::hlsl;
  return std::nullopt;
}

/// The GLSL that Slang writes has a number after every name.
std::string_view SourceView::unnumbered(std::string_view name) const {
  const std::size_t last = name.find_last_not_of("0123456789");
  const bool has_number = last != std::string_view::npos && last > 0 && last + 1 < name.size() && name[last] == '_';
  return outline_.came_through_glsl && is_hlsl_or_slang() && has_number ? name.substr(0, last) : name;
}

SourceView::Wrapper SourceView::wrapper(Word structure) const {
  const spirv_cross::SPIRType& type = module_.type(structure);
  if (!is_hlsl_or_slang() || type.member_types.size() != 1) return Wrapper::none;
  const std::string_view name = module_.get_name(structure);
  if (name.starts_with("_MatrixStorage_"))
    return name.contains("_ColMajor") ? Wrapper::matrix_columns : Wrapper::matrix_rows;
  const std::string_view member = module_.get_member_name(structure, 0);
  const spirv_cross::SPIRType& held = module_.type(type.member_types[0]);
  const bool holds_elements = !held.array.empty() && module_.length(held) == 0 &&
                              (member.empty() || is_one_of(member, "@data _data __member0"));
  const bool is_counter = member == "@count" || name == "type.ACSBuffer.counter";
  return name.starts_with("_Array_") || holds_elements || is_counter ? Wrapper::member : Wrapper::none;
}

std::string SourceView::struct_name(Word structure) const {
  std::string_view name = unnumbered(module_.get_name(structure));
  if (name.empty()) return fmt::format("_{}", structure);
  if (!is_hlsl_or_slang()) return printable(name);
  if (drop_prefix(name, {"type."})) {
    while (drop_prefix(name, {"ConstantBuffer.", "PushConstant.", "TextureBuffer."})) {
    }
  } else if (language_ == SourceLanguage::slang) {
    if (outline_.came_through_glsl) drop_prefix(name, {"block_"});
    drop_prefix(name, {"SLANG_ParameterGroup_"});
    drop_suffix(name, {"_logical"});
    drop_suffix(name, {"_std140", "_std430", "_natural", "_c", "_default"});
    if (name == "EntryPointParams") return "Params";
  }
  return is_globals(name) ? "Globals" : printable(name);
}

std::string SourceView::member_name(Word structure, Word member) const {
  const std::string_view name = unnumbered(module_.get_member_name(structure, member));
  return name.empty() ? fmt::format("_m{}", member) : printable(name);
}

std::string SourceView::variable_name(Word variable) const {
  std::string_view name = unnumbered(module_.get_name(variable));
  const bool is_counter =
      is_hlsl_or_slang() && (drop_prefix(name, {"counter.var."}) || drop_suffix(name, {"@count", ".counter"}));
  if (is_hlsl_or_slang()) drop_suffix(name, {".elements"});
  return printable(name) + (is_counter ? "_counter" : "");
}

SourceView::BlockNames SourceView::block_names(Word variable, Word structure) const {
  const std::string instance = variable_name(variable);
  const std::string_view stated = module_.get_name(structure);
  const std::string type = stated.empty() ? "" : struct_name(structure);
  if (!is_hlsl_or_slang()) return {type.empty() ? instance : type, instance};
  if (is_globals(instance) || stated == "$Global") return {"globals", "$Globals"};
  if (stated.starts_with("EntryPointParams")) {
    // Slang gathers an entry point's uniform parameters. One that is alone lends the block its name.
    return {module_.type(structure).member_types.size() == 1 ? member_name(structure, 0) : "params", ""};
  }
  if (instance.empty()) return {type, ""};
  // glslang calls a struct after the first variable that has it.
  const bool is_authors =
      wrapper(structure) == Wrapper::none && (language_ == SourceLanguage::slang || stated.starts_with("type."));
  return {instance, is_authors && type != instance ? type : ""};
}

void SourceView::name_interface(Word id, std::string_view entry_name, Variable& variable) const {
  if (!is_hlsl_or_slang()) return;
  if (const auto stated = outline_.semantics.find(id); stated != outline_.semantics.end())
    variable.semantic = stated->second;
  const std::string full = variable.name;
  std::string_view name = unnumbered(full);
  if (drop_prefix(name, {"in.var.", "out.var."})) {
    // DXC keeps only the semantic.
    if (variable.semantic.empty()) variable.semantic = name;
  } else if (const std::size_t dot = name.find('.'); dot != std::string_view::npos && dot + 1 < name.size()) {
    name.remove_prefix(dot + 1);
  } else if (name.starts_with("entryPointParam_") || name.starts_with("@entryPointOutput")) {
    name = variable.semantic.empty() ? entry_name : variable.semantic;
  }
  if (name == full) return;
  variable.name = name;
  variable.alias = full;
}

}  // namespace tenon::spirv
