#include <array>
#include <bit>
#include <iostream>

#include <tenon/tenon.hpp>

#include "pack_shaders.hpp"

struct Paint {
  float opacity;
  tenon::vec3f color;
};
TENON_FIELDS(Paint, opacity, color);

int main() {
  std::array<std::byte, tenon::size_of<tenon::std140, Paint>> packed{};
  tenon::write<tenon::std140>(packed, Paint{1, {2, 3, 4}});
  for (const float word : std::bit_cast<std::array<float, 8>>(packed)) std::cout << word << ' ';
  const shaders::Paint generated{.opacity = 1, .color = {2, 3, 4}};
  return packed == std::bit_cast<decltype(packed)>(generated) ? 0 : 1;
}
