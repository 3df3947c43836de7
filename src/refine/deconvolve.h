#pragma once

#include <span>

namespace lambent {

struct Estimate {
  double value = 0;
  double margin = 0;  // One standard error.
};

/// The mean magnitude of quantities that were each measured with Gaussian noise of a known size. It fits their
/// distribution as a mixture of centred normals by expectation maximisation, and takes its margin from resampling.
Estimate mean_magnitude(std::span<const Estimate> measurements);

}  // namespace lambent
