#pragma once

#include <map>
#include <spirv_cross/spirv_cross.hpp>
#include <tuple>

#include "spirv/outline.hpp"
#include "spirv/reflect.hpp"

namespace tenon::spirv {

/// A module's types, constants, names and decorations.
class Declarations : public spirv_cross::Compiler {
 public:
  explicit Declarations(const Outline& outline) : Compiler(outline.declarations) {}

  [[nodiscard]] const spirv_cross::SPIRType& type(Word id) const;
  /// With each specialisation constant at its default.
  [[nodiscard]] Word value(Word constant) const;
  /// 0 for a runtime array.
  [[nodiscard]] Word length(const spirv_cross::SPIRType& array) const;
  [[nodiscard]] std::optional<Word> decoration(Word id, spv::Decoration which) const;
  [[nodiscard]] std::optional<Word> decoration(Word structure, Word member, spv::Decoration which) const;
  /// The fallback stands for a stripped name.
  [[nodiscard]] std::string name(Word id, std::string fallback = {}) const;
  [[nodiscard]] std::string member_name(Word structure, Word member) const;
};

/// Nothing for a struct, an image and the like.
[[nodiscard]] std::optional<Scalar> component_of(const spirv_cross::SPIRType& type);

class TypeReader {
 public:
  TypeReader(const Declarations& declarations, const BoolMembers& bools) : module_(declarations), bools_(bools) {}

  /// With the offsets and strides that the module states.
  [[nodiscard]] Type block(Word id, BindingKind kind);
  /// Tightly packed, for what lies in no buffer. Images and samplers are left out, which may leave no type.
  [[nodiscard]] Type loose(Word id, std::uint32_t depth = 0);

 private:
  /// What a member's decorations say of the scalars, vectors or matrices at the bottom of its type.
  struct Leaf {
    Word matrix_stride = 0;
    bool row_major = false;
    bool is_bool = false;
  };

  // SPIR-V states no alignment and no trailing padding. `rules` supplies those two, and there is no type if the
  // stated offsets leave no room for them.
  Type placed(Word id, Rules rules, Leaf leaf, std::uint32_t depth);
  Type placed_members(Word id, Rules rules, std::uint32_t depth);

  const Declarations& module_;
  const BoolMembers& bools_;
  std::map<std::pair<Word, Rules>, Type> placed_structs_;
  std::map<Word, Type> loose_structs_;
};

}  // namespace tenon::spirv
