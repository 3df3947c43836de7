#pragma once

#include <array>
#include <vector>

#include "scene/scene.h"

namespace lambent {

constexpr int front = 0, back = 1;

struct Triangle {
  std::array<Index, 3> vertices;  // Counter-clockwise from the front.
  /// The polygon that gives each side its material. They differ where two faces lie back to back.
  std::array<Index, 2> polygons;
};

/// Triangles that lie in a scene's polygons.
struct Surface {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;

  std::array<Vec3, 3> corners(Index triangle) const {
    const auto& v = triangles[triangle].vertices;
    return {positions[v[0]], positions[v[1]], positions[v[2]]};
  }
  float area(Index triangle) const {
    const auto [a, b, c] = corners(triangle);
    return 0.5F * length(cross(b - a, c - a));
  }
  /// The weights of a triangle's vertices at a position in its plane. One is negative if that is outside it.
  Vec3 weights_at(Index triangle, Vec3 position) const {
    const auto [a, b, c] = corners(triangle);
    const Vec3 normal = cross(b - a, c - a);
    const Vec2 weights =
        Vec2(dot(cross(position - a, c - a), normal), dot(cross(b - a, position - a), normal)) / length_squared(normal);
    return {1 - weights.x - weights.y, weights};
  }
};

/// Each polygon as a fan, with nothing repaired.
Surface triangulate(const Scene& scene);

/// Whether this side of the triangle is the front of its polygon, and so may emit.
inline bool shows_front(const Triangle& triangle, int side) {
  return side == front || triangle.polygons[back] != triangle.polygons[front];
}

}  // namespace lambent
