#include "support.hpp"

#include <iostream>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace example {

std::filesystem::path file(const std::filesystem::path& name) { return EXAMPLES_FOLDER / name; }

void save_png(const tenon::Image& image, const std::string& name) {
  if (stbi_write_png(name.c_str(), static_cast<int>(image.width), static_cast<int>(image.height), 4,
                     image.pixels.data(), 0) == 0) {
    throw std::runtime_error("cannot write " + name);
  }
  std::cout << "drew " << name << '\n';
}

}  // namespace example
