#pragma once

#include "core/settings.h"
#include "radiosity/irradiance_cache.h"
#include "refine/problem.h"

namespace lambent {

/// Every sample count and tolerance, from one number. At a fineness of 1, most scenes end a little under 2% error.
struct Effort {
  /// `share` is the fineness over the one that was expected to reach the error.
  Effort(float fineness, const SolveSettings& settings, float share);

  /// How many visits the walks need, for light that has this `Learned::variation`.
  std::size_t visits(const Problem& problem, float variation) const;

  /// The noise allowed in the direct light of a vertex whose elements fill this many pixels.
  float direct_noise(float pixels) const;

  /// Above 1, an element of this many pixels with this relative error is worth splitting.
  float urgency(float error, float pixels) const;

  float fineness;
  float cell_fineness;  // Noise that all pixels share does not depend on the picture, as the rest does.
  float unshot_tolerance;
  float cell_trust = 1;  // Scales the distance from which gathers trust a cell.
  CacheAccuracy cache;
  float split_tolerance;
};

/// The fineness that is likely to reach this error.
float first_fineness(const Problem& problem, double error);

}  // namespace lambent
