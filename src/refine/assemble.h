#pragma once

#include "refine/solution.h"
#include "refine/vertex_light.h"

namespace lambent {

/// The mesh as lit triangles, and the counts in `stats`. Each edge takes in its T-vertices, which must be lit, unless
/// they are to be kept.
LitMesh assemble(const Mesh& mesh, const Importance& importance, const VertexLight& light, bool keep_t_vertices,
                 SolveStats& stats);

/// The irradiance that the lit mesh shows at a mark.
Rgb shown_irradiance(const LitMesh& lit, const Mark& mark);

}  // namespace lambent
