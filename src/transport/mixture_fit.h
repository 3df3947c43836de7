#pragma once

#include "transport/guide.h"

namespace lambent {

/// Empties a mixture that does little for one place's samples and, if `fit`, fits it to them. Returns the second moment
/// of their light as they were drawn, and as the new mixture would draw them.
std::pair<double, double> improve_mixture(Mixture& mixture, std::span<const GuideSample> samples, bool fit,
                                          std::uint64_t seed);

}  // namespace lambent
