#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "core/vec.h"
#include "scene/limits.h"

namespace lambent {

using Vec2d = glm::dvec2;
using Transform = glm::dmat4;

constexpr double degree = std::numbers::pi / 180;

inline Vec3d transform_point(const Transform& transform, Vec3d point) { return transform * glm::dvec4(point, 1); }
inline Vec3d transform_direction(const Transform& transform, Vec3d direction) {
  return normalize(glm::dmat3(transform) * direction);
}
inline bool is_finite(Vec3d v) { return std::isfinite(v.x + v.y + v.z); }
inline double largest_coordinate(Vec3d v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

/// False for NaN too.
inline bool in_bounds(Vec3d point) { return all(lessThanEqual(abs(point), Vec3d(limits::coordinate))); }

/// Cosine and sine, exact at multiples of 90 degrees, so that turned walls stay in their planes.
Vec2d turn_of(double degrees);

Transform translation(Vec3d offset);
Transform scaling(Vec3d factors);
/// About x, then y, then z.
Transform rotation(Vec3d degrees);
/// The shortest turn that takes +y to a unit axis.
Transform y_toward(Vec3d axis);

}  // namespace lambent
