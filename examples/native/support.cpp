#include "../support.hpp"

#include <cstdlib>
#include <iostream>

#include <tenon/gles.hpp>
#include <tenon/webgpu.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace example {

void save_png(const tenon::Image& image, const std::string& name) {
  if (stbi_write_png(name.c_str(), static_cast<int>(image.width), static_cast<int>(image.height), 4,
                     image.pixels.data(), 0) == 0) {
    throw std::runtime_error("cannot write " + name);
  }
  std::cout << "drew " << name << '\n';
}

void run(const std::string& name, const tenon::SurfaceOptions& options, const Start& start) {
  const char* const api = std::getenv("EXAMPLE_API");  // NOLINT(concurrency-mt-unsafe): there is one thread.
  const tenon::Device device =
      api != nullptr && api == std::string_view{"gles"} ? tenon::gles::open() : tenon::webgpu::open();
  const tenon::RenderTarget target{device, {.depth = options.depth, .samples = options.samples}};
  start(device)(target, 0);
  save_png(target.read_pixels(), name + ".png");
}

}  // namespace example
