#pragma once

#include <array>

#include "measure/grid.h"

namespace lambent {

/// Its ends' x and z.
using Segment = std::array<Vec2, 2>;

/// Rising round values strictly between the extremes: evenly spaced or, over a wide range, 1, 2, 5, 10 and so on.
std::vector<double> iso_levels(const Spread& spread);

/// Where the illuminance, interpolated between a plane's points, equals `level`.
std::vector<Segment> iso_line(const WorkPlane& plane, double level);

/// Where the scene's faces cross a height.
std::vector<Segment> section_of(const Scene& scene, float height);

}  // namespace lambent
