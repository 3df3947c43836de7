#pragma once

#include "mesh/mesh.h"
#include "mesh/viewing.h"
#include "scene/scene.h"

namespace lambent {

/// The scene's polygons, cut only where others touch them, with coincident faces settled.
Mesh settled_mesh(const Scene& scene, const Viewing& viewing);

/// The same for a viewer who can go anywhere.
Mesh settled_mesh(const Scene& scene);

}  // namespace lambent
