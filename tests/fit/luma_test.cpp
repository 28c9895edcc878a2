#include <tenon/fit/luma.hpp>

#include <nlohmann/json.hpp>

#include <fstream>

#include <tenon/fit/vertex_input.hpp>

#include "support/expect.hpp"

// Holds the five functions, and the physical slots, to what luma.gl 9.4.2 answered and Dawn accepted.

namespace tenon::test {
namespace {

using nlohmann::json;

std::optional<StepMode> step_mode_in(const json& item) {
  if (!item.contains("stepMode")) return std::nullopt;
  return item["stepMode"] == "instance" ? StepMode::instance : StepMode::vertex;
}

Type type_named(const std::string& name) {
  for (const Scalar component : {Scalar::f32, Scalar::f16, Scalar::i32, Scalar::u32}) {
    if (name == to_string(component)) return Type::scalar(component);
    if (name.contains(to_string(component))) return Type::vector(component, name[3] - '0');
  }
  return {};
}

ShaderLayout shader_of(const json& sample) {
  EntryPoint entry{.name = "main"};
  for (const json& input : sample["shaderLayout"]["attributes"])
    entry.inputs.push_back(
        {input["name"], input["location"].get<std::uint32_t>(), type_named(input["type"]), step_mode_in(input)});
  return {.entry_points = {entry}};
}

std::vector<BufferLayout> layout_of(const json& sample) {
  const auto format = [](const json& item) { return find_vertex_format(item.value("format", "")); };
  std::vector<BufferLayout> layout;
  for (const json& item : sample["bufferLayout"]) {
    BufferLayout& buffer = layout.emplace_back(
        BufferLayout{.name = item["name"], .format = format(item), .step_mode = step_mode_in(item)});
    if (item.contains("byteStride")) buffer.byte_stride = item["byteStride"].get<std::uint32_t>();
    for (const json& attribute : item.value("attributes", json::array()))
      buffer.attributes.push_back(
          {attribute["attribute"], *format(attribute), attribute["byteOffset"].get<std::uint32_t>()});
  }
  return layout;
}

json to_json(const AttributeInfo& a) {
  const std::array data_types{"uint8",  "sint8",   "uint16",  "sint16",  "uint32",  "sint32",  "unorm8",
                              "snorm8", "unorm16", "snorm16", "unorm10", "snorm10", "float16", "float32"};
  return {{"attributeName", a.attribute_name},
          {"bufferName", a.buffer_name},
          {"location", a.location},
          {"shaderType", a.shader_type.name()},
          {"primitiveType", to_string(a.primitive_type)},
          {"shaderComponents", a.shader_components},
          {"vertexFormat", to_string(a.vertex_format)},
          {"bufferDataType", data_types.at(static_cast<std::size_t>(a.buffer_data_type))},
          {"bufferComponents", a.buffer_components},
          {"normalized", a.normalized},
          {"integer", a.integer},
          {"stepMode", to_string(a.step_mode)},
          {"byteOffset", a.byte_offset},
          {"byteStride", a.byte_stride}};
}

json slots_of(const VertexInput& input) {
  json slots = json::array();
  for (const VertexSlot& slot : input.slots) {
    json attributes;
    for (const VertexSlot::Attribute& a : slot.attributes)
      attributes.push_back({{"format", to_string(a.format)}, {"offset", a.offset}, {"shaderLocation", a.location}});
    slots.push_back({{"bufferName", input.buffers[slot.buffer].record.name},
                     {"bindingOffset", slot.bind_offset},
                     {"arrayStride", slot.stride},
                     {"stepMode", to_string(slot.step_mode)},
                     {"attributes", attributes}});
  }
  return slots;
}

json answers(const ShaderLayout& shader, const std::vector<BufferLayout>& layout) {
  json found{{"attributeInfos", json::object()},
             {"attributeNames", json::array()},
             {"minLocation", json::array()},
             {"logicalSlots", get_logical_buffer_slots(shader, layout)},
             {"locationMap", get_shader_attribute_location_map(shader)}};
  const std::vector<AttributeInfo> infos = get_attribute_infos_from_layouts(shader, layout);
  EXPECT_TRUE(std::ranges::is_sorted(infos, {}, &AttributeInfo::location));
  for (const AttributeInfo& attribute : infos) found["attributeInfos"][attribute.attribute_name] = to_json(attribute);
  for (const BufferLayout& buffer : layout) {
    found["attributeNames"].push_back(get_buffer_layout_attribute_names(buffer));
    const auto least = get_buffer_layout_min_attribute_location(buffer, shader);
    found["minLocation"].push_back(least ? json(*least) : json());
  }
  const VertexInputOptions options{.buffers_for_unlisted_inputs = true};
  found["validOnWebGPU"] = !has_errors(check_vertex_input(shader.entry_points[0], layout, options));
  if (found["validOnWebGPU"])
    found["webgpuSlots"] = slots_of(resolve_vertex_input(shader.entry_points[0], layout, options));
  return found;
}

/// luma.gl's answer, mended as the case's `lumaBug` says.
json right_answers(const json& sample, const std::string& bug) {
  json right = sample["expected"];
  const auto everywhere = [&](const char* info_key, const char* slot_key, const json& value) {
    for (json& attribute : right["attributeInfos"]) attribute[info_key] = value;
    for (json& slot : right["webgpuSlots"]) slot[slot_key] = value;
  };
  if (bug == "Q1") {
    everywhere("byteStride", "arrayStride", sample["lumaBug"]["byteStride"]);
    right["validOnWebGPU"] = true;
  }
  if (bug == "Q7") right["attributeInfos"]["normal"]["bufferDataType"] = "unorm10";
  if (bug == "Q9") everywhere("stepMode", "stepMode", "instance");
  if (!right["validOnWebGPU"]) right.erase("webgpuSlots");
  return right;
}

TEST(Luma, AllRecordedCases) {
  const json samples = json::parse(std::ifstream{cases() / "luma-cases.json"});
  ASSERT_EQ(samples.size(), 35U);
  const std::map<std::string, Id> refusals{
      {"Q3", Id::vertex_step_mode}, {"Q4", Id::vertex_duplicate}, {"Q5", Id::vertex_layout_invalid}};
  for (const json& sample : samples) {
    SCOPED_TRACE(sample["name"].dump());
    const ShaderLayout shader = shader_of(sample);
    const std::vector<BufferLayout> layout = layout_of(sample);
    const std::string bug = sample.value("/lumaBug/rule"_json_pointer, "");
    if (refusals.contains(bug)) {
      EXPECT_REFUSED(get_attribute_infos_from_layouts(shader, layout), refusals.at(bug));
      EXPECT_REFUSED(get_logical_buffer_slots(shader, layout), refusals.at(bug));
    } else {
      EXPECT_EQ(json::diff(right_answers(sample, bug), answers(shader, layout)).dump(), "[]");
    }
  }
}

}  // namespace
}  // namespace tenon::test
