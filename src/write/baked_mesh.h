#pragma once

#include "write/presentation.h"
#include "write/sided_mesh.h"

namespace lambent {

/// A part's faces, ordered for the vertex cache, and its vertices in their order of first use.
struct BakedPart : MeshPart {
  std::vector<Vec3> positions;
  std::vector<Shading> shadings;
  std::vector<Index> indices;
};

/// The solution, simplified and ready to draw. No part is empty.
std::vector<BakedPart> bake(const Solution& solution, const Presentation& presentation);

}  // namespace lambent
