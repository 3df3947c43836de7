#pragma once

#include <span>

namespace lambent {

struct Estimate {
  double value = 0;
  double margin = 0;  // One standard error.
};

struct Measurement {
  double value = 0;
  double margin = 0;  // The standard deviation of its noise.
  double unseen = 0;  // That of a further part of the quantity, which the value leaves out.
};

/// The mean magnitude of quantities that were each measured with Gaussian noise of a known size. They are taken
/// to come from a heavy-tailed mixture of centred normals, and the result is averaged over the mixtures that fit.
Estimate mean_magnitude(std::span<const Measurement> measurements);

}  // namespace lambent
