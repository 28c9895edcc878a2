#pragma once

#include <bit>
#include <tuple>
#include <unordered_map>

#include <tenon/shader/shader.hpp>

// A shader's parts as bytes, and back. Only the same version of tenon reads them. They are the same wherever the files
// lie and however their lines end, so they keep the names of files, but no folder and no position.

namespace tenon::archive {

/// Lists a struct's members for both directions. It does not compile if one is left out.
#define TENON_ARCHIVE(Struct, ...)                          \
  template <class T>                                        \
    requires std::is_same_v<std::remove_const_t<T>, Struct> \
  auto members_of(T& whole) {                               \
    auto& [__VA_ARGS__] = whole;                            \
    return std::tie(__VA_ARGS__);                           \
  }

TENON_ARCHIVE(Shape, component, columns, rows, column_step, row_step)
TENON_ARCHIVE(Extent, size, align, stride)
TENON_ARCHIVE(MemberOptions, offset, align, size, is_read)
TENON_ARCHIVE(Member, name, type, offset, declared)
TENON_ARCHIVE(Interpolation, kind, sampling)
TENON_ARCHIVE(Variable, name, location, type, step_mode, source, is_used, semantic, alias, component, interpolation)
TENON_ARCHIVE(SampledPair, texture, sampler)
TENON_ARCHIVE(EntryPoint, name, stage, inputs, outputs, workgroup_size, uses, samples, source, sampled_pairs,
              workgroup_size_ids, workgroup_bytes)
TENON_ARCHIVE(TextureType, dimension, sample_type, multisampled, format)
TENON_ARCHIVE(Binding, name, alias, kind, access, group, binding, count, type, texture, source, rules, stride, initial)
TENON_ARCHIVE(Override, name, id, type, has_default, value, source, is_given, stages)
TENON_ARCHIVE(Constant, name, type, value, source)
TENON_ARCHIVE(ShaderLayout, entry_points, bindings, overrides, pointees, constants, features, target, source_language)
TENON_ARCHIVE(Diagnostic, severity, id, message, source, notes, subject)
TENON_ARCHIVE(ShaderModule, code, stages, tested_extensions, driver_code, driver_refusal)

using File = std::shared_ptr<const SourceFile>;
using ConstantValue = decltype(Constant::value);

template <class T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  std::string bytes;
  bool has_text_code = true;  ///< False for SPIR-V, whose bytes are not lines.

 private:
  void put_number(std::uint64_t number);
  void put(Whole auto number) { put_number(static_cast<std::uint64_t>(number)); }
  void put(double number) { put(std::bit_cast<std::uint64_t>(number)); }
  void put(StageSet stages) { put(stages.bits()); }
  void put(const std::string& text);
  void put(const ConstantValue& value);
  void put(const Type& type);
  void put(const SourceSpan& span);
  void put(const File& code);
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T, std::size_t Count>
  void put(const std::array<T, Count>& items) {
    std::apply(*this, items);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  auto put(const T& whole) -> std::void_t<decltype(members_of(whole))> {
    std::apply(*this, members_of(whole));
  }

  std::unordered_map<const detail::TypeNode*, std::size_t> types_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) noexcept : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (take(values), ...);
  }

 private:
  [[nodiscard]] std::uint64_t number();
  [[nodiscard]] std::string_view next(std::uint64_t size);
  template <Whole T>
  void take(T& value) {
    value = static_cast<T>(number());
  }
  void take(double& value) { value = std::bit_cast<double>(number()); }
  void take(StageSet& stages) { stages = std::bit_cast<StageSet>(static_cast<std::uint32_t>(number())); }
  void take(std::string& text) { text = next(number()); }
  void take(ConstantValue& value);
  void take(Type& type);
  void take(SourceSpan& span);
  void take(File& code);
  template <class T>
  void take(std::optional<T>& value) {
    if (number() != 0) take(value.emplace());
  }
  template <class T, std::size_t Count>
  void take(std::array<T, Count>& items) {
    std::apply(*this, items);
  }
  template <class T>
  void take(std::vector<T>& items) {
    for (std::uint64_t left = number(); left > 0; --left) take(items.emplace_back());
  }
  template <class T>
  auto take(T& whole) -> std::void_t<decltype(members_of(whole))> {
    std::apply(*this, members_of(whole));
  }

  std::string_view rest_;
  std::vector<Type> types_{Type{}};
};

}  // namespace tenon::archive
