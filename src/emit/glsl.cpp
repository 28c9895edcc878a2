#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <tenon/emit/declarations.hpp>

#include "base/text.hpp"
#include "emit/names.hpp"
#include "emit/spelling.hpp"
#include "layout/nodes.hpp"

namespace tenon {
namespace {

using namespace emit;

/// A struct's members take no qualifiers, so its gaps are filled a word at a time.
constexpr std::uint64_t largest_filled_gap = 1024;

std::string numeric_name(const Shape& shape) {
  constexpr std::array scalars{"bool", "int8_t",  "uint8_t",  "int16_t",   "uint16_t", "int",
                               "uint", "int64_t", "uint64_t", "float16_t", "float",    "double"};
  constexpr std::array prefixes{"b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"};
  const auto kind = static_cast<std::size_t>(shape.component);
  if (shape.columns == 1)
    return shape.rows == 1 ? scalars.at(kind) : fmt::format("{}vec{}", prefixes.at(kind), shape.rows);
  if (shape.columns == shape.rows) return fmt::format("{}mat{}", prefixes.at(kind), shape.rows);
  return fmt::format("{}mat{}x{}", prefixes.at(kind), shape.columns, shape.rows);
}

class GlslWriter {
 public:
  explicit GlslWriter(Rules rules) : rules_(rules), language_(fmt::format("GLSL's {}", to_string(rules))) {}

  std::string structs(const Type& type) {
    spell(type.name(), type, type.size(), MatrixOrder::column_major);
    return directives() + structs_.text();
  }

  std::string block(const BlockLayout& block, const BlockDeclaration& declaration) {
    const std::array wrapped{Member{"value", block.type}};
    const std::span<const Member> members = block.type.is_struct() ? block.type.members() : wrapped;
    claim_global(block.name);
    if (!declaration.instance.empty()) {
      claim_global(declaration.instance);
    } else {
      for (const Member& member : members) claim_global(member.name);
    }
    StructCursor cursor{rules_};
    std::string body;
    for (const Member& member : members) body += block_member(member, cursor);
    std::string text = directives();
    if (rules_ == scalar || (rules_ == std430 && declaration.kind == BindingKind::uniform))
      text += "#extension GL_EXT_scalar_block_layout : require\n";
    return fmt::format("{}{}{} {} {{\n{}}}{}{};\n", text, structs_.text(), qualifiers(declaration), block.name, body,
                       declaration.instance.empty() ? "" : " ", declaration.instance);
  }

 private:
  void claim_global(const std::string& name) {
    require_legal_name(Dialect::glsl, name);
    if (!structs_.scope().reserve(name))
      fail(Id::emit_unsupported, "GLSL would see the name '{}' twice; give the block a distinct instance name", name);
  }

  [[nodiscard]] std::string directives() const {
    return uses_sized_types_ ? "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" : "";
  }

  [[nodiscard]] std::string qualifiers(const BlockDeclaration& declaration) const {
    if (declaration.kind == BindingKind::push_constant)
      return fmt::format("layout({}, push_constant) uniform", to_string(rules_));
    constexpr std::array buffers{"readonly buffer", "writeonly buffer", "buffer"};
    return fmt::format("layout({}, {}binding = {}) {}", to_string(rules_),
                       declaration.group == 0 ? "" : fmt::format("set = {}, ", declaration.group), declaration.binding,
                       declaration.kind == BindingKind::uniform
                           ? "uniform"
                           : buffers.at(static_cast<std::size_t>(declaration.access)));
  }

  std::string block_member(const Member& member, StructCursor& cursor) {
    require_legal_name(Dialect::glsl, member.name);
    const MatrixOrder order = holds_row_major(member.type) ? MatrixOrder::row_major : MatrixOrder::column_major;
    Spelling spelling = spell(member.name, member.type, member.type.size(), order);
    if (member.offset % spelling.extent.align != 0 ||
        spelling.extent.size > round_up(member.type.size(), member.type.align()))
      fail_offset(language_, member);
    std::vector<std::string> layout;
    if (order == MatrixOrder::row_major) layout.emplace_back("row_major");
    // glslang refuses `align` under the scalar rules.
    if (const auto align = member.declared.align; align && rules_ != scalar && member.offset % *align == 0) {
      layout.push_back(fmt::format("align = {}", *align));
      spelling.extent.align = std::max<std::uint64_t>(spelling.extent.align, *align);
    }
    if (StructCursor{cursor}.place(spelling.extent) != member.offset)
      layout.push_back(fmt::format("offset = {}", member.offset));
    cursor.place_from(member.offset, spelling.extent);
    return fmt::format("  {}{} {}{};\n", layout.empty() ? "" : fmt::format("layout({}) ", join(layout)), spelling.name,
                       member.name, spelling.suffix);
  }

