#pragma once

#include "measure/view_factors.h"
#include "mesh/mesh.h"
#include "scene/layers.h"

namespace lambent {

// Each fills in the factors of a result whose areas and accuracy are set.

/// Returns false, having changed nothing, if the method is `automatic` and rays would be quicker.
bool integrate_view_factors(const Scene& scene, const Mesh& mesh, const ViewFactorSettings& settings,
                            ViewFactors& result);

void sample_view_factors(const Scene& scene, const Mesh& mesh, const ViewFactorSettings& settings, ViewFactors& result);

/// Makes sampled factors reciprocal, and their rows sum to 1. Each object sent rays at this density, or none.
void balance_view_factors(const std::vector<double>& densities, ViewFactors& result);

/// Calls `visit(element, side, object)` for each side of the mesh that is the front of a polygon.
template <class Visit>
void for_each_front(const Scene& scene, const Mesh& mesh, const Visit& visit) {
  for (const Element& element : mesh.elements) {
    for (int side = 0; side < (element.polygons[0] == element.polygons[1] ? 1 : 2) && !element.covered; ++side)
      if (!is_added_back(scene, element.polygons[side]))
        visit(element, side, scene.polygons[element.polygons[side]].object);
  }
}

}  // namespace lambent
