#include "refine/settled.h"

#include "mesh/cut.h"
#include "mesh/patches.h"
#include "mesh/triangulate.h"
#include "refine/budget.h"
#include "refine/survey.h"

namespace lambent {
namespace {

// Rays start less precisely from a larger face, so one of this many typical distances is cut where things touch it.
constexpr float vast_polygon = 16;

}  // namespace

Mesh settled_mesh(const Scene& scene, const Viewing& viewing, const PolygonFilter& wanted) {
  const PolygonEdges edges(scene);
  Mesh mesh = make_polygon_mesh(scene, edges);
  const SolveSettings defaults;
  cut_at_contacts(mesh, scene, edges, viewing, Budget(defaults).most_elements(), wanted);
  return mesh;
}

Mesh settled_mesh(const Scene& scene) { return settled_mesh(scene, survey_scene(scene, Coverage::anywhere).viewing); }

Surface bare_surface(const Scene& scene, const Viewing& viewing, const LitMesh& lit) {
  std::vector<bool> is_overlapped(scene.polygons.size(), lit.surface.triangles.empty());
  for (Index k = 0; k < lit.surface.triangles.size(); ++k) {
    const auto [own, behind] = lit.surface.triangles[k].polygons;
    if (k >= lit.visible_triangles || own != behind) is_overlapped[own] = is_overlapped[behind] = true;
  }
  const auto needs_cuts = [&](Index polygon) {
    return is_overlapped[polygon] ||
           length(box_of(scene, scene.polygons[polygon]).size()) > vast_polygon * viewing.typical_distance;
  };
  return triangulate(settled_mesh(scene, viewing, needs_cuts)).surface;
}

}  // namespace lambent
