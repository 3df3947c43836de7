#pragma once

#include "light/radiosity.h"

namespace lambent {

/// One row of form factors from a point, applied to the cells' light and the sky.
struct Gathered {
  Rgb irradiance{0};
  glm::mat3 turning{0};  // Times a small change in the normal, the change in irradiance.
  float curvature = 0;   // A bound on the second derivative along the surface, summed over R, G and B.
  float clearance = infinity;  // To the nearest surface that a ray met.
};

/// Traces `side` by `side` stratified rays, where `side` is a multiple of 4. No surface counts as nearer than `nearest`.
Gathered gather(const Radiosity& radiosity, const Receiver& receiver, int side, float nearest, std::uint64_t seed);

}  // namespace lambent
