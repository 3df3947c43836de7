#include "refine/initial_mesh.h"

#include "mesh/cut.h"
#include "mesh/patches.h"
#include "scene/surface.h"

namespace lambent {

Mesh initial_mesh(const Scene& scene, const PolygonEdges& edges, const Viewing& viewing, const SolveSettings& settings,
                  Start start, Budget& budget, SolveStats& stats) {
  budget.report("meshing", 0.02);
  Mesh mesh = start == Start::polygons
                  ? make_polygon_mesh(scene, edges)
                  : make_patches(scene, edges, viewing, settings.mesh_factor, budget.most_elements());
  stats.polygons = scene.polygons.size();
  stats.patches = mesh.elements.size();
  // Cuts are what keep light from leaking, so even a budget that is too small for them allows some.
  const std::size_t most = start == Start::polygons ? 0 : std::max(budget.most_elements(), 2 * stats.patches + 10000);
  cut_at_contacts(mesh, scene, edges, viewing, most);
  std::vector<bool> covered(scene.polygons.size());
  for (const Element& element : mesh.elements)
    if (element.covered) covered[element.polygons[front]] = true;
  stats.covered_polygons = std::count(covered.begin(), covered.end(), true);
  return mesh;
}

}  // namespace lambent
