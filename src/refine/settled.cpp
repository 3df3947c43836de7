#include "refine/settled.h"

#include "mesh/cut.h"
#include "mesh/patches.h"
#include "mesh/triangulate.h"
#include "refine/budget.h"
#include "refine/survey.h"

namespace lambent {

Mesh settled_mesh(const Scene& scene, const Viewing& viewing, const PolygonFilter& wanted) {
  const PolygonEdges edges(scene);
  Mesh mesh = make_polygon_mesh(scene, edges);
  const SolveSettings defaults;
  cut_at_contacts(mesh, scene, edges, viewing, Budget(defaults).most_elements(), wanted);
  return mesh;
}

Mesh settled_mesh(const Scene& scene) { return settled_mesh(scene, survey_scene(scene, Coverage::anywhere).viewing); }

}  // namespace lambent
