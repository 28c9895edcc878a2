#include "spirv/outline.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::spirv {
namespace {

using namespace spv;

constexpr std::size_t header_words = 5;
constexpr Word largest_bound = 0x3F'FFFF;  // The specification's universal limit.

struct Instruction {
  Op op;
  std::span<const Word> operands;

  [[nodiscard]] std::span<const Word> from(std::size_t index) const {
    if (index > operands.size())
      fail(Id::spirv_invalid, "an instruction with opcode {} has too few operands", static_cast<Word>(op));
    return operands.subspan(index);
  }
  [[nodiscard]] std::span<const Word> range(std::size_t first, std::size_t end) const {
    return operands.subspan(first, operands.size() - from(end).size() - first);
  }
  Word operator[](std::size_t index) const { return range(index, index + 1)[0]; }

  [[nodiscard]] std::string_view text(std::size_t index) const {
    const std::string_view bytes{reinterpret_cast<const char*>(from(index).data()), from(index).size_bytes()};
    if (bytes.find('\0') == std::string_view::npos) fail(Id::spirv_invalid, "a string has no end");
    return bytes.data();
  }
};

void extend(Words& words, std::span<const Word> more) { words.insert(words.end(), more.begin(), more.end()); }

constexpr bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }

class Outliner {
 public:
  explicit Outliner(std::span<const Word> header) : bound_(header[3]) {
    if (bound_ > largest_bound) fail(Id::spirv_invalid, "the ID bound {} is above {}", bound_, largest_bound);
    outline_.declarations = {MagicNumber, 0x1'0000, 0, bound_, 0};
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
    if (outline_.entries.empty()) fail(Id::spirv_invalid, "the module has no entry point, or is cut short");
    for (const Entry& entry : outline_.entries) require_function(entry.function);
    for (const Instruction& call : calls_) {
      require_function(call[2]);
      const Words& parameters = parameters_[call[2]];
      if (parameters.size() != call.from(3).size()) fail(Id::spirv_invalid, "a call has the wrong number of arguments");
      for (std::size_t i = 0; i < parameters.size(); ++i) outline_.origins[parameters[i]].push_back(call[3 + i]);
    }
    // Annotations go last: SPIRV-Cross compares each struct that already has a name with every earlier one.
    for (const Instruction& annotation : annotations_) annotate(annotation);
    keep(OpEntryPoint, std::array<Word, 3>{ExecutionModelVertex, checked(outline_.entries[0].function), 0});
    return std::move(outline_);
  }

 private:
  struct Declared {
    Op op;
    std::uint32_t weight;  ///< An array's dimensions, a struct's members, or the steps that evaluate a constant.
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
    extend(outline_.declarations, operands);
  }

  std::uint32_t weight_of(Word id) const {
    const auto found = declared_.find(id);
    return found == declared_.end() ? 0 : found->second.weight;
  }

  /// What is built on an unknown declaration is left out too, and is an error only if a resource needs it.
  bool declare(const Instruction& at, std::size_t result, std::span<const Word> needs, std::uint32_t weight = 0) {
    if (!std::ranges::all_of(needs, [&](Word id) { return declared_.contains(id); })) return false;
    if (!declared_.try_emplace(checked(at[result]), Declared{at.op, weight}).second)
      fail(Id::spirv_invalid, "the ID {} is defined twice", at[result]);
    keep(at.op, at.operands);
    return true;
  }

  /// A buffer reference is an address, whatever it points to. That also cuts every cycle of types.
  void declare_address(Word id) {
    if (!declared_.contains(id)) declare({OpTypeInt, std::array<Word, 3>{id, 64, 0}}, 0, {});
  }

  void add_type(const Instruction& at) {
    switch (at.op) {
      case OpTypeFloat:
        if (at.from(2).empty()) declare(at, 0, {});  // A third operand names an encoding other than IEEE 754.
        break;
      case OpTypeInt: declare({at.op, at.range(0, 3)}, 0, {}); break;
      case OpTypeVector:
      case OpTypeMatrix:
        if (at[2] >= 2 && at[2] <= 4 && weight_of(at[1]) == 0) declare(at, 0, at.range(1, 2));
        break;
      case OpTypeImage: declare({at.op, at.range(0, 8)}, 0, at.range(1, 2)); break;
      case OpTypeSampledImage:
        if (weight_of(at[1]) == 0) declare(at, 0, at.range(1, 2));
        break;
      case OpTypeArray:
      case OpTypeRuntimeArray: {
        const auto element = declared_.find(at[1]);
        const bool nested = element != declared_.end() && element->second.op != OpTypeStruct;
        const std::uint32_t dimensions = nested ? element->second.weight + 1 : 1;
        if (dimensions > limit::type_depth)
          fail(Id::limit_exceeded, "types are nested more than {} deep", limit::type_depth);
        declare(at, 0, at.range(1, at.op == OpTypeArray ? 3 : 2), dimensions);
        break;
      }
      case OpTypeStruct: declare(at, 0, at.from(1), static_cast<std::uint32_t>(at.from(1).size())); break;
      case OpTypePointer: pointees_[at[0]] = at[2]; [[fallthrough]];
      case OpTypeForwardPointer:
        if (at[1] == StorageClassPhysicalStorageBuffer) declare_address(at[0]);
        break;
      case OpTypeBool:
      case OpTypeSampler:
      case OpTypeAccelerationStructureKHR: declare(at, 0, {}); break;
      default: break;
    }
  }

  void add_constant(const Instruction& at) {
    const auto type = declared_.find(at[0]);
    if (type == declared_.end()) return;
    const bool is_scalar = is_between(type->second.op, OpTypeBool, OpTypeFloat);
    if (at.op == OpConstantComposite || at.op == OpSpecConstantComposite) {
      const auto is_plain = [&](Word id) { return weight_of(id) == 1; };
      if (type->second.op == OpTypeVector && at.from(2).size() == 3 && std::ranges::all_of(at.from(2), is_plain) &&
          declare(at, 1, {}, 2)) {
        outline_.composite_constants.push_back(at[1]);
      }
    } else if (is_scalar && at.op == OpSpecConstantOp) {
      const std::size_t arity = at[2] == OpSelect ? 3 : is_unary(at[2]) ? 1 : 2;
      if (at.from(3).size() != arity) return;
      std::uint32_t steps = 1;
      for (const Word operand : at.from(3)) steps += std::max(weight_of(operand), 1U);
      if (steps <= limit::expression_operators) declare(at, 1, at.from(3), steps);
    } else if (is_scalar && at.op != OpConstantSampler) {
      if (at.op == OpConstant || at.op == OpSpecConstant) static_cast<void>(at[2]);
      declare(at, 1, {}, 1);
      if (at.op >= OpSpecConstantTrue) outline_.specialization_constants.push_back(at[1]);
    }
  }

  static bool is_unary(Word op) { return op == OpNot || op == OpLogicalNot || op == OpSNegate; }

  void add_to_module(const Instruction& at) {
    if (is_between(at.op, OpTypeVoid, OpTypeForwardPointer) || at.op == OpTypeAccelerationStructureKHR) {
      add_type(at);
    } else if (is_between(at.op, OpConstantTrue, OpSpecConstantOp)) {
      if (at.op != OpConstantNull + 1) add_constant(at);  // That opcode is unassigned.
    } else if (at.op == OpName || at.op == OpMemberName || is_between(at.op, OpDecorate, OpGroupMemberDecorate)) {
      annotations_.push_back(at);
    } else if (at.op == OpVariable) {
      outline_.globals.push_back(
          {checked(at[1]), pointees_[at[0]], static_cast<StorageClass>(at[2] & largest_enumerator)});
    } else if (at.op == OpEntryPoint) {
      const std::span<const Word> interface = at.from(3 + (at.text(2).size() / sizeof(Word)));
      outline_.entries.push_back({static_cast<ExecutionModel>(at[0] & largest_enumerator), at[1], printable(at.text(2)),
                                  Words(interface.begin(), interface.end())});
    } else if (at.op == OpExecutionMode || at.op == OpExecutionModeId) {
      if (at[1] == ExecutionModeLocalSize || at[1] == ExecutionModeLocalSizeId)
        outline_.local_sizes[at[0]] = {at[1] == ExecutionModeLocalSizeId, {at[2], at[3], at[4]}};
    } else if (at.op == OpFunctionEnd || at.op == OpLabel) {
      fail(Id::spirv_invalid, "there is code outside any function");
    }
  }

  bool has_member(Word type, Word index) const {
    const auto found = declared_.find(type);
    return found != declared_.end() && found->second.op == OpTypeStruct && index < found->second.weight;
  }

  void annotate(const Instruction& at) {
    checked(at[0]);
    if (at.op == OpName || at.op == OpMemberName) static_cast<void>(at.text(at.op == OpName ? 1 : 2));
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
    extend(function_->pointers, origins);
    extend(outline_.origins[at[1]], origins);
  }

  void add_to_function(const Instruction& at) {
    switch (at.op) {
      case OpFunctionEnd: function_ = nullptr; break;
      case OpFunctionParameter: parameters_[function_id_].push_back(at[1]); break;
      case OpFunctionCall:
        calls_.push_back(at);
        function_->callees.push_back(at[2]);
        extend(function_->pointers, at.from(3));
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
      case OpCopyMemorySized: extend(function_->pointers, at.range(0, 2)); break;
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
        if (at.op == OpArrayLength || at.op == OpImageTexelPointer || is_between(at.op, OpAtomicLoad, OpAtomicXor))
          function_->pointers.push_back(at[2]);
    }
  }

  static constexpr Word largest_enumerator = 0x7FFF'FFFF;

  Word bound_;
  Outline outline_;
  Function* function_ = nullptr;
  Word function_id_ = 0;
  std::unordered_map<Word, Declared> declared_;
  std::unordered_map<Word, Word> pointees_;
  std::unordered_map<Word, Words> parameters_;
  std::vector<Instruction> calls_;
  std::vector<Instruction> annotations_;
};

}  // namespace

Outline outline_module(std::span<const Word> module) {
  if (module.size() < header_words) fail(Id::spirv_invalid, "the module is cut short inside its header");
  Outliner outliner{module};
  for (std::size_t at = header_words; at < module.size();) {
    const std::size_t length = module[at] >> 16U;
    if (length == 0) fail(Id::spirv_invalid, "the instruction at word {} has a length of 0", at);
    if (length > module.size() - at)
      fail(Id::spirv_invalid, "the module is cut short inside the instruction at word {}", at);
    outliner.add({static_cast<Op>(module[at] & OpCodeMask), module.subspan(at + 1, length - 1)});
    at += length;
  }
  return std::move(outliner).finish();
}

}  // namespace tenon::spirv
