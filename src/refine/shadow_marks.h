#pragma once

#include "refine/marks.h"
#include "refine/stage.h"

namespace lambent {

/// Points just inside the edges of shadows, found by casting the occluders' silhouettes from the lights. Only faces
/// with a `density` above 0 are marked.
std::vector<Mark> mark_shadows(const Stage& stage, std::span<const float> density);

}  // namespace lambent
