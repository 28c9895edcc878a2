#include "render.hpp"

#include "base/report.hpp"
#include "devices.hpp"
#include "output.hpp"
#include "png.hpp"
#include "scene.hpp"

namespace tenon::cli {
namespace {

void bind(Model& model, const Device& device, const SceneBinding& binding) {
  if (const auto* bytes = std::get_if<std::vector<std::byte>>(&binding.value)) {
    model.set_bytes(binding.name, *bytes);
  } else if (const auto* sampler = std::get_if<SamplerOptions>(&binding.value)) {
    model.set(binding.name, Sampler{device, *sampler});
  } else {
    const auto& [image, own_sampler] = std::get<SceneTexture>(binding.value);
    const Texture texture{device, {image.width, image.height, image.format}, image.pixels};
    model.set(binding.name, texture, own_sampler ? std::optional{Sampler{device, *own_sampler}} : std::nullopt);
  }
}

/// The key that a refused draw is most likely about.
JsonNode culprit(const JsonNode& root, const Error& refusal) {
  std::vector<std::string_view> keys;
  if (refusal.has(Id::binding_unset) || refusal.has(Id::array_length)) keys = {"bindings"};
  if (refusal.has(Id::vertex_data_missing)) keys = {"attributes"};
  if (refusal.has(Id::draw_range)) {
    const bool instances = refusal.diagnostics().front().message.starts_with("the draw needs instance");
    keys = instances ? std::vector<std::string_view>{"instanceCount", "firstInstance", "attributes"}
                     : std::vector<std::string_view>{"indices", "vertexCount", "firstVertex", "attributes"};
    if (refusal.diagnostics().front().message.find("indices from") != std::string::npos)
      keys = {"indexCount", "firstIndex"};
  }
  for (const std::string_view key : keys) {
    if (const auto node = root.find(key)) return *node;
  }
  return root;
}

Image draw(const Scene& scene, const Device& device) {
  Model model = scene.source.blame([&] { return Model{device, scene.model}; });
  Diagnostics warnings = model.diagnostics();
  std::erase_if(warnings, [](const Diagnostic& each) { return each.severity == Severity::note; });
  for (const SceneAttributes& buffer : scene.attributes) append(warnings, buffer.warnings);
  report(warnings);
  for (const SceneAttributes& buffer : scene.attributes)
    buffer.source.blame([&] { model.set_attributes(buffer.views); });
  if (scene.indices) scene.source.at("indices").blame([&] { model.set_indices(*scene.indices, scene.index_format); });
  for (const SceneBinding& binding : scene.bindings) binding.source.blame([&] { bind(model, device, binding); });

  const RenderTarget target = scene.source.blame([&] { return RenderTarget{device, scene.target}; });
  Pass pass{target, scene.pass};
  try {
    model.draw(pass, scene.draw);
  } catch (const Error& refusal) {
    Diagnostics located;
    for (const Diagnostic& each : refusal.diagnostics()) located.push_back(culprit(scene.source, refusal).locate(each));
    throw Error(std::move(located));
  }
  pass.end();
  return target.read_pixels();
}

}  // namespace

int run_render(const RenderOptions& options) {
  refuse_overwriting({&options.scene, 1}, options.output);
  const Scene scene = scene_from_json(JsonNode::load(options.scene), options.scene.parent_path());
  refuse_overwriting(scene.files, options.output);
  write_file(options.output, encode_png(draw(scene, open_device_for(scene.model.shader, options.adapter))));
  return exit_success;
}

}  // namespace tenon::cli
