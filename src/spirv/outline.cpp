#include "spirv/outline.hpp"

#include <algorithm>
#include <array>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"
#include "spirv/source_view.hpp"

namespace tenon::spirv {
namespace {

using namespace spv;

constexpr Word largest_enumerator = 0x7FFF'FFFF;
constexpr Word largest_bound = 0x3F'FFFF;  // The specification's universal limit.
// Opcodes that older headers lack.
constexpr Word untyped_variable = 4418;
constexpr Word tensor_type = 4163;
constexpr Word graph_entry_point = 4182;
constexpr Word graph_end = 4186;

/// The access chains and the array length of SPV_KHR_untyped_pointers.
constexpr bool is_untyped_access(Word op) { return op == 4419 || op == 4420 || (op >= 4423 && op <= 4425); }

class Outliner {
 public:
  Outliner(std::span<const Word> header, std::span<const OverrideValue> overrides)
      : bound_(header[3]), outline_(overrides) {
    if (bound_ > largest_bound) fail(Id::spirv_invalid, "the ID bound {} is above {}", bound_, largest_bound);
    outline_.declarations = {MagicNumber, 0x1'0000, 0, bound_, 0};
    outline_.language = language_of_generator(header[2] >> 16U);
  }

  void add(const Instruction& at) {
    if (at.op == OpFunction) {
      if (function_ != nullptr) fail(Id::spirv_invalid, "a function starts inside another");
      function_id_ = at[1];
      function_ = &outline_.functions[function_id_];
    } else if (function_ != nullptr) {
      add_to_function(at);
    } else {
      add_to_module(at);
    }
  }

  Outline finish() && {
    if (function_ != nullptr) fail(Id::spirv_invalid, "the module is cut short inside a function");
    if (outline_.entries.empty() && !has_graph_)
      fail(Id::spirv_invalid, "the module has no entry point, or is cut short");
    for (const Entry& entry : outline_.entries) require_function(entry.function);
    for (const Instruction& call : calls_) {
      require_function(call[2]);
      const Words& parameters = parameters_[call[2]];
      if (parameters.size() != call.from(3).size()) fail(Id::spirv_invalid, "a call has the wrong number of arguments");
      for (std::size_t i = 0; i < parameters.size(); ++i) outline_.origins[parameters[i]].push_back(call[3 + i]);
    }
    // Annotations go last: SPIRV-Cross compares each struct that already has a name with every earlier one.
    for (const Instruction& annotation : annotations_) annotate(annotation);
    keep(OpEntryPoint,
         std::array<Word, 3>{ExecutionModelVertex, checked(has_graph_ ? graph_ : outline_.entries[0].function), 0});
    settle_language();
    return std::move(outline_);
  }

 private:
  struct Declared {
    Op op;
    std::uint32_t size;  ///< An array's dimensions, or a struct's members.
  };

  Word checked(Word id) const {
    if (id == 0 || id >= bound_) fail(Id::spirv_invalid, "the ID {} is outside the bound, {}", id, bound_);
    return id;
  }

  void require_function(Word id) const {
    if (!outline_.functions.contains(id))
      fail(Id::spirv_invalid, "the function %{} is missing; the module may be cut short", id);
  }

  void keep(Op op, std::span<const Word> operands) {
    outline_.declarations.push_back(static_cast<Word>((operands.size() + 1) << 16U) | static_cast<Word>(op));
    outline_.declarations.append_range(operands);
  }

  bool is_declared_as(Word id, Op first, Op last) const {
    const auto found = declared_.find(id);
    return found != declared_.end() && is_between(found->second.op, first, last);
  }

  /// What is built on an unknown declaration is left out too, and is an error only if a resource needs it.
  void declare(const Instruction& at, std::size_t result, std::span<const Word> operands, std::uint32_t size = 0) {
    if (!std::ranges::all_of(operands, [&](Word id) { return declared_.contains(id); })) return;
    if (!declared_.try_emplace(checked(at[result]), Declared{at.op, size}).second)
      fail(Id::spirv_invalid, "the ID {} is defined twice", at[result]);
    keep(at.op, at.operands);
  }

  /// A buffer reference is an address, whatever it points to. That also cuts every cycle of types.
  void declare_address(Word id) {
    if (address_types_.insert(id).second) declare({OpTypeInt, std::array<Word, 3>{id, 64, 0}}, 0, {});
  }

  void add_array(const Instruction& at) {
    note_stored(at.range(1, 2));
    const Number* length = at.op == OpTypeArray ? outline_.constants.find(at[2]) : nullptr;
    if (at.op == OpTypeArray && (length == nullptr || is_float(length->type))) return;
    const bool is_nested = is_declared_as(at[1], OpTypeArray, OpTypeRuntimeArray);
    const std::uint32_t dimensions = is_nested ? declared_.at(at[1]).size + 1 : 1;
    require_type_depth(dimensions);
    declare(at, 0, at.range(1, 2), dimensions);
  }

  void add_type(const Instruction& at) {
    if (is_between(at.op, OpTypeBool, OpTypeFloat)) outline_.constants.add_scalar_type(at);
    switch (at.op) {
      case OpTypeFloat:
        if (at.from(2).empty()) declare(at, 0, {});  // A third operand names an encoding other than IEEE 754.
        break;
      case OpTypeInt:
        if (at[1] >= 8 && at[1] <= 64) declare({at.op, at.range(0, 3)}, 0, {});
        break;
      case OpTypeBool: declare(at, 0, {}); break;
      case OpTypeVector:
      case OpTypeMatrix:
        if (at[2] >= 2 && at[2] <= 4 && is_declared_as(at[1], OpTypeBool, OpTypeVector)) declare(at, 0, {});
        break;
      case OpTypeImage:
        if (std::max(at[2], at[7]) > largest_enumerator)
          fail(Id::spirv_invalid, "an image has no valid dimension or format");
        declare({at.op, at.range(0, 8)}, 0, at.range(1, 2));
        break;
      case OpTypeSampledImage:
        if (is_declared_as(at[1], OpTypeImage, OpTypeImage)) declare(at, 0, {});
        break;
      case OpTypeArray:
      case OpTypeRuntimeArray: add_array(at); break;
      case OpTypeStruct:
        note_stored(at.from(1));
        declare(at, 0, at.from(1), static_cast<std::uint32_t>(at.from(1).size()));
        break;
      case OpTypePointer:
        pointees_[at[0]] = at[2];
        if (at[1] != StorageClassPhysicalStorageBuffer) break;
        outline_.addresses[at[0]] = at[2];
        note_stored(at.range(2, 3));
        [[fallthrough]];
      case OpTypeForwardPointer:
        if (at[1] == StorageClassPhysicalStorageBuffer) declare_address(at[0]);
        break;
      case OpTypeSampler:
      case OpTypeAccelerationStructureKHR: declare(at, 0, {}); break;
      default: break;
    }
  }

  void add_constant(const Instruction& at) {
    if (is_declared_as(at[0], OpTypeVector, OpTypeVector)) outline_.composites.push_back(at[1]);
    const Number* number = outline_.constants.add(at);
    if (number == nullptr) return;
    // SPIRV-Cross gets every constant as a plain number.
    const std::array words{at[0], at[1], static_cast<Word>(number->bits), static_cast<Word>(number->bits >> 32U)};
    declare({OpSpecConstant, words}, 1, {});
  }

  void note_stored(std::span<const Word> types) {
    for (const Word type : types) {
      if (address_types_.contains(type)) outline_.stored_addresses.insert(type);
    }
  }

  void add_annotation(const Instruction& at) {
    annotations_.push_back(at);
    if (at.op == OpName) {
      outline_.constants.add_name(at[0], at.text(1));
      if (!named_language_) named_language_ = language_of_name(at.text(1));
    }
    if (at.op == OpMemberName) outline_.has_padding_names |= is_padding_name(at.text(2));
    if (at.op == OpDecorate && at[1] == DecorationSpecId) outline_.constants.add_spec_id(at[0], at[2]);
  }

  /// Slang can write GLSL for another compiler, which then says that it compiled GLSL.
  void settle_language() {
    outline_.came_through_glsl = outline_.language == SourceLanguage::glsl && named_language_ == SourceLanguage::slang;
    if (!outline_.language || outline_.came_through_glsl) outline_.language = named_language_;
  }

  void add_variable(Word id, Word type, Word storage, Word initializer = 0) {
    outline_.globals.push_back(
        {checked(id), type, static_cast<StorageClass>(storage & largest_enumerator), initializer});
  }

  void add_to_module(const Instruction& at) {
    if (is_between(at.op, OpTypeVoid, OpTypeForwardPointer) || at.op == OpTypeAccelerationStructureKHR) {
      add_type(at);
    } else if (is_between(at.op, OpConstantTrue, OpSpecConstantOp)) {
      add_constant(at);
    } else if (at.op == OpName || at.op == OpMemberName || is_between(at.op, OpDecorate, OpGroupMemberDecorate)) {
      add_annotation(at);
    } else if (at.op == OpVariable) {
      add_variable(at[1], pointees_[at[0]], at[2], at.from(3).empty() ? 0 : at[3]);
    } else if (static_cast<Word>(at.op) == untyped_variable) {
      // One with no type at all is a descriptor heap, which is not a binding.
      const bool is_typed = !at.from(3).empty();
      add_variable(at[1], is_typed ? at[3] : 0, is_typed ? at[2] : Word{StorageClassPrivate});
    } else if (at.op == OpEntryPoint) {
      const std::span<const Word> interface = at.from(3 + (at.text(2).size() / sizeof(Word)));
      outline_.entries.push_back({static_cast<ExecutionModel>(at[0] & largest_enumerator), at[1], printable(at.text(2)),
                                  Words(interface.begin(), interface.end())});
    } else if (at.op == OpExecutionMode || at.op == OpExecutionModeId) {
      if (at[1] == ExecutionModeLocalSize || at[1] == ExecutionModeLocalSizeId)
        outline_.local_sizes[at[0]] = {at[1] == ExecutionModeLocalSizeId, {at[2], at[3], at[4]}};
    } else if (at.op == OpFunctionEnd || at.op == OpLabel) {
      fail(Id::spirv_invalid, "there is code outside any function");
    } else {
      add_fact(at);
    }
  }

  void add_fact(const Instruction& at) {
    if (at.op == OpCapability) outline_.capabilities.push_back(at[0]);
    if (at.op == OpSource && !outline_.language) outline_.language = language_of_source(at[0]);
    if (at.op == OpDecorateString && at[1] == DecorationUserSemantic) outline_.semantics[at[0]] = printable(at.text(2));
    if (static_cast<Word>(at.op) == graph_entry_point) graph_ = at[0];
    has_graph_ |= static_cast<Word>(at.op) == graph_end;
    if (static_cast<Word>(at.op) == tensor_type) {
      outline_.tensors.insert(at[0]);
      declare({OpTypeSampler, at.range(0, 1)}, 0, {});
    }
  }

  bool has_member(Word type, Word index) const {
    return is_declared_as(type, OpTypeStruct, OpTypeStruct) && index < declared_.at(type).size;
  }

  void annotate(const Instruction& at) {
    checked(at[0]);
    if (at.op == OpMemberName || at.op == OpMemberDecorate) {
      if (at[2] <= largest_enumerator || at.op == OpMemberName) keep_if(has_member(at[0], at[1]), at);
    } else if (at.op == OpGroupMemberDecorate) {
      for (std::size_t i = 1; i < at.operands.size(); i += 2)
        keep_if(has_member(at[i], at[i + 1]), {at.op, std::array{at[0], at[i], at[i + 1]}});
    } else {
      keep_if(at.op != OpDecorate || at[1] <= largest_enumerator, at);
    }
  }

  void keep_if(bool wanted, const Instruction& at) {
    if (wanted) keep(at.op, at.operands);
  }

  void derive(const Instruction& at, std::span<const Word> origins) {
    function_->pointers.append_range(origins);
    outline_.origins[at[1]].append_range(origins);
  }

  void add_to_function(const Instruction& at) {
    switch (at.op) {
      case OpFunctionEnd: function_ = nullptr; break;
      case OpFunctionParameter: parameters_[function_id_].push_back(at[1]); break;
      case OpFunctionCall:
        calls_.push_back(at);
        function_->callees.push_back(at[2]);
        function_->pointers.append_range(at.from(3));
        break;
      case OpLoad:
      case OpAccessChain:
      case OpInBoundsAccessChain:
      case OpPtrAccessChain:
      case OpCopyObject: derive(at, at.range(2, 3)); break;
      case OpSampledImage:
      case OpSelect:
      case OpPhi: derive(at, at.from(2)); break;
      case OpStore: outline_.origins[at[0]].push_back(at[1]); [[fallthrough]];
      case OpCopyMemory:
      case OpCopyMemorySized: function_->pointers.append_range(at.range(0, 2)); break;
      case OpConvertUToPtr:
      case OpBitcast: note_stored(at.range(0, 1)); break;
      case OpAtomicStore:
      case OpReturnValue: function_->pointers.push_back(at[0]); break;
      case OpImageSampleDrefImplicitLod:
      case OpImageSampleDrefExplicitLod:
      case OpImageSampleProjDrefImplicitLod:
      case OpImageSampleProjDrefExplicitLod:
      case OpImageDrefGather:
      case OpImageSparseSampleDrefImplicitLod:
      case OpImageSparseSampleDrefExplicitLod:
      case OpImageSparseDrefGather: outline_.compared.push_back(at[2]); [[fallthrough]];
      case OpImageSampleImplicitLod:
      case OpImageSampleExplicitLod:
      case OpImageSampleProjImplicitLod:
      case OpImageSampleProjExplicitLod:
      case OpImageGather:
      case OpImageSparseSampleImplicitLod:
      case OpImageSparseSampleExplicitLod:
      case OpImageSparseGather: function_->sampled.push_back(at[2]); break;
      default:
        if (is_between(at.op, OpAtomicLoad, OpAtomicXor) || at.op == OpArrayLength || at.op == OpImageTexelPointer)
          function_->pointers.push_back(at[2]);
        if (is_untyped_access(at.op)) derive(at, at.range(3, 4));
    }
  }

  Word bound_;
  Outline outline_;
  Function* function_ = nullptr;
  Word function_id_ = 0;
  std::unordered_map<Word, Declared> declared_;
  std::set<Word> address_types_;
  std::optional<SourceLanguage> named_language_;
  Word graph_ = 0;  ///< A module of Arm's data graphs has no other entry point.
  bool has_graph_ = false;
  std::unordered_map<Word, Word> pointees_;
  std::unordered_map<Word, Words> parameters_;
  std::vector<Instruction> calls_;
  std::vector<Instruction> annotations_;
};

}  // namespace

Outline outline_module(std::span<const Word> module, std::span<const OverrideValue> overrides) {
  if (module.size() < header_words) fail(Id::spirv_invalid, "the module is cut short inside its header");
  Outliner outliner{module, overrides};
  each_instruction(module, [&](const Instruction& at) { outliner.add(at); });
  return std::move(outliner).finish();
}

}  // namespace tenon::spirv
