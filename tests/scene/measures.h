#pragma once

#include <gmock/gmock.h>

#include <map>

#include "scene/draft.h"
#include "scene/surface.h"

namespace lambent {

inline Draft draft_of(Shape shape, const Transform& transform = Transform(1)) {
  Draft draft{.finishes = {{}}, .instances = {{std::make_shared<Shape>(std::move(shape)), {{0, 0}}, transform}}};
  draft.scene.objects.push_back({"shape"});
  return draft;
}

inline double area_of(const Scene& scene) {
  const Surface surface = triangulate(scene);
  double area = 0;
  for (Index t = 0; t < surface.triangles.size(); ++t) area += surface.area(t);
  return area;
}

/// Positive if the fronts face outward.
inline double volume_of(const Scene& scene) {
  const Surface surface = triangulate(scene);
  double volume = 0;
  for (Index t = 0; t < surface.triangles.size(); ++t) {
    const auto [a, b, c] = surface.corners(t);
    volume += dot(Vec3d(a), cross(Vec3d(b), Vec3d(c))) / 6;
  }
  return volume;
}

/// Edges with no twin that runs the other way.
inline int open_edges(const Scene& scene) {
  std::map<std::pair<Index, Index>, int> balance;
  for (const Polygon& polygon : scene.polygons) {
    const auto vertices = scene.vertices_of(polygon);
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      const Index next = vertices[(k + 1) % vertices.size()];
      balance[std::minmax(vertices[k], next)] += vertices[k] < next ? 1 : -1;
    }
  }
  int open = 0;
  for (const auto& entry : balance) open += std::abs(entry.second);
  return open;
}

inline Box bounds_of(const Scene& scene) {
  Box box;
  for (const Vec3 position : scene.positions) box.add(Vec3d(position) + scene.origin);
  return box;
}

inline testing::AssertionResult near(Vec3d seen, Vec3d expected, double tolerance = 1e-5) {
  if (distance(seen, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is (" << seen.x << ", " << seen.y << ", " << seen.z << ")";
}

/// The integral of a function of direction over the sphere, by the midpoint rule.
template <class Function>
double over_sphere(const Function& function, int rows = 360) {
  const double step = std::numbers::pi / rows;
  double total = 0;
  for (int row = 0; row < rows; ++row) {
    const double down = (row + 0.5) * step;
    for (int column = 0; column < 2 * rows; ++column) {
      const double around = (column + 0.5) * step;
      total += function(Vec3(std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around))) *
               std::sin(down);
    }
  }
  return total * step * step;
}

}  // namespace lambent
