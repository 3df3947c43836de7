#pragma once

#include "trace/tracer.h"

namespace lambent {

/// An emitting triangle or quad.
struct Emitter {
  std::array<Vec3, 4> corners;
  int count = 3;
  Index polygon = 0;
  Vec3 normal{0};
  float area = 0;
  float first_share = 1;  // Of the area, in the triangle of the first three corners.
  bool is_parallelogram = false;
  bool is_uniform = true;  // No texture changes its radiance or cuts holes in it.
  Box box;

  std::span<const Vec3> outline() const { return {corners.data(), std::size_t(count)}; }

  /// Uniform by area.
  Vec3 point_at(Vec2 u) const {
    if (is_parallelogram) return corners[0] + u.x * (corners[1] - corners[0]) + u.y * (corners[3] - corners[0]);
    const int k = u.x < first_share ? 1 : 2;
    const float across = k == 1 ? u.x / first_share : (u.x - first_share) / (1 - first_share);
    return mix(corners[0], mix(corners[k], corners[k + 1], across), std::sqrt(u.y));
  }

  /// A point whose direction from `origin` is uniform over the emitter, and the solid angle that it fills.
  std::pair<Vec3, float> point_by_solid_angle(Vec3 origin, Vec2 u) const;
};

/// A convex part of a polygon.
Emitter make_emitter(const Scene& scene, Index polygon, const std::array<Vec3, 4>& corners, int count);

/// The emitting parts of the tracer's surface. A polygon that nothing covers is taken whole, however it was cut.
std::vector<Emitter> find_emitters(const Tracer& tracer);

}  // namespace lambent
