#include "mesh/patches.h"
#include "refine/budget.h"
#include "refine/solve.h"
#include "refine/survey.h"

namespace lambent {

PatchOutlines outline_patches(const Scene& scene, const SolveSettings& settings) {
  const bool all_given = settings.mesh_factor || std::ranges::all_of(scene.objects, [](const Object& object) {
                           return object.mesh_factor > 0;
                         });
  const Viewing viewing =
      all_given || scene.polygons.empty() ? Viewing() : survey_scene(scene, settings.coverage).viewing;
  Mesh mesh = make_patches(scene, PolygonEdges(scene), viewing, settings.mesh_factor, Budget(settings).most_elements());
  PatchOutlines outlines;
  for (const Element& element : mesh.elements) {
    for (int k = 0; k < element.count; ++k) outlines.corners.push_back(element.edges[k].vertex);
    outlines.ends.push_back(Index(outlines.corners.size()));
    outlines.polygons.push_back(element.polygons[0]);
  }
  outlines.positions = std::move(mesh.positions);
  return outlines;
}

}  // namespace lambent
