#pragma once

#include "transport/estimate.h"
#include "transport/transport.h"

namespace lambent {

/// An unbiased estimate of all irradiance from this many paths, weighted over R, G and B. It uses no solved light.
Estimate trace_irradiance(const Transport& transport, const Receiver& receiver, Index paths, Rgb weights,
                          Random& random);

/// The mean radiance that comes back along these rays of one pixel, from a path for each.
Rgb trace_radiance(const Transport& transport, std::span<const Ray> rays, Random& random);

}  // namespace lambent
