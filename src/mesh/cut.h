#pragma once

#include "mesh/contacts.h"
#include "mesh/mesh.h"
#include "mesh/polygon_edges.h"
#include "mesh/viewing.h"

namespace lambent {

/// Cuts elements wherever another surface touches or crosses them, so that none straddles a wall, and settles which
/// of two coincident faces is the surface. It makes no more cuts once the mesh has `most` elements, and none in
/// polygons that are not `wanted`.
void cut_at_contacts(Mesh& mesh, const Scene& scene, const PolygonEdges& edges, const Viewing& viewing,
                     std::size_t most, const PolygonFilter& wanted = {});

}  // namespace lambent
