#pragma once

#include "scene/shape.h"

namespace lambent {

struct MountainSettings {
  int levels = 6;
  double roughness = 0.25;  // A step's spread, in proportion to the edge that it splits.
  std::uint64_t seed = 1;
};

/// Four triangles about a summit, on a square of side 2 in the plane y = 0, with no floor.
Shape make_pyramid();

/// Splits each triangle of the base into four, `levels` times, and displaces each midpoint by a Brownian step
/// (Fournier, Fussell and Carpenter, 1982). Closed stays closed, and an open border stays at its height.
Shape make_mountain(const Shape& base, const MountainSettings& settings);

}  // namespace lambent
