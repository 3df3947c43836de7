#include "measure/kriging.h"

#include <gtest/gtest.h>

#include "core/sampling.h"

namespace lambent {
namespace {

constexpr double noise = 0.003;

/// The root mean squares of the errors at the centre and of those that were stated, for waves of this many radians
/// across the disc's radius.
std::pair<double, double> errors_for(double frequency) {
  constexpr int trials = 200;
  Random random(5);
  double found = 0, stated = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const double phase = 2 * pi * random.next();
    const auto field = [&](glm::dvec2 p) { return 0.2 * p.y + 0.02 * std::sin(frequency * p.x + phase); };
    std::array<Observation, kriged_observations> around;
    const std::uint64_t shift = random.bits();
    for (Index k = 0; k < around.size(); ++k) {
      const glm::dvec2 place = square_to_disc(even_point(k, shift));
      around[k] = {place, field(place) + noise * std::sqrt(6.) * (random.next() - random.next()), noise * noise};
    }
    const Observation centre = krige(around, 0.5);
    found += std::pow(centre.value - field({0, 0}), 2) / trials;
    stated += centre.variance / trials;
  }
  return {std::sqrt(found), std::sqrt(stated)};
}

TEST(Kriging, ASmoothFieldIsKnownBetterThanAnyObservation) {
  const auto [found, stated] = errors_for(1);
  EXPECT_LT(stated, 0.7 * noise);
  EXPECT_LT(found, 1.1 * stated);
}

TEST(Kriging, RipplesWidenTheStatedError) {
  for (const double frequency : {4, 7}) {
    const auto [found, stated] = errors_for(frequency);
    EXPECT_GT(stated, noise);
    EXPECT_LT(found, 1.2 * stated);
  }
}

}  // namespace
}  // namespace lambent
