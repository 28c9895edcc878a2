#include "files/scene_state.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

namespace tenon::cli {
namespace {

bool is_on(const JsonNode& object, std::string_view key) {
  const auto value = object.find(key);
  return value && value->boolean();
}

std::array<float, 4> read_color(const JsonNode& list) {
  const std::vector<double> channels = list.numbers(4);
  if (std::ranges::any_of(channels, [](double channel) { return channel < 0 || channel > 1; }))
    list.refuse(Id::value_out_of_range, "a colour's channels go from 0 to 1");
  std::array<float, 4> color{};
  std::ranges::transform(channels, color.begin(), [](double channel) { return static_cast<float>(channel); });
  return color;
}

Compare read_compare(const JsonNode& name) {
  return static_cast<Compare>(
      name.choice({"never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"}));
}

Rect read_rect(const JsonNode& list) {
  std::ignore = list.numbers(4);
  return {list[0].uint32(), list[1].uint32(), list[2].uint32(), list[3].uint32()};
}

void read_target(const JsonNode& root, Scene& scene) {
  if (const auto size = root.find("size")) {
    std::ignore = size->numbers(2);
    scene.target.width = static_cast<std::uint32_t>((*size)[0].integer(1, limit::picture_side));
    scene.target.height = static_cast<std::uint32_t>((*size)[1].integer(1, limit::picture_side));
  }
  if (is_on(root, "srgb")) scene.target.colors = {TextureFormat::rgba8unorm_srgb};
  if (const auto samples = root.find("samples")) scene.target.samples = samples->uint32();
  if (const auto clear = root.find("clear")) scene.pass.clear = read_color(*clear);
  if (const auto scissor = root.find("scissor")) scene.scissor = read_rect(*scissor);
  if (const auto viewport = root.find("viewport")) {
    const auto [x, y, width, height] = read_rect(*viewport);
    scene.viewport = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                      static_cast<float>(height)};
  }
}

void read_primitive(const JsonNode& node, PrimitiveState& primitive) {
  node.allow_keys({"topology", "stripIndexFormat", "frontFace", "cullMode"});
  node.read_choice("topology", primitive.topology,
                   {"point-list", "line-list", "line-strip", "triangle-list", "triangle-strip"});
  node.read_choice("frontFace", primitive.front_face, {"ccw", "cw"});
  node.read_choice("cullMode", primitive.cull_mode, {"none", "front", "back"});
}

void read_depth(const std::optional<JsonNode>& node, Scene& scene) {
  DepthState& depth = scene.model.depth;
  if (!node || (!node->is_object() && !node->boolean())) {
    depth = {Compare::always, false};  // A stencil brings a depth attachment with it.
    return;
  }
  scene.target.depth = TextureFormat::depth24plus;
  if (!node->is_object()) return;
  node->allow_keys({"compare", "write", "bias", "biasSlopeScale", "clear"});
  if (const auto compare = node->find("compare")) depth.compare = read_compare(*compare);
  if (const auto write = node->find("write")) depth.write = write->boolean();
  if (const auto bias = node->find("bias")) depth.bias = static_cast<std::int32_t>(bias->integer(INT32_MIN, INT32_MAX));
  if (const auto slope = node->find("biasSlopeScale")) depth.bias_slope = static_cast<float>(slope->number());
  if (const auto clear = node->find("clear")) scene.pass.clear_depth = static_cast<float>(clear->number());
}

void read_stencil(const JsonNode& node, Scene& scene) {
  node.allow_keys({"compare", "failOp", "depthFailOp", "passOp", "readMask", "writeMask", "reference", "clear"});
  scene.target.depth = TextureFormat::depth24plus_stencil8;
  StencilState& stencil = scene.model.stencil.emplace();
  if (const auto compare = node.find("compare")) stencil.front.compare = read_compare(*compare);
  const std::vector<std::string> operations{
      "keep", "zero", "replace", "invert", "increment-clamp", "decrement-clamp", "increment-wrap", "decrement-wrap"};
  node.read_choice("failOp", stencil.front.fail, operations);
  node.read_choice("depthFailOp", stencil.front.depth_fail, operations);
  node.read_choice("passOp", stencil.front.pass, operations);
  const auto read_byte = [&](std::string_view key, auto& value) {
    if (const auto given = node.find(key)) value = static_cast<std::uint8_t>(given->integer(0, UINT8_MAX));
  };
  read_byte("readMask", stencil.read_mask);
  read_byte("writeMask", stencil.write_mask);
  read_byte("reference", scene.stencil_reference);
  read_byte("clear", scene.pass.clear_stencil);
}

BlendComponent read_blend_component(const std::optional<JsonNode>& node) {
  BlendComponent component;
  if (!node) return component;
  node->allow_keys({"srcFactor", "dstFactor", "operation"});
  const std::vector<std::string> factors{"zero",
                                         "one",
                                         "src",
                                         "one-minus-src",
                                         "src-alpha",
                                         "one-minus-src-alpha",
                                         "dst",
                                         "one-minus-dst",
                                         "dst-alpha",
                                         "one-minus-dst-alpha",
                                         "src-alpha-saturated",
                                         "constant",
                                         "one-minus-constant"};
  node->read_choice("srcFactor", component.source, factors);
  node->read_choice("dstFactor", component.destination, factors);
  node->read_choice("operation", component.operation, {"add", "subtract", "reverse-subtract", "min", "max"});
  return component;
}

BlendState read_blend(const JsonNode& node) {
  if (!node.is_object()) return node.choice({"alpha", "additive"}) == 0 ? alpha_blend : additive_blend;
  node.allow_keys({"color", "alpha"});
  return {read_blend_component(node.find("color")), read_blend_component(node.find("alpha"))};
}

WriteMask read_write_mask(const JsonNode& node) {
  const std::string& letters = node.string();
  if (letters.find_first_not_of("rgba") != std::string::npos)
    node.refuse(Id::json_value, "a write mask is some of the letters r, g, b and a");
  const auto has = [&](char letter) { return letters.contains(letter); };
  return {has('r'), has('g'), has('b'), has('a')};
}

}  // namespace

void read_state(const JsonNode& root, Scene& scene) {
  ModelOptions& model = scene.model;
  read_target(root, scene);
  if (const auto primitive = root.find("primitive")) read_primitive(*primitive, model.primitive);
  read_depth(root.find("depth"), scene);
  if (const auto stencil = root.find("stencil")) read_stencil(*stencil, scene);
  if (const auto blend = root.find("blend")) model.blend = read_blend(*blend);
  if (const auto constant = root.find("blendConstant")) scene.blend_constant = read_color(*constant);
  if (const auto mask = root.find("writeMask")) model.colors = {{model.blend, read_write_mask(*mask)}};
  model.alpha_to_coverage = is_on(root, "alphaToCoverage");
}

}  // namespace tenon::cli
