#include "mesh/polygon_edges.h"

#include "scene/edges.h"

namespace lambent {

PolygonEdges::PolygonEdges(const Scene& scene)
    : polygon(scene.corner_positions.size()), twin(polygon.size()), leader(polygon.size()) {
  for (Index p = 0; p < scene.polygons.size(); ++p)
    std::fill_n(polygon.begin() + scene.polygons[p].first_corner, scene.polygons[p].corner_count, p);
  for_each_edge(
      scene.positions.size(), polygon.size(), [&](Index corner) { return ends(scene, corner); },
      [&](std::span<const Index> corners) {
        for (std::size_t k = 0; k < corners.size(); ++k) {
          leader[corners[k]] = corners[0];
          twin[corners[k]] = corners.size() == 2 ? corners[1 - k] : (corners.size() == 1 ? open : crowded);
        }
      });
}

Box box_of(const Scene& scene, const Polygon& polygon) {
  Box box;
  for (const Index vertex : scene.vertices_of(polygon)) box.add(scene.positions[vertex]);
  return box;
}

}  // namespace lambent
