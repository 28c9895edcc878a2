#include <tenon/verify/verify.hpp>

#include <algorithm>

#include <tenon/gpu/computation.hpp>

#include "base/report.hpp"
#include "layout/nodes.hpp"
#include "verify/probe.hpp"

namespace tenon {
namespace {

constexpr std::size_t most_readings = 8192;
/// A driver's time and memory grow with the square of a shader's length, so several short probes beat a long one.
constexpr std::size_t readings_per_probe = 128;
constexpr std::size_t most_reasons = 20;

/// A block in which every component that is read has a value of its own.
struct Pattern {
  explicit Pattern(const Binding& binding) : block({binding.name, binding.type}) {
    if (const auto array = find_runtime_array(binding.type)) {
      // Long enough that the minimum binding size adds nothing.
      block.resize(array->length_in(binding_size(binding.type, array->size_for(3))));
    }
    fill("", binding.type);
  }

  Block block;
  std::vector<probe::Reading> readings;
  std::vector<float> expected;

 private:
  void fill(const std::string& path, const Type& type) {
    for (const Member& member : type.members())
      fill(path.empty() ? member.name : path + '.' + member.name, member.type);
    if (type.is_array()) fill_array(path, type);
    if (!type.is_numeric()) return;
    const Shape& shape = type.shape();
    for (std::uint32_t column = 0; column < shape.columns; ++column) {
      const std::string vector = type.is_matrix() ? fmt::format("{}[{}]", path, column) : path;
      for (std::uint32_t row = 0; row < shape.rows; ++row)
        fill_scalar(shape.rows > 1 ? fmt::format("{}[{}]", vector, row) : vector, type);
    }
  }

  void fill_array(const std::string& path, const Type& type) {
    const std::uint64_t count = type.count() > 0 ? type.count() : block.length();
    for (std::uint64_t i = 0; i < count; i = i == 1 && count > 2 ? count - 1 : i + 1)
      fill(fmt::format("{}[{}]", path, i), type.element());
    if (type.count() > 0) return;
    readings.push_back({path, true});
    expected.push_back(static_cast<float>(count));
  }

