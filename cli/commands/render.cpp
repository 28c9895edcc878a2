#include "commands/render.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "commands/devices.hpp"
#include "files/png.hpp"
#include "files/scene.hpp"
#include "output.hpp"

namespace tenon::cli {
namespace {

void bind(Model& model, const Device& device, const SceneBinding& binding) {
  if (const auto* bytes = std::get_if<std::vector<std::byte>>(&binding.value)) {
    model.set_bytes(binding.name, *bytes);
  } else if (const auto* sampler = std::get_if<SamplerOptions>(&binding.value)) {
    model.set(binding.name, Sampler{device, *sampler});
  } else {
    const auto& [options, pixels, own_sampler] = std::get<SceneTexture>(binding.value);
    const Texture texture{device, options, pixels};
    model.set(binding.name, texture, own_sampler ? std::optional{Sampler{device, *own_sampler}} : std::nullopt);
  }
}

/// The key that a refused draw is most likely about.
JsonNode culprit(const JsonNode& root, const Diagnostic& fault) {
  std::vector<std::string_view> keys;
  if (fault.id == Id::binding_unset || fault.id == Id::array_length) keys = {"bindings"};
  if (fault.id == Id::vertex_data_missing) keys = {"attributes"};
  if (fault.id == Id::draw_range) keys = {"indices", "vertexCount", "firstVertex", "attributes"};
  if (fault.subject == "instance_count") keys = {"instanceCount", "firstInstance", "attributes"};
  if (fault.subject == "index_count") keys = {"indexCount", "firstIndex"};
  for (const std::string_view key : keys) {
    if (const auto node = root.find(key)) return *node;
  }
  return root;
}

Image draw(const Scene& scene, const Device& device) {
  Model model = scene.source.blame([&] { return Model{device, scene.model}; });
  Diagnostics warnings = model.diagnostics();
  std::erase_if(warnings, [](const Diagnostic& each) { return each.severity == Severity::note; });
  for (const SceneAttributes& buffer : scene.attributes) warnings.append_range(buffer.warnings);
  report(warnings);
  for (const SceneAttributes& buffer : scene.attributes)
    buffer.source.blame([&] { model.set_attributes(buffer.views); });
  if (scene.indices) scene.source.at("indices").blame([&] { model.set_indices(*scene.indices, scene.index_format); });
  for (const SceneBinding& binding : scene.bindings) binding.source.blame([&] { bind(model, device, binding); });

  const RenderTarget target =
      scene.source.find("samples").value_or(scene.source).blame([&] { return RenderTarget{device, scene.target}; });
  Pass pass = scene.source.find("depth").value_or(scene.source).blame([&] { return Pass{target, scene.pass}; });
  if (scene.viewport) scene.source.at("viewport").blame([&] { pass.set_viewport(*scene.viewport); });
  if (scene.scissor) scene.source.at("scissor").blame([&] { pass.set_scissor(*scene.scissor); });
  pass.set_blend_constant(scene.blend_constant);
  pass.set_stencil_reference(scene.stencil_reference);
  try {
    model.draw(pass, scene.draw);
  } catch (const Error& refusal) {
    Diagnostics located;
    for (const Diagnostic& each : refusal.diagnostics()) located.push_back(culprit(scene.source, each).locate(each));
    throw Error(std::move(located));
  }
  pass.end();
  return target.read_pixels();
}

}  // namespace

int run_render(const RenderOptions& options) {
  refuse_overwriting({&options.scene, 1}, options.output);
  const auto for_the_driver = [&](const Shader& shader) {
    const auto asks_nothing = [](const ShaderModule& part) { return part.tested_extensions.empty(); };
    return std::ranges::all_of(shader.modules(), asks_nothing) ? shader
                                                               : open_device_for(shader, options.adapter).adapt(shader);
  };
  const Scene scene = scene_from_json(JsonNode::load(options.scene), options.scene.parent_path(), for_the_driver);
  refuse_overwriting(scene.files, options.output);
  write_file(options.output, encode_png(draw(scene, open_device_for(scene.model.shader, options.adapter))));
  return exit_success;
}

}  // namespace tenon::cli
