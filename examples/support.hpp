#pragma once

#include <filesystem>

#include <tenon/glm.hpp>
#include <tenon/tenon.hpp>

namespace example {

/// A file that comes with the examples.
inline std::filesystem::path file(const std::filesystem::path& name) { return EXAMPLES_FOLDER / name; }

/// Writes an rgba8unorm picture, and says so.
void save_png(const tenon::Image& image, const std::string& name);

/// Of one shader in two languages, the one that the device takes.
inline tenon::Shader shader_for(const tenon::Device& device, const tenon::Shader& wgsl, const tenon::Shader& vertex,
                                const tenon::Shader& fragment) {
  return device.info().language == tenon::Language::wgsl ? wgsl : tenon::link_shaders({vertex, fragment});
}

using DrawFrame = std::function<void(const tenon::RenderTarget& target, float seconds)>;
using Start = std::function<DrawFrame(const tenon::Device&)>;

/// Calls `start` with a device, and then what that gives for each frame. Natively there is one frame, which is saved as
/// NAME.png; `EXAMPLE_API=gles` draws it with OpenGL ES. In a browser it returns at once, the frames go to the page's
/// canvas, and a lost device is followed by a new start.
void run(const std::string& name, const tenon::SurfaceOptions& options, const Start& start);

/// The same for a class that is made from a device and the arguments, and has a `draw`.
template <class Scene>
void run(const std::string& name, const tenon::SurfaceOptions& options, const auto&... arguments) {
  run(name, options, [=](const tenon::Device& device) {
    return std::bind_front(&Scene::draw, std::make_shared<Scene>(device, arguments...));
  });
}

inline constexpr tenon::SurfaceOptions flat{.srgb = false};
inline constexpr tenon::SurfaceOptions solid{.depth = tenon::TextureFormat::depth24plus, .samples = 4, .srgb = false};

inline float aspect_of(const tenon::RenderTarget& target) {
  return static_cast<float>(target.width()) / static_cast<float>(target.height());
}

}  // namespace example
