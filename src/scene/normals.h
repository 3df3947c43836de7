#pragma once

#include "scene/scene.h"

namespace lambent {

/// Gives a normal to each corner whose normal is zero: the mean, weighted by corner angle, of the faces around its
/// vertex that it reaches over edges flatter than the crease angle. `crease_cosines` has one entry for each polygon,
/// 1 for a polygon that is to join no other.
void add_crease_normals(Scene& scene, std::span<const float> crease_cosines);

/// Turns corner normals to the front side, snaps those that barely differ to the face's, and sets `Polygon::smooth`.
void settle_normals(Scene& scene);

}  // namespace lambent
