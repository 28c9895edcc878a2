#include <array>
#include <map>

#include "emit/body.hpp"

namespace tenon {
namespace {

using namespace emit;

/// Declares structs for a language that places every member by its rules, so that only padding can move one.
class StructWriter {
 public:
  explicit StructWriter(Rules rules)
      : rules_(rules),
        dialect_(rules == metal ? Dialect::msl : Dialect::hlsl),
        language_(rules == metal ? "Metal" : fmt::format("HLSL's {}", to_string(rules))),
        structs_(dialect_) {}

  [[nodiscard]] const std::string& structs() const noexcept { return structs_.text(); }

  void claim(const std::string& name) {
    require_legal_name(dialect_, name);
    if (!structs_.scope().reserve(name)) fail(Id::emit_unsupported, "HLSL would see the name '{}' twice", name);
  }

  /// `room` is the distance to whatever comes next. An array's element fills it.
  Spelling spell(std::string_view member, const Type& type, std::uint64_t room, bool is_element = false) {
    if (type.is_numeric()) return spell_numeric(member, type, room);
    if (type.is_array()) {
      const Spelling element = spell(member, type.element(), type.stride(), true);
      const std::uint64_t count = std::max<std::uint64_t>(type.count(), 1);
      const Extent extent = array_extent(rules_, element.extent, count);
      require_stride(language_, member, type, extent);
      if (type.count() == 0 && rules_ != metal)
        fail(Id::emit_unsupported, "HLSL has a runtime array only as a whole buffer, and '{}' is part of one", member);
      return {element.name, extent, fmt::format("[{}]{}", count, element.suffix)};
    }
    const auto [known, is_new] = done_.try_emplace({node_of(type), is_element ? room : 0});
    if (is_new) {
      Body body = body_of(type, "_pad");
      if (is_element) body.fill_to(room, {.align = body.cursor.extent().align});
      known->second = {structs_.add(type.name(), body.text), body.cursor.extent()};
    }
    return known->second;
  }

  Body body_of(const Type& type, std::string padding_name) {
    Body body{dialect_, rules_, "uint", std::move(padding_name), type.members()};
    const std::vector<const Member*> members = members_by_offset(type);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Member& member = *members[i];
      require_legal_name(dialect_, member.name);
      const std::uint64_t end = i + 1 < members.size() ? members[i + 1]->offset : type.size();
      body.add_after_padding(language_, member, spell(member.name, member.type, end - member.offset));
    }
    return body;
  }

 private:
  [[nodiscard]] Spelling spell_numeric(std::string_view member, const Type& type, std::uint64_t room) const {
    constexpr std::array in_hlsl{"bool", "",        "",         "int16_t",   "uint16_t", "int",
                                 "uint", "int64_t", "uint64_t", "float16_t", "float",    "double"};
    constexpr std::array in_metal{"uint", "char", "uchar", "short", "ushort", "int",
                                  "uint", "long", "ulong", "half",  "float",  ""};
    Shape shape = type.shape();
    const bool by_rows = type.is_matrix() && type.order() == MatrixOrder::row_major;
    const std::string_view name = (rules_ == metal ? in_metal : in_hlsl).at(static_cast<std::size_t>(shape.component));
    if (name.empty() || (rules_ == metal && type.is_matrix() && (by_rows || !is_float(shape.component))))
      fail(Id::emit_unsupported, "'{}' is a {}{}, which {} lacks", member, by_rows ? "row-major " : "", type.name(),
           language_);
    if (shape.component == Scalar::boolean) shape.component = Scalar::u32;
    const Extent extent = numeric_extent(rules_, shape.component, shape.columns, shape.rows, type.order());
    if (type.is_matrix()) {
      require_stride(language_, member, type, extent);
      if (rules_ == metal) return {fmt::format("{}{}x{}", name, shape.columns, shape.rows), extent};
      return {fmt::format("{}_major {}{}x{}", by_rows ? "row" : "column", name, shape.rows, shape.columns), extent};
    }
    if (shape.rows == 1) return {std::string{name}, extent};
    if (rules_ == metal && (extent.size > room || extent.align > type.align()))
      return {fmt::format("packed_{}{}", name, shape.rows), vector_extent(scalar, shape.component, shape.rows)};
    return {fmt::format("{}{}", name, shape.rows), extent};
  }

