#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <tenon/base/math_types.hpp>

namespace tenon {

template <glm::length_t Size, class T, glm::qualifier Q>
struct MathTraits<glm::vec<Size, T, Q>> : VectorShape<T, Size> {};

template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
struct MathTraits<glm::mat<Columns, Rows, T, Q>> : MatrixShape<T, Columns, Rows> {};

/// A quaternion is a vector of x, y, z and w. Where glm is set to store w first, it is no shader type.
template <class T, glm::qualifier Q>
  requires(offsetof(glm::quat, x) == 0)
struct MathTraits<glm::qua<T, Q>> : VectorShape<T, 4> {};

}  // namespace tenon
