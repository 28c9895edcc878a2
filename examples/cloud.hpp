#pragma once

#include <glm/gtc/matrix_transform.hpp>

#include "support.hpp"

/// The shader's block has three padding members and 208 bytes. This has no padding at all.
struct SceneData {
  glm::mat4 worldViewProjection{1};
  glm::mat4 world = glm::scale(glm::translate(glm::mat4{1}, {0, 0.1, 0}), {1.6, 1.6, 1});
  glm::vec3 cameraPosition{0.2, 0.3, 4};
  float uTime = 1.7F;
  glm::vec3 uBoxMin{-1.4, -0.7, -1.1};
  float uCloudDensity = 7;
  glm::vec3 uBoxMax{1.4, 0.9, 1.1};
  glm::vec3 uSunDirection{0.48, 0.8, 0.36};
  glm::vec3 uCloudColor{1, 0.95, 0.88};
};
TENON_FIELDS(SceneData, worldViewProjection, world, cameraPosition, uTime, uBoxMin, uCloudDensity, uBoxMax,
             uSunDirection, uCloudColor);
static_assert(tenon::size_of<tenon::std140, SceneData> == 208);

/// One triangle that covers the screen.
inline constexpr std::array<tenon::vec2f, 3> screen_corners{{{-1, -1}, {3, -1}, {-1, 3}}};