  /// Each value is exact as a float, and comes out as another if its bits are read as another type.
  void fill_scalar(const std::string& path, const Type& type) {
    if (readings.size() == most_readings)
      fail(Id::limit_exceeded, "the probe would read more than {} values", most_readings);
    const Scalar component = type.shape().component;
    const auto serial = static_cast<std::int64_t>(readings.size()) + 1;
    const bool narrow = byte_size(component) < 4;
    readings.push_back({path, false, type.is_atomic()});
    if (is_float(component)) {
      block.set(path, expected.emplace_back(narrow ? float{half::from_bits(static_cast<std::uint16_t>(0x3C00 + serial))}
                                                   : static_cast<float>(serial) + 0.5F));
      return;
    }
    std::int64_t value = narrow ? (serial % 100) + 128 : (serial << 8U) + 0x8000'0000;
    if (is_signed(component)) value = narrow ? -(serial % 100) - 1 : -serial;
    if (component == Scalar::boolean) value = serial % 3 == 0 ? 0 : 1;
    block.set(path, value);
    expected.push_back(static_cast<float>(value));
  }
};

Computation compile(const Device& device, const Shader& shader, const Binding& block,
                    std::span<const probe::Reading> readings) {
  ComputationOptions options{.shader = probe::make(shader, block, readings, device.info().glsl_version)};
  for (const Override& constant : options.shader.layout().overrides) {
    if (!constant.has_default) options.overrides.push_back({constant.name, 1});
  }
  return {device, std::move(options)};
}

std::vector<std::string> reasons_of(const Error& refusal) {
  std::vector<std::string> reasons;
  for (const Diagnostic& diagnostic : refusal.diagnostics()) {
    reasons.push_back(diagnostic.message);
    if (diagnostic.severity == Severity::error) reasons.append_range(diagnostic.notes);
  }
  return reasons;
}

std::vector<float> run_probe(const Device& device, const Shader& shader, const Binding& block,
                             std::span<const probe::Reading> readings, std::span<const std::byte> bytes) {
  Computation reader = compile(device, shader, block, readings);
  for (std::uint32_t i = 0; i < block.count.value_or(1); ++i)
    reader.set_bytes(block.count ? fmt::format("{}[{}]", block.name, i) : block.name, bytes);
  reader.resize(probe::results, readings.size());
  reader.dispatch(1);
  return reader.read<std::vector<float>>(probe::results);
}

BlockVerdict compare(const Device& device, const Shader& shader, const Binding& block) {
  const Pattern pattern{block};
  std::vector<float> seen;
  for (std::span left{pattern.readings}; !left.empty();) {
    const std::span now = left.first(std::min(left.size(), readings_per_probe));
    std::ranges::copy(run_probe(device, shader, block, now, pattern.block.bytes()), std::back_inserter(seen));
    left = left.subspan(now.size());
  }
  BlockVerdict result{block.name, Verdict::agrees, seen.size()};
  for (std::size_t i = 0; i < seen.size() && result.reasons.size() < most_reasons; ++i) {
    if (seen[i] == pattern.expected[i]) continue;
    result.verdict = Verdict::differs;
    result.reasons.push_back(
        fmt::format("{}{}: tenon wrote {}, and the GPU saw {}", pattern.readings[i].is_length ? "the length of " : "",
                    full_path(pattern.block.layout(), pattern.readings[i].path), pattern.expected[i], seen[i]));
  }
  return result;
}

BlockVerdict verify_block(const Device& device, const Shader& shader, const Binding& block) {
  if (!block.is_buffer()) return {block.name, Verdict::not_run, 0, {"push constants are not probed"}};
  if (shader.language() == Language::glsl && std::ranges::any_of(shader.layout().overrides, &Override::is_given))
    return {block.name, Verdict::not_run, 0, {"OpenGL cannot give specialisation constants their values"}};
  const std::uint64_t most =
      block.kind == BindingKind::uniform ? device.limits().uniform_binding_size : device.limits().storage_binding_size;
  if (block.type.size() > std::min<std::uint64_t>(most, 256U << 20U))
    return {block.name, Verdict::not_run, 0, {"the block is too large to bind"}};
  try {
    require_walkable({block.name, block.type});
    return compare(device, shader, block);
  } catch (const Error& refusal) {
    if (refusal.has(Id::device_lost)) throw;
    if (!refusal.has(Id::driver_error) && !refusal.has(Id::driver_layout))
      return {block.name, Verdict::not_run, 0, reasons_of(refusal)};
    try {
      std::ignore = compile(device, shader, block, {});
    } catch (const Error& unable) {
      return {block.name, Verdict::not_run, 0, reasons_of(unable)};
    }
    // The driver takes the declarations, but not the members that the reflection finds in them.
    return {block.name, Verdict::differs, 0, reasons_of(refusal)};
  }
}

}  // namespace

std::vector<BlockVerdict> verify(const Device& device, const Shader& shader) {
  if (shader.language() != device.info().language) {
    fail(Id::shader_language, "{} can verify {}, but '{}' is {}", device.info().api, to_string(device.info().language),
         shader.name(), to_string(shader.language()));
  }
  // Vulkan's GLSL stays as it is, since the probe takes only its declarations.
  const bool is_vulkans = shader.layout().target == Target::vulkan;
  const Shader as_run = is_vulkans ? shader : device.adapt(shader);
  std::vector<BlockVerdict> verdicts;
  for (const Binding& binding : as_run.layout().bindings) {
    if (binding.is_block()) verdicts.push_back(verify_block(device, as_run, binding));
  }
  for (const Binding& pointee : as_run.layout().pointees)
    verdicts.push_back({pointee.name, Verdict::not_run, 0, {"this device has no buffer addresses"}});
  return verdicts;
}

}  // namespace tenon
