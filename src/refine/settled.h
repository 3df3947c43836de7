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

/// The same surface as a lit mesh's, in about as few triangles as the scene has. An empty mesh stands for any.
Surface bare_surface(const Scene& scene, const Viewing& viewing, const LitMesh& lit);

}  // namespace lambent
