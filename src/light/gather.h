#pragma once

#include "light/radiosity.h"

namespace lambent {

/// One row of form factors from a point, applied to the cells' light and the sky.
struct Gathered {
  float rays = 0;  // Not counting any that were aimed.
  Rgb irradiance{0};
  glm::mat3 turning{0};  // Times a small change in the normal, the change in irradiance.
  float curvature = 0;   // A bound on the second derivative along the surface, summed over R, G and B.
  float closeness = 0;   // The mean of one over the distance squared.
  /// The direction along which the surfaces nearby run, as in a corner or a moulding, and how many times more slowly
  /// their distances change that way than across it.
  Vec3 grain{0};
  float stretch = 1;
  float headroom = infinity;  // To the lowest surface that a steep ray met.
};

/// Traces about `ray_count` evenly spread rays, and at least 16. No surface counts as nearer than `nearest`.
Gathered gather(const Radiosity& radiosity, const Receiver& receiver, float ray_count, float nearest, Crevices crevices,
                std::uint64_t seed);

/// A rough `closeness` from one packet of rays that go no farther than `reach`.
float feel_closeness(const Tracer& tracer, const Receiver& receiver, float nearest, float reach, std::uint64_t seed);

}  // namespace lambent
