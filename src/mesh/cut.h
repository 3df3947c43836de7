#pragma once

#include "mesh/allowance.h"
#include "mesh/contacts.h"
#include "mesh/mesh.h"
#include "mesh/polygon_edges.h"
#include "mesh/viewing.h"

namespace lambent {

/// Cuts elements wherever another surface touches or crosses them, so that none straddles a wall, and settles which
/// of two coincident faces is the surface. It makes no cuts in what is covered, in the parts of a tangle that do not
/// show, in polygons that are not `wanted`, or beyond the allowance.
void cut_at_contacts(Mesh& mesh, const Scene& scene, const PolygonEdges& edges, const Viewing& viewing,
                     Allowance allowance, const PolygonFilter& wanted = {});

}  // namespace lambent
