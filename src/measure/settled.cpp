#include "measure/settled.h"

#include "mesh/cut.h"
#include "mesh/patches.h"
#include "refine/budget.h"
#include "refine/survey.h"

namespace lambent {

Mesh settled_mesh(const Scene& scene) {
  const PolygonEdges edges(scene);
  Mesh mesh = make_polygon_mesh(scene, edges);
  const SolveSettings defaults;
  cut_at_contacts(mesh, scene, edges, survey_scene(scene, Coverage::anywhere).viewing,
                  Budget(defaults).most_elements());
  return mesh;
}

}  // namespace lambent
