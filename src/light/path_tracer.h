#pragma once

#include "light/sources.h"

namespace lambent {

/// An unbiased estimate of all irradiance, from one path. `u` places its first shadow ray and its first bounce.
Rgb trace_irradiance(const Sources& sources, const Receiver& receiver, Vec2 u, Random& random);

/// The same for the radiance that comes back along a camera's ray.
Rgb trace_radiance(const Sources& sources, const Ray& ray, Vec2 u, Random& random);

struct SampledIrradiance {
  Rgb mean{0};
  float variance = 0;  // Of the mean, after weighting its channels and summing them.
};

/// The mean of two paths in each of `side` by `side` strata.
SampledIrradiance trace_irradiance(const Sources& sources, const Receiver& receiver, int side, Rgb weights,
                                   std::uint64_t seed);

}  // namespace lambent
