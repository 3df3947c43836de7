#pragma once

#include <array>

#include "core/vec.h"

namespace lambent {

/// The corners of a convex triangle or quad.
struct Outline {
  std::array<Vec3, 4> corners;
  int count = 0;

  Vec3 edge(int k) const { return corners[k + 1 == count ? 0 : k + 1] - corners[k]; }
  Vec3 centre() const {
    return (corners[0] + corners[1] + corners[2] + (count == 4 ? corners[3] : Vec3(0))) / float(count);
  }
  float area() const { return 0.5F * length(cross(corners[2] - corners[0], corners[count - 1] - corners[1])); }
  Box box() const {
    Box result;
    for (int k = 0; k < count; ++k) result.add(corners[k]);
    return result;
  }
  float diameter() const {
    float longest =
        count == 4 ? std::max(length_squared(corners[2] - corners[0]), length_squared(corners[3] - corners[1])) : 0;
    for (int k = 0; k < count; ++k) longest = std::max(longest, length_squared(edge(k)));
    return std::sqrt(longest);
  }

  /// The distance from the nearest edge's line: negative outside.
  float depth_of(Vec3 point, Vec3 normal) const {
    float depth = infinity;
    for (int k = 0; k < count; ++k)
      depth = std::min(depth, dot(cross(edge(k), point - corners[k]), normal) / length(edge(k)));
    return depth;
  }

  /// Gouraud shading of values at the corners, over the triangle of the fan that holds the point.
  Rgb interpolate(const std::array<Rgb, 4>& values, Vec3 point, Vec3 normal) const {
    const auto turn = [&](int from, int to) { return dot(cross(corners[from] - point, corners[to] - point), normal); };
    const int k = count == 4 && turn(0, 2) > 0 ? 2 : 1;
    const Vec3 weights = max(Vec3(turn(k, k + 1), turn(k + 1, 0), turn(0, k)), 0.F);
    if (!(sum(weights) > 0)) return values[k];
    return (weights.x * values[0] + weights.y * values[k] + weights.z * values[k + 1]) / sum(weights);
  }
};

}  // namespace lambent
