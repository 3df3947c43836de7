#pragma once

#include <span>

#include "core/vec.h"

namespace lambent {

/// The exact form factor from a point with a unit normal to an unobstructed convex polygon, by Lambert's formula.
/// The part below the point's horizon is left out. Either side of the polygon counts.
double form_factor(Vec3d point, Vec3d normal, std::span<const Vec3> polygon);

}  // namespace lambent
