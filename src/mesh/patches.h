#pragma once

#include <optional>

#include "mesh/allowance.h"
#include "mesh/mesh.h"
#include "mesh/polygon_edges.h"
#include "mesh/viewing.h"

namespace lambent {

/// The initial mesh, one element for each patch. An object with no mesh factor takes `default_factor`, or else has
/// its polygons divided by their distance from the viewer. Throws `Error` if the factors ask for too many elements.
Mesh make_patches(const Scene& scene, const PolygonEdges& edges, const Viewing& viewing,
                  std::optional<int> default_factor, Allowance allowance);

/// The scene's polygons as elements, undivided.
Mesh make_polygon_mesh(const Scene& scene, const PolygonEdges& edges);

}  // namespace lambent
