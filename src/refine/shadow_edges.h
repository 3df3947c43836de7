#pragma once

#include "refine/vertex_light.h"

namespace lambent {

/// Where the edge of a hard shadow crosses an edge of the mesh, adds a vertex just on either side of it. Closing those
/// T-vertices then joins them up along the shadow, which comes out straight on a mesh much coarser than a pixel.
void pin_shadow_edges(Mesh& mesh, const Problem& problem, const Importance& importance, const VertexLight& light,
                      const LightField& field);

}  // namespace lambent
