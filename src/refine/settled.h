#pragma once

#include "mesh/contacts.h"
#include "mesh/mesh.h"
#include "mesh/viewing.h"
#include "refine/solution.h"

namespace lambent {

/// The scene's polygons, cut only where others touch them, with coincident faces settled. Those that are not `wanted`
/// stay whole.
Mesh settled_mesh(const Scene& scene, const Viewing& viewing, const PolygonFilter& wanted = {});

/// The same for a viewer who can go anywhere.
Mesh settled_mesh(const Scene& scene);

}  // namespace lambent
