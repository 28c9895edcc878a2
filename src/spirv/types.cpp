#include "spirv/types.hpp"

#include <algorithm>
#include <utility>

#include <tenon/layout/struct_builder.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"

namespace tenon::spirv {
namespace {

using spirv_cross::SPIRType;

/// `count` elements at a stated stride, if the rules allow that stride.
std::optional<Extent> strided_extent(Rules rules, const Extent& element, std::uint64_t count, std::uint64_t stride) {
  const std::uint64_t align = array_extent(rules, element, 1).align;
  if (stride < element.size || (rules != scalar && stride % align != 0)) return std::nullopt;
  return Extent{(stride * (count - 1)) + (rules == scalar ? element.size : stride), align, stride};
}

}  // namespace

const SPIRType& Declarations::type(Word id) const {
  const auto* found = maybe_get<SPIRType>(id);
  if (found == nullptr)
    fail(Id::spirv_invalid, "the type %{} is undefined, or of a kind that tenon cannot lay out", id);
  return *found;
}

Word Declarations::value(Word constant) const {
  const auto* found = maybe_get<spirv_cross::SPIRConstant>(constant);
  if (found == nullptr) fail(Id::spirv_invalid, "the constant %{} is undefined, or cannot be evaluated", constant);
  if (!std::in_range<Word>(found->scalar_u64()))
    fail(Id::limit_exceeded, "the length or size {} does not fit 32 bits", found->scalar_u64());
  return found->scalar();
}

Word Declarations::length(const SPIRType& array) const {
  if (array.array_size_literal.back()) return array.array.back();
  const Word count = value(array.array.back());
  if (count == 0) fail(Id::spirv_invalid, "an array's length is 0 with its specialisation constants at their defaults");
  return count;
}

std::optional<Word> Declarations::decoration(Word id, spv::Decoration which) const {
  return has_decoration(id, which) ? std::optional{get_decoration(id, which)} : std::nullopt;
}

std::optional<Word> Declarations::decoration(Word structure, Word member, spv::Decoration which) const {
  if (!has_member_decoration(structure, member, which)) return std::nullopt;
  // `get_member_decoration` does not know this one in every version.
  if (which == spv::DecorationMatrixStride) return type_struct_member_matrix_stride(type(structure), member);
  return get_member_decoration(structure, member, which);
}

std::string Declarations::name(Word id, std::string fallback) const {
  return get_name(id).empty() ? std::move(fallback) : printable(get_name(id));
}

std::string Declarations::member_name(Word structure, Word member) const {
  const std::string& stated = get_member_name(structure, member);
  return stated.empty() ? fmt::format("_m{}", member) : printable(stated);
}

std::optional<Scalar> component_of(const SPIRType& type) {
  switch (type.basetype) {
    case SPIRType::Boolean: return Scalar::boolean;
    case SPIRType::SByte: return Scalar::i8;
    case SPIRType::UByte: return Scalar::u8;
    case SPIRType::Short: return Scalar::i16;
    case SPIRType::UShort: return Scalar::u16;
    case SPIRType::Int: return Scalar::i32;
    case SPIRType::UInt: return Scalar::u32;
    case SPIRType::Int64: return Scalar::i64;
    case SPIRType::UInt64: return Scalar::u64;
    case SPIRType::Half: return Scalar::f16;
    case SPIRType::Float: return Scalar::f32;
    case SPIRType::Double: return Scalar::f64;
    default: return std::nullopt;
  }
}

Type TypeReader::block(Word id, BindingKind kind) {
  for (const Rules rules : {std140, std430, scalar}) {
    if (rules == std140 && kind != BindingKind::uniform) continue;
    if (Type type = placed(id, rules, {}, 0)) return type;
  }
  fail(Id::spirv_invalid, "a stride in the block '{}' is missing, or smaller than its element", module_.name(id));
}

Type TypeReader::placed(Word id, Rules rules, Leaf leaf, std::uint32_t depth) {
  require_type_depth(depth);
  const SPIRType& type = module_.type(id);
  if (!type.array.empty()) {
    const Type element = placed(type.parent_type, rules, leaf, depth + 1);
    if (!element) return {};
    const Word count = module_.length(type);
    const auto extent = strided_extent(rules, element.node()->extent, std::max(count, 1U),
                                       module_.decoration(id, spv::DecorationArrayStride).value_or(0));
    return extent && extent->stride > 0 ? placed_array(element, count, *extent) : Type{};
  }
  if (type.basetype == SPIRType::Struct) {
    const auto known = placed_structs_.find({id, rules});
    if (known != placed_structs_.end()) return known->second;
    return placed_structs_[{id, rules}] = placed_members(id, rules, depth);
  }
  const std::optional<Scalar> stored = component_of(type);
  if (!stored) fail(Id::spirv_invalid, "a block holds an image, a sampler or another type that has no size");
  const Scalar component = leaf.is_bool && stored == Scalar::u32 ? Scalar::boolean : *stored;
  Shape shape{component, type.columns, type.vecsize, leaf.matrix_stride, byte_size(component)};
  if (type.columns == 1)
    return placed_numeric(shape, MatrixOrder::column_major, vector_extent(rules, component, shape.rows));
  const auto [lines, length] =
      leaf.row_major ? std::pair{shape.rows, shape.columns} : std::pair{shape.columns, shape.rows};
  const auto extent = strided_extent(rules, vector_extent(rules, component, length), lines, leaf.matrix_stride);
  if (!extent) return {};
  if (leaf.row_major) std::swap(shape.column_step, shape.row_step);
  return placed_numeric(shape, leaf.row_major ? MatrixOrder::row_major : MatrixOrder::column_major, *extent);
}

Type TypeReader::placed_members(Word id, Rules rules, std::uint32_t depth) {
  const SPIRType& type = module_.type(id);
  const std::string name = module_.name(id, fmt::format("_{}", id));
  std::vector<Member> members;
  StructCursor cursor{rules};
  for (Word i = 0; i < type.member_types.size(); ++i) {
    std::string member = module_.member_name(id, i);
    const std::optional<Word> offset = module_.decoration(id, i, spv::DecorationOffset);
    if (!offset) fail(Id::spirv_invalid, "the member '{}' of '{}' has no offset", member, name);
    Leaf leaf{.row_major = module_.has_member_decoration(id, i, spv::DecorationRowMajor),
              .is_bool = bools_.contains({name, member})};
    if (module_.type(type.member_types[i]).columns > 1)
      leaf.matrix_stride = module_.decoration(id, i, spv::DecorationMatrixStride).value_or(0);
    Type member_type = placed(type.member_types[i], rules, leaf, depth + 1);
    if (!member_type) return {};
    Extent extent = member_type.node()->extent;
    if (*offset % extent.align != 0) {
      if (rules != scalar) return {};
      extent.align = 1;
    }
    cursor.place_from(*offset, extent);
    members.push_back({std::move(member), std::move(member_type), *offset});
  }
  Type result = placed_struct(name, std::move(members), cursor.extent());
  const std::vector<const Member*> ordered = members_by_offset(result);
  const auto overlap = std::ranges::adjacent_find(
      ordered, [](const Member* a, const Member* b) { return a->offset + a->type.size() > b->offset; });
  if (overlap == ordered.end()) return result;
  if (rules != scalar) return {};
  fail(with_note(error(Id::type_invalid, "in '{}', the member '{}' at offset {} lies inside '{}'", name,
                       overlap[1]->name, overlap[1]->offset, overlap[0]->name),
                 overlap[0]->type.is_array()
                     ? "an array whose length is worked out from a specialisation constant must come last"
                     : ""));
}

Type TypeReader::loose(Word id, std::uint32_t depth) {
  require_type_depth(depth);
  const SPIRType& type = module_.type(id);
  if (!type.array.empty()) {
    const Type element = loose(type.parent_type, depth + 1);
    return element ? Type::array(element, module_.length(type), scalar) : Type{};
  }
  if (const std::optional<Scalar> component = component_of(type)) {
    return type.columns > 1 ? Type::matrix(*component, type.columns, type.vecsize, scalar)
                            : Type::vector(*component, type.vecsize, scalar);
  }
  if (type.basetype != SPIRType::Struct) return {};
  if (const auto known = loose_structs_.find(id); known != loose_structs_.end()) return known->second;
  StructBuilder builder{module_.name(id, fmt::format("_{}", id)), scalar};
  bool has_data = false;
  for (Word i = 0; i < type.member_types.size(); ++i) {
    if (const Type member = loose(type.member_types[i], depth + 1)) {
      builder.add(module_.member_name(id, i), member);
      has_data = true;
    }
  }
  return loose_structs_[id] = has_data ? std::move(builder).build() : Type{};
}

}  // namespace tenon::spirv
