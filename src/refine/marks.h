#pragma once

#include "mesh/split.h"
#include "refine/face.h"

namespace lambent {

/// A point that stays with whichever element holds it.
struct Mark {
  Vec3 position;
  Face face;
};

/// One pass's splits.
struct Splits {
  std::vector<Children> families;
  std::vector<Index> family_of;  // For each element that there was before; `no_index` if it was not split.
};

/// Moves each mark on a split element to the child that holds it.
void follow_splits(std::span<Mark> marks, const Splits& splits, const Mesh& mesh, const Scene& scene);

}  // namespace lambent
