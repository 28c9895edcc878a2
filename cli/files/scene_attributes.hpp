#pragma once

#include <tenon/fit/vertex_input.hpp>
#include <tenon/pack/vertices.hpp>

#include "files/json.hpp"

namespace tenon::cli {

/// The numbers for one vertex buffer. It can be moved but not copied, as its views point into it.
struct SceneAttributes {
  explicit SceneAttributes(JsonNode node) : source(std::move(node)) {}
  SceneAttributes(SceneAttributes&&) noexcept = default;
  SceneAttributes& operator=(SceneAttributes&&) noexcept = default;

  JsonNode source;
  RecordLayout layout;  ///< The attributes that have data.
  std::vector<std::vector<double>> numbers;
  std::vector<NamedVertices> views;
  Diagnostics warnings;
};

/// A scene's `attributes`: lists by attribute name, or by buffer name as records without padding.
[[nodiscard]] std::vector<SceneAttributes> attributes_from_json(const JsonNode& object, const VertexInput& input);

}  // namespace tenon::cli
