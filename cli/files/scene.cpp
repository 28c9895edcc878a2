#include "files/scene.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>
#include <tenon/load/load.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "files/layout_file.hpp"
#include "files/scene_state.hpp"
#include "files/values.hpp"

namespace tenon::cli {
namespace {

std::optional<IndexFormat> read_index_format(const std::optional<JsonNode>& name) {
  return name ? std::optional{static_cast<IndexFormat>(name->choice({"uint16", "uint32"}))} : std::nullopt;
}

Shader read_shader(const JsonNode& node, const std::filesystem::path& folder) {
  if (!node.is_object())
    return node.blame([&] { return load_shader(file_named(node, folder), {.target = Target::opengl}); });
  node.allow_keys({"vertex", "fragment"});
  std::vector<Shader> stages;
  for (const Stage stage : {Stage::vertex, Stage::fragment}) {
    const JsonNode file = node.at(to_string(stage));
    stages.push_back(
        file.blame([&] { return load_shader(file_named(file, folder), {.stage = stage, .target = Target::opengl}); }));
  }
  return node.blame([&] { return link_shaders(stages); });
}

void read_pipeline(const JsonNode& root, ModelOptions& model) {
  if (const auto layout = root.find("bufferLayout")) model.buffer_layout = layout_from_json(*layout);
  if (const auto entry = root.find("vertexEntryPoint")) model.vertex_entry_point = entry->string();
  if (const auto entry = root.find("fragmentEntryPoint")) model.fragment_entry_point = entry->string();
  if (const auto overrides = root.find("overrides")) {
    for (const std::string& name : overrides->keys()) {
      const JsonNode value = overrides->at(name);
      model.overrides.push_back({name, value.is_boolean() ? static_cast<double>(value.boolean()) : value.number()});
    }
  }
}

std::optional<IndexFormat> stated_index_format(const JsonNode& root, Topology topology) {
  const auto primitive = root.find("primitive");
  const auto strip = primitive ? primitive->find("stripIndexFormat") : std::nullopt;
  const std::optional<IndexFormat> format = read_index_format(root.find("indexFormat"));
  const std::optional<IndexFormat> strip_format = read_index_format(strip);
  if (strip && !is_strip(topology)) strip->refuse(Id::json_value, "only a strip topology has a strip index format");
  if (strip && format && format != strip_format) strip->refuse(Id::json_value, "it must be the same as indexFormat");
  return format ? format : strip_format;
}

void read_indices(const JsonNode& root, Scene& scene) {
  const Topology topology = scene.model.primitive.topology;
  const std::optional<IndexFormat> stated = stated_index_format(root, topology);
  const auto list = root.find("indices");
  if (!list) return;
  std::vector<std::uint32_t>& indices = scene.indices.emplace(list->size());
  for (std::size_t i = 0; i < indices.size(); ++i)
    indices[i] =
        static_cast<std::uint32_t>((*list)[i].integer(0, stated == IndexFormat::uint16 ? UINT16_MAX : UINT32_MAX));
  const bool small = std::ranges::all_of(indices, [](std::uint32_t index) { return index <= UINT16_MAX; });
  scene.index_format = stated.value_or(small ? IndexFormat::uint16 : IndexFormat::uint32);
  if (is_strip(topology) && scene.index_format == IndexFormat::uint16)
    std::ranges::replace(indices, std::uint32_t{UINT16_MAX}, UINT32_MAX);
}

Draw read_draw(const JsonNode& root) {
  Draw draw{.instance_count = 1};
  const auto read = [&](std::string_view key, auto& value) {
    if (const auto given = root.find(key)) value = given->uint32();
  };
  read("vertexCount", draw.vertex_count);
  read("indexCount", draw.index_count);
  read("instanceCount", draw.instance_count);
  read("firstVertex", draw.first_vertex);
  read("firstIndex", draw.first_index);
  read("firstInstance", draw.first_instance);
  if (const auto base = root.find("baseVertex"))
    draw.base_vertex = static_cast<std::int32_t>(base->integer(INT32_MIN, INT32_MAX));
  return draw;
}

void read_bindings(const JsonNode& object, const std::filesystem::path& folder, Scene& scene) {
  const ShaderLayout& layout = scene.model.shader.layout();
  for (const std::string& key : object.keys()) {
    const JsonNode node = object.at(key);
    const std::size_t bracket = std::min(key.find('['), key.size());
    const Binding& declared = *node.blame([&] { return &layout.binding(key.substr(0, bracket)); });
    const std::string name = declared.name + key.substr(bracket);
    if (std::ranges::contains(scene.bindings, name, &SceneBinding::name))
      node.refuse(Id::json_value, fmt::format("'{}' is given twice, by two of its names", name));
    if (declared.type) {
      scene.bindings.push_back({name, node, bytes_from_json({declared.name, declared.type}, node)});
    } else if (declared.kind == BindingKind::sampler) {
      scene.bindings.push_back({name, node, sampler_from_json(node)});
    } else {
      scene.bindings.push_back({name, node, texture_from_json(node, declared.texture.dimension, folder, scene.files)});
    }
  }
}

/// The counts are the device's to limit.
VertexInput resolve_inputs(const JsonNode& root, const ModelOptions& model) {
  VertexInputOptions options{limits_of(model.shader.layout().target), true, true};
  options.limits.vertex_buffers = options.limits.vertex_attributes = limit::vertex_attributes;
  const EntryPoint& entry = *root.at("shader").blame(
      [&] { return &model.shader.layout().entry_point(Stage::vertex, model.vertex_entry_point); });
  return root.find("bufferLayout").value_or(root).blame([&] {
    return resolve_vertex_input(entry, model.buffer_layout, options);
  });
}

/// A scene's default is the vertices that every buffer has, where a draw's would want the buffers to agree.
void default_vertex_count(Scene& scene, const VertexInput& input) {
  if (scene.indices || scene.draw.vertex_count) return;
  std::optional<std::size_t> fewest;
  for (const VertexSlot& slot : input.slots) {
    const auto buffer = std::ranges::find(scene.attributes, input.buffers[slot.buffer].record.name,
                                          [](const SceneAttributes& each) { return each.layout.name; });
    if (buffer == scene.attributes.end() || slot.step_mode != StepMode::vertex || slot.stride == 0) continue;
    fewest = std::min(fewest.value_or(SIZE_MAX), count_vertices(buffer->layout, buffer->views));
  }
  if (fewest)
    scene.draw.vertex_count =
        static_cast<std::uint32_t>(*fewest - std::min<std::size_t>(*fewest, scene.draw.first_vertex));
}

void check_draw_size(const Scene& scene) {
  const std::uint64_t vertices = scene.indices ? scene.indices->size() : scene.draw.vertex_count.value_or(0);
  if (vertices * *scene.draw.instance_count <= limit::scene_vertices) return;
  scene.source.find("instanceCount")
      .value_or(scene.source.find("vertexCount").value_or(scene.source))
      .refuse(Id::limit_exceeded, fmt::format("a scene can draw at most {} vertices in all", limit::scene_vertices));
}

}  // namespace

Scene scene_from_json(const JsonNode& root, const std::filesystem::path& folder, const ShaderAdapter& adapt) {
  root.allow_keys({"shader",
                   "vertexEntryPoint",
                   "fragmentEntryPoint",
                   "overrides",
                   "size",
                   "clear",
                   "depth",
                   "samples",
                   "srgb",
                   "blend",
                   "bufferLayout",
                   "attributes",
                   "indices",
                   "indexFormat",
                   "bindings",
                   "primitive",
                   "vertexCount",
                   "indexCount",
                   "instanceCount",
                   "firstVertex",
                   "firstIndex",
                   "baseVertex",
                   "firstInstance",
                   "stencil",
                   "writeMask",
                   "alphaToCoverage",
                   "blendConstant",
                   "scissor",
                   "viewport"});
  Scene scene{root};
  read_state(root, scene);
  read_pipeline(root, scene.model);
  read_indices(root, scene);
  scene.draw = read_draw(root);
  scene.model.shader = read_shader(root.at("shader"), folder);
  if (adapt) scene.model.shader = root.at("shader").blame([&] { return adapt(scene.model.shader); });
  scene.files.assign(scene.model.shader.files().begin(), scene.model.shader.files().end());
  const VertexInput input = resolve_inputs(root, scene.model);
  if (const auto attributes = root.find("attributes")) scene.attributes = attributes_from_json(*attributes, input);
  if (const auto bindings = root.find("bindings")) read_bindings(*bindings, folder, scene);
  root.find("attributes").value_or(root).blame([&] { default_vertex_count(scene, input); });
  check_draw_size(scene);
  return scene;
}

}  // namespace tenon::cli
