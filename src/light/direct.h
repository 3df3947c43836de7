#pragma once

#include "light/sources.h"

namespace lambent {

struct DirectAccuracy {
  float tolerance;   // The noise to reach, as a share of all the light on the receiver.
  float background;  // The rest of that light: irradiance, summed over R, G and B.
  /// Rays that stop once they agree leave a bias of up to half the tolerance. This takes them all again, without it.
  bool is_unbiased = false;
};

/// Irradiance straight from emitters, point lights and suns: each one's closed form times its sampled visibility,
/// with more rays only for a source that is partly hidden.
Rgb direct_irradiance(const Sources& sources, const Receiver& receiver, const DirectAccuracy& accuracy,
                      std::uint64_t seed);

}  // namespace lambent
