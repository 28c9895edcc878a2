#include <tenon/d3d12.hpp>

#include <algorithm>
#include <map>

#include "base/report.hpp"
#include "base/text.hpp"
#include "fit/selection.hpp"
#include "layout/nodes.hpp"
#include "shader/interface.hpp"

namespace tenon::d3d12 {
namespace {

/// For one to four components.
std::array<DXGI_FORMAT, 4> formats_of(Encoding encoding) {
#define TENON_FORMATS(bits, kind, three)                                        \
  {                                                                             \
    DXGI_FORMAT_R##bits##_##kind, DXGI_FORMAT_R##bits##G##bits##_##kind, three, \
        DXGI_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                 \
  }
  constexpr DXGI_FORMAT none = DXGI_FORMAT_UNKNOWN;
  switch (encoding) {
    case Encoding::uint8: return TENON_FORMATS(8, UINT, none);
    case Encoding::sint8: return TENON_FORMATS(8, SINT, none);
    case Encoding::unorm8: return TENON_FORMATS(8, UNORM, none);
    case Encoding::snorm8: return TENON_FORMATS(8, SNORM, none);
    case Encoding::uint16: return TENON_FORMATS(16, UINT, none);
    case Encoding::sint16: return TENON_FORMATS(16, SINT, none);
    case Encoding::unorm16: return TENON_FORMATS(16, UNORM, none);
    case Encoding::snorm16: return TENON_FORMATS(16, SNORM, none);
    case Encoding::float16: return TENON_FORMATS(16, FLOAT, none);
    case Encoding::uint32: return TENON_FORMATS(32, UINT, DXGI_FORMAT_R32G32B32_UINT);
    case Encoding::sint32: return TENON_FORMATS(32, SINT, DXGI_FORMAT_R32G32B32_SINT);
    case Encoding::float32: return TENON_FORMATS(32, FLOAT, DXGI_FORMAT_R32G32B32_FLOAT);
    default: return {};
  }
#undef TENON_FORMATS
}

D3D12_SHADER_VISIBILITY visibility_of(StageSet stages) {
  if (stages == Stage::vertex) return D3D12_SHADER_VISIBILITY_VERTEX;
  if (stages == Stage::tess_control) return D3D12_SHADER_VISIBILITY_HULL;
  if (stages == Stage::tess_evaluation) return D3D12_SHADER_VISIBILITY_DOMAIN;
  if (stages == Stage::geometry) return D3D12_SHADER_VISIBILITY_GEOMETRY;
  return stages == Stage::fragment ? D3D12_SHADER_VISIBILITY_PIXEL : D3D12_SHADER_VISIBILITY_ALL;
}

D3D12_DESCRIPTOR_RANGE_TYPE range_type_of(const Binding& binding) {
  switch (binding.register_class()) {
    case 'b': return D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
    case 's': return D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
    case 'u': return D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
    default: return D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
  }
}

void add_range(DescriptorTable& table, const Binding& binding) {
  if (!binding.binding) {
    fail(with_note(error(binding.source, Id::binding_unnumbered, "'{}' has no register", binding.name),
                   fmt::format("declare it with ': register({}N)'", binding.register_class())));
  }
  const D3D12_DESCRIPTOR_RANGE last = table.ranges.empty() ? D3D12_DESCRIPTOR_RANGE{} : table.ranges.back();
  table.ranges.push_back({range_type_of(binding), binding.count == 0U ? UINT32_MAX : binding.count.value_or(1),
                          *binding.binding, *binding.group,
                          last.OffsetInDescriptorsFromTableStart + last.NumDescriptors});
  table.names.push_back(binding.name);
}

}  // namespace

DXGI_FORMAT to_native(VertexFormat format) {
  if (format == VertexFormat::unorm8x4_bgra) return DXGI_FORMAT_B8G8R8A8_UNORM;
  if (format == VertexFormat::unorm10_10_10_2) return DXGI_FORMAT_R10G10B10A2_UNORM;
  const DXGI_FORMAT native = formats_of(info(format).encoding).at(info(format).components - 1);
  if (native == DXGI_FORMAT_UNKNOWN) fail(Id::vertex_format_unsupported, "Direct3D has no {}", to_string(format));
  return native;
}

D3D12_INPUT_LAYOUT_DESC InputLayout::desc() const& noexcept {
  return {elements.data(), static_cast<UINT>(elements.size())};
}

InputLayout input_layout(const EntryPoint& entry, const VertexInput& input) {
  InputLayout layout;
  for (UINT index = 0; const VertexSlot& slot : input.slots) {
    const bool per_vertex = slot.step_mode == StepMode::vertex;
    for (const VertexSlot::Attribute& attribute : slot.attributes) {
      const auto is_fed = [&](const Variable& each) { return each.location == attribute.location - attribute.column; };
      const auto fed = std::ranges::find_if(entry.inputs, is_fed);
      if (fed == entry.inputs.end() || fed->semantic.empty())
        fail(Id::invalid_argument, "'{}' has no input with a semantic for '{}'", entry.name, attribute.name);
      const auto [name, first] = split_semantic(fed->semantic);
      layout.elements.push_back(
          {layout.semantics.emplace_back(std::make_shared<std::string>(name))->c_str(), first + attribute.column,
           to_native(attribute.format), index, attribute.offset,
           per_vertex ? D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA : D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA,
           per_vertex ? 0U : 1U});
    }
    ++index;
  }
  return layout;
}

D3D12_ROOT_PARAMETER DescriptorTable::parameter() const& noexcept {
  D3D12_ROOT_PARAMETER parameter{};
  parameter.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
  parameter.DescriptorTable = {static_cast<UINT>(ranges.size()), ranges.data()};
  parameter.ShaderVisibility = visibility;
  return parameter;
}

std::vector<DescriptorTable> descriptor_tables(const ShaderLayout& layout, std::span<const std::string> entry_points) {
  if (layout.target != Target::d3d12) fail(Id::shader_language, "registers are read from HLSL source");
  const Selection selection = select_entry_points(layout, entry_points);
  throw_if_errors(selection.diagnostics);
  std::map<std::tuple<bool, D3D12_SHADER_VISIBILITY, std::uint32_t>, DescriptorTable> tables;
  std::map<D3D12_SHADER_VISIBILITY, std::vector<std::uint32_t>> seen_by;
  for (std::uint32_t i = 0; i < layout.bindings.size(); ++i) {
    if (selection.uses[i].stages.empty() && !layout.entry_points.empty()) continue;
    const Binding& binding = layout.bindings[i];
    const D3D12_SHADER_VISIBILITY visibility = visibility_of(selection.uses[i].stages);
    DescriptorTable& table = tables[{binding.register_class() == 's', visibility, binding.count == 0U ? i + 1 : 0}];
    table.visibility = visibility;
    add_range(table, binding);
    seen_by[visibility].push_back(i);
  }
  const std::vector<std::uint32_t> seen_by_all = seen_by[D3D12_SHADER_VISIBILITY_ALL];
  for (auto& [visibility, indices] : seen_by) {
    if (visibility != D3D12_SHADER_VISIBILITY_ALL) indices.append_range(seen_by_all);
    throw_if_errors(check_registers(layout, indices));
  }
  std::vector<DescriptorTable> result;
  result.reserve(tables.size());
  for (auto& [key, table] : tables) result.push_back(std::move(table));
  return result;
}

DescriptorPlace place_of(std::span<const DescriptorTable> tables, std::string_view name) {
  std::vector<std::string> known;
  for (std::uint32_t index = 0; const DescriptorTable& table : tables) {
    for (std::size_t i = 0; i < table.names.size(); ++i) {
      if (known.emplace_back(table.names[i]) == name) return {index, table.ranges[i].OffsetInDescriptorsFromTableStart};
    }
    ++index;
  }
  fail(with_note(error(Id::name_unknown, "no table holds '{}'", name), suggest(name, known)));
}

std::uint32_t view_size(const BlockLayout& block) {
  require_type(block);
  return static_cast<std::uint32_t>(round_up(block.type.size(), D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT));
}

}  // namespace tenon::d3d12
