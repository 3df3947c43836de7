#include "scene/area_samples.h"

#include "core/sampling.h"

namespace lambent {
namespace {

/// Calls `visit(a, ab, ac, area)` for each triangle of the polygon's fan.
template <class Visit>
void for_each_triangle(const Scene& scene, Index polygon, const Visit& visit) {
  const auto vertices = scene.vertices_of(scene.polygons[polygon]);
  const Vec3 apex = scene.positions[vertices[0]];
  for (std::size_t k = 2; k < vertices.size(); ++k) {
    const Vec3 first = scene.positions[vertices[k - 1]] - apex, second = scene.positions[vertices[k]] - apex;
    visit(apex, first, second, 0.5 * length(cross(Vec3d(first), Vec3d(second))));
  }
}

}  // namespace

double polygon_area(const Scene& scene, Index polygon) {
  double total = 0;
  for_each_triangle(scene, polygon, [&](Vec3, Vec3, Vec3, double area) { total += area; });
  return total;
}

AreaSamples::AreaSamples(const Scene& scene, std::span<const Index> polygons, Index count) {
  for (const Index polygon : polygons) area += polygon_area(scene, polygon);
  double passed = 0;
  for (const Index polygon : polygons) {
    for_each_triangle(scene, polygon, [&](Vec3 apex, Vec3 first, Vec3 second, double part) {
      passed += part;
      while ((double(points.size()) + 0.5) * area < passed * count) {
        Vec2 u = even_point(points.size() + 1, 0);
        if (u.x + u.y > 1) u = 1.F - u;
        points.push_back({polygon, apex + u.x * first + u.y * second});
      }
    });
  }
}

}  // namespace lambent
