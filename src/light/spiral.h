#pragma once

#include <span>

#include "core/vec.h"

namespace lambent {

/// A point of Vogel's spiral in the unit disc. Turned at random, the spiral is unbiased, and it measures the area
/// within an edge with about half the variance of a jittered grid.
struct Spoke {
  Vec2 heading;
  float rank;  // Add a number from 0 to 1 and divide by the count, and this is the radius squared.
};

constexpr int sectors_across = 4;

/// The spiral that is nearest to having `count` points, and at least 16. They come in 4 rows of 4 equal sectors.
std::span<const Spoke> spiral(float count);

}  // namespace lambent
