#pragma once

#include "measure/meter.h"
#include "measure/pools.h"

namespace lambent {

/// Some of the places that a point takes reflected light from, each standing for an equal share of it.
struct Sights {
  std::vector<Sighting> places;
  float padding = 0;  // Added to each place's reflected luminance when choosing, so that dark ones are chosen too.
  double weight = 0;  // The padded illuminance that they stand for.

  Sights() = default;
  /// Chooses `count` of what an even gather of `rays` saw.
  Sights(std::span<const Sighting> seen, std::size_t rays, std::size_t count, Random& random);

  float weight_of(const Sighting& place) const { return luminance(place.reflectance * place.irradiance) + padding; }
};

/// What each point's gather lacks because the stored light is not exact. That error is measured without bias at some
/// of the places, and shared with the places around them; a point has more of its own measured until its variance is
/// as low as asked, or it is clear that it would need more sites than that relative `error` allows.
std::vector<Correction> measure_corrections(const Meter& meter, std::span<const Sights> points,
                                            std::span<const double> variances, double error,
                                            const std::function<void()>& between_rounds);

}  // namespace lambent
