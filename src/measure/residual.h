#pragma once

#include "measure/meter.h"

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

/// A fresh gather of `side` by `side` packets, and of more that are aimed at any of these spots that it sees.
struct EvenGather {
  Rgb irradiance{0};  // From the sky and from reflection.
  Sights sights;

  EvenGather(const Meter& meter, const Receiver& receiver, int side, std::size_t places, Random& random,
             std::span<const HotSpot> spots = {});
};

/// One unbiased sample of a part of the stored light's error at a place, as reflected luminance.
struct Residual {
  float value = 0;
  float gathers = 0;  // What it cost.
};
constexpr int residual_side = 3;

/// The residual of the radiosity equation there. It is cheap, and changes from place to place.
Residual own_residual(const Meter& meter, const Sighting& place, Random& random);

/// The rest: the residuals of all that the place sees, and of all that those see. It is dear, but reflection has
/// smoothed it.
Residual reflected_residuals(const Meter& meter, const Sighting& place, Random& random);

}  // namespace lambent