  bool holds_row_major(const Type& type) {
    if (type.is_numeric()) return type.is_matrix() && type.order() == MatrixOrder::row_major;
    if (type.is_array()) return holds_row_major(type.element());
    const auto [known, is_new] = row_major_.try_emplace(type.node());
    if (is_new)
      known->second = std::ranges::any_of(type.members(), [&](const Member& m) { return holds_row_major(m.type); });
    return known->second;
  }

  /// A struct is padded to `size`.
  Spelling spell(std::string_view member, const Type& type, std::uint64_t size, MatrixOrder order) {
    if (type.is_numeric()) return spell_numeric(member, type, order);
    if (type.is_array()) {
      const Type& inner = type.element();
      const bool is_tight = round_up(inner.size(), inner.align()) == type.stride();
      const Spelling element = spell(member, inner, is_tight ? inner.size() : type.stride(), order);
      const Extent extent = array_extent(rules_, element.extent, std::max<std::uint64_t>(type.count(), 1));
      require_stride(language_, member, type, extent);
      return {element.name, extent, (type.count() == 0 ? "[]" : fmt::format("[{}]", type.count())) + element.suffix};
    }
    const auto [known, is_new] = done_.try_emplace({type.node(), size, order});
    if (is_new) known->second = spell_struct(type, size, order);
    return known->second;
  }

  Spelling spell_numeric(std::string_view member, const Type& type, MatrixOrder order) {
    const Shape& shape = type.shape();
    const Extent extent = numeric_extent(rules_, shape.component, shape.columns, shape.rows, order);
    if (type.is_matrix()) {
      if (!is_float(shape.component))
        fail(Id::emit_unsupported, "'{}' is {}, which GLSL does not have", member, type.name());
      if (type.order() != order) {
        fail(Id::emit_unsupported,
             "GLSL cannot state the order of the matrix '{}': only a member of a block can be row_major, and then "
             "all matrices inside it are",
             member);
      }
      require_stride(language_, member, type, extent);
    }
    uses_sized_types_ |= byte_size(shape.component) != 4 && shape.component != Scalar::f64;
    return {numeric_name(shape), extent};
  }

  Spelling spell_struct(const Type& type, std::uint64_t size, MatrixOrder order) {
    if (type.is_runtime_sized())
      fail(Id::emit_unsupported, "'{}' holds a runtime array, so GLSL can only declare it as a block", type.name());
    Scope scope{Dialect::glsl};
    for (const Member& member : type.members()) scope.reserve(member.name);
    StructCursor cursor{rules_};
    std::uint64_t end = 0;
    std::string body;
    const auto fill_to = [&](std::uint64_t target, std::uint64_t align) {
      if (target > end + largest_filled_gap) return;
      while (round_up(end, align) < target) {
        end = cursor.place({4, 4}) + 4;
        body += fmt::format("  uint {};\n", scope.claim("_pad"));
      }
    };
    for (const Member* member : members_by_offset(type)) {
      require_legal_name(Dialect::glsl, member->name);
      const Spelling spelling = spell(member->name, member->type, member->type.size(), order);
      fill_to(member->offset, spelling.extent.align);
      if (cursor.place(spelling.extent) != member->offset) fail_offset(language_, *member);
      end = member->offset + spelling.extent.size;
      body += fmt::format("  {} {}{};\n", spelling.name, member->name, spelling.suffix);
    }
    fill_to(size, rules_ == scalar ? 1 : cursor.extent().align);
    return {structs_.add(type.name(), body), cursor.extent()};
  }

  Rules rules_;
  std::string language_;
  StructList structs_{Dialect::glsl};
  std::map<std::tuple<const detail::TypeNode*, std::uint64_t, MatrixOrder>, Spelling> done_;
  std::map<const detail::TypeNode*, bool> row_major_;
  bool uses_sized_types_ = false;
};

/// Writes by the type's own rules, or else by the first of GLSL's that can give its offsets.
template <class Write>
std::string write_by_rules(const Type& type, bool is_uniform, const Write& write) {
  if (const auto rules = type.rules(); rules && !is_wgsl(*rules)) return write(GlslWriter{*rules});
  Diagnostics first_refusal;
  for (const Rules rules : {is_uniform ? std140 : std430, is_uniform ? std430 : std140, scalar}) {
    try {
      return write(GlslWriter{rules});
    } catch (const Error& refusal) {
      if (first_refusal.empty()) first_refusal = refusal.diagnostics();
    }
  }
  throw Error{std::move(first_refusal)};
}

}  // namespace

std::string emit_glsl(const Type& type) {
  if (!type) fail(Id::invalid_argument, "the type is empty");
  return write_by_rules(type, type.rules() == wgsl_uniform, [&](GlslWriter writer) { return writer.structs(type); });
}

std::string emit_glsl(const BlockLayout& block, const BlockDeclaration& declaration) {
  require_declarable(block, declaration);
  return write_by_rules(block.type, declaration.kind == BindingKind::uniform,
                        [&](GlslWriter writer) { return writer.block(block, declaration); });
}

}  // namespace tenon