  Rules rules_;
  Dialect dialect_;
  std::string language_;
  StructList structs_;
  std::map<std::pair<const detail::TypeNode*, std::uint64_t>, Spelling> done_;
};

/// A runtime array that is all of a block, or else an array of the block itself.
Type as_elements(const Type& type) {
  const Member* const only = lone_member(type);
  const Type& array = only != nullptr && only->offset == 0 && only->type.is_runtime_sized() ? only->type : type;
  if (array.is_array() && array.count() == 0) return array;
  return placed_array(type, 1, {type.size(), type.align(), round_up(type.size(), type.align())});
}

/// A structured buffer's element.
Spelling spell_element(StructWriter& writer, std::string_view name, const Type& type) {
  if (type.is_struct() && type.is_runtime_sized() && lone_member(type) == nullptr)
    fail(Id::emit_unsupported, "a structured buffer holds only its elements, and '{}' has more", name);
  const Type array = as_elements(type);
  Spelling element = writer.spell(name, array.element(), array.stride(), true);
  require_stride("a structured buffer", name, array, array_extent(d3d_structured, element.extent, 1));
  return element;
}

}  // namespace

std::string emit_hlsl(const Type& type) {
  if (!type) fail(Id::invalid_argument, "the type is empty");
  const bool is_structured = type.rules() == d3d_structured || type.is_runtime_sized();
  StructWriter writer{is_structured ? d3d_structured : d3d_constant};
  is_structured ? spell_element(writer, type.name(), type) : writer.spell(type.name(), type, type.size());
  return writer.structs();
}

std::string emit_hlsl(const BlockLayout& block, const BlockDeclaration& declaration) {
  require_declarable(block, declaration);
  const bool is_storage = declaration.kind == BindingKind::storage;
  const Binding bound{.kind = is_storage ? BindingKind::storage : BindingKind::uniform, .access = declaration.access};
  const std::string place = fmt::format("register({}{}{})", bound.register_class(), declaration.binding,
                                        declaration.group == 0 ? "" : fmt::format(", space{}", declaration.group));
  StructWriter writer{is_storage ? d3d_structured : d3d_constant};
  writer.claim(block.name);
  if (is_storage) {
    const Spelling element = spell_element(writer, block.name, block.type);
    // The compilers disagree on a matrix order that is stated there.
    if (element.name.contains(' ') || !element.suffix.empty())
      fail(Id::emit_unsupported, "put the matrices or arrays of '{}' in a struct, for a structured buffer", block.name);
    return fmt::format("{}{}StructuredBuffer<{}> {} : {};\n", writer.structs(), bound.is_writable() ? "RW" : "",
                       element.name, block.name, place);
  }
  Type type = block.type;
  if (!type.is_struct()) type = placed_struct(block.name, {{"value", block.type}}, node_of(block.type)->extent);
  for (const Member& member : type.members()) writer.claim(member.name);
  // Members are global names, so padding must not clash with that of another buffer.
  const Body body = writer.body_of(type, fmt::format("_pad{}", declaration.binding + (100 * declaration.group)));
  return fmt::format("{}cbuffer {} : {} {{\n{}}};\n", writer.structs(), block.name, place, body.text);
}

std::string emit_msl(const Type& type) {
  if (!type) fail(Id::invalid_argument, "the type is empty");
  StructWriter writer{metal};
  writer.spell(type.name(), type, type.size(), true);
  return writer.structs();
}

}  // namespace tenon
