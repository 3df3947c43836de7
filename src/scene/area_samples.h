#pragma once

#include "scene/scene.h"

namespace lambent {

/// Points that are spread evenly over some polygons, so that each stands for the same area.
struct AreaSamples {
  struct Point {
    Index polygon;
    Vec3 position;
  };

  AreaSamples(const Scene& scene, std::span<const Index> polygons, Index count);

  /// Of `value_at(scene, polygon, position)`.
  template <class ValueAt>
  Rgb mean_of(const Scene& scene, const ValueAt& value_at) const {
    Vec3d total(0);
    for (const auto& [polygon, position] : points) total += value_at(scene, polygon, position);
    return total / double(std::max<std::size_t>(points.size(), 1));
  }

  double area = 0;
  std::vector<Point> points;  // None if there are no polygons.
};

double polygon_area(const Scene& scene, Index polygon);

}  // namespace lambent
