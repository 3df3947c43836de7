#include "scene/surface.h"

namespace lambent {

Surface triangulate(const Scene& scene) {
  Surface surface{scene.positions, {}};
  surface.triangles.reserve(scene.corner_positions.size() - 2 * scene.polygons.size());
  for (Index p = 0; p < scene.polygons.size(); ++p) {
    const auto v = scene.vertices_of(scene.polygons[p]);
    for (std::size_t k = 2; k < v.size(); ++k) surface.triangles.push_back({{v[0], v[k - 1], v[k]}, {p, p}});
  }
  return surface;
}

}  // namespace lambent
