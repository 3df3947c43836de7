#pragma once

#include "scene/shape.h"

namespace lambent {

/// Fronts face outward.
Shape make_box(Vec3d low, Vec3d high);

/// In the plane y = 0, centred, facing +y. `size` is along x and z.
Shape make_rectangle(Vec2d size);

/// About the origin, with exact normals.
Shape make_sphere(double radius, int segments, int rings);

/// Turns a profile of (radius, height) about the y axis. The front is outside where the profile rises. Shading is
/// smooth around the axis, and along the profile where it bends by less than `crease_degrees`.
Shape make_lathe(std::span<const Vec2d> profile, int segments, double crease_degrees);

/// Rows of `columns` heights, running along x, from -z to +z, centred on the y axis.
Shape make_heightfield(std::span<const double> heights, Index columns, Vec2d size);

}  // namespace lambent
