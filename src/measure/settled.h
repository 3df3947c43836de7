#pragma once

#include "mesh/mesh.h"
#include "scene/scene.h"

namespace lambent {

/// The scene's polygons, cut only where others touch them, with coincident faces settled.
Mesh settled_mesh(const Scene& scene);

}  // namespace lambent
