#pragma once

#include "refine/marks.h"
#include "refine/problem.h"

namespace lambent {

/// Points just inside the edges of shadows, found by casting the occluders' silhouettes from the lights. Only faces
/// with a `density` above 0 are marked.
std::vector<Mark> mark_shadows(const Problem& problem, const Table<Face, float>& density);

}  // namespace lambent
