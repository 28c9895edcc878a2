#include "files/scene_textures.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "files/png.hpp"

namespace tenon::cli {
namespace {

void add_layer(SceneTexture& texture, const JsonNode& name, const std::filesystem::path& file) {
  const Image image = name.blame([&] { return load_image(file); });
  TextureOptions& options = texture.options;
  if (options.layers++ > 0 && (image.width != options.width || image.height != options.height)) {
    name.refuse(Id::json_value, fmt::format("the picture is {} by {}, and the first layer is {} by {}", image.width,
                                            image.height, options.width, options.height));
  }
  if (std::uint64_t{image.width} * image.height * options.layers >
      std::uint64_t{limit::picture_side} * limit::picture_side)
    name.refuse(
        Id::limit_exceeded,
        fmt::format("a texture's layers may have as many pixels as one picture of {} a side", limit::picture_side));
  options.width = image.width;
  options.height = image.height;
  texture.pixels.append_range(image.pixels);
}

}  // namespace

std::filesystem::path file_named(const JsonNode& name, const std::filesystem::path& folder) {
  std::string text = name.string();
  std::ranges::replace(text, '\\', '/');  // As scenes written on Windows have it.
  return folder / path_from_text(text);
}

SamplerOptions sampler_from_json(const JsonNode& node) {
  node.allow_keys({"magFilter", "minFilter", "mipmapFilter", "addressModeU", "addressModeV", "addressModeW",
                   "lodMinClamp", "lodMaxClamp", "maxAnisotropy"});
  // WebGPU's defaults, as the keys are WebGPU's.
  SamplerOptions sampler{Filter::nearest, Filter::nearest, Filter::nearest};
  const std::vector<std::string> filters{"nearest", "linear"};
  const std::vector<std::string> modes{"clamp-to-edge", "repeat", "mirror-repeat"};
  node.read_choice("magFilter", sampler.mag_filter, filters);
  node.read_choice("minFilter", sampler.min_filter, filters);
  node.read_choice("mipmapFilter", *sampler.mipmap_filter, filters);
  node.read_choice("addressModeU", sampler.address_u, modes);
  node.read_choice("addressModeV", sampler.address_v, modes);
  node.read_choice("addressModeW", sampler.address_w, modes);
  if (const auto level = node.find("lodMinClamp")) sampler.min_level = static_cast<float>(level->number());
  if (const auto level = node.find("lodMaxClamp")) sampler.max_level = static_cast<float>(level->number());
  if (const auto anisotropy = node.find("maxAnisotropy")) sampler.max_anisotropy = anisotropy->uint32();
  return sampler;
}

SceneTexture texture_from_json(const JsonNode& node, TextureDimension dimension, const std::filesystem::path& folder,
                               std::vector<std::filesystem::path>& files) {
  if (node.is_object()) node.allow_keys({"image", "srgb", "mips", "sampler"});
  const JsonNode names = node.is_object() ? node.at("image") : node;
  SceneTexture texture{{.dimension = dimension, .layers = 0}};
  for (std::size_t i = 0; i < (names.is_array() ? names.size() : 1); ++i) {
    const JsonNode name = names.is_array() ? names[i] : names;
    add_layer(texture, name, files.emplace_back(file_named(name, folder)));
  }
  if (!node.is_object()) return texture;
  if (const auto srgb = node.find("srgb"); srgb && srgb->boolean())
    texture.options.format = TextureFormat::rgba8unorm_srgb;
  if (const auto mips = node.find("mips"); mips && mips->boolean()) texture.options.mip_levels = all_levels;
  if (const auto sampler = node.find("sampler")) texture.sampler = sampler_from_json(*sampler);
  return texture;
}

}  // namespace tenon::cli
