#include "refine/error_estimate.h"

#include <gtest/gtest.h>

#include "core/sampling.h"

namespace lambent {
namespace {

const double mean_of_half_normal = std::sqrt(2 / pi);

double normal(Random& random) {
  const Vec2 u = random.next2();
  return std::sqrt(-2 * std::log(1 - u.x)) * std::cos(2 * pi * u.y);
}

/// Points whose mesh is off by about `mesh`, and whose cells by `bias` give or take `spread`, under paths of this
/// noise.
std::vector<Comparison> points_with(double mesh, double bias, double spread, double noise) {
  Random random(4);
  std::vector<Comparison> points(1000);
  for (Comparison& point : points) {
    point.mesh_error = {mesh * normal(random), 1e-4};
    point.cell_error = {bias + std::hypot(spread, noise) * normal(random), noise};
  }
  return points;
}

TEST(Deconvolve, TakesKnownNoiseOutOfAMeanMagnitude) {
  Random random(3);
  std::vector<Measurement> measurements(2000);
  for (Measurement& measurement : measurements) {
    const double truth = 0.02 * normal(random);
    measurement = {truth + 0.02 * normal(random), 0.02};
  }
  EXPECT_NEAR(mean_magnitude(measurements).value, 0.02 * mean_of_half_normal, 0.002);
}

TEST(ErrorEstimate, TellsAnErrorFarBelowThePathsNoise) {
  const double truth = std::hypot(0.004, 0.002) * mean_of_half_normal;
  EXPECT_NEAR(estimate_error(points_with(0.004, 0, 0.002, 0.05)).value, truth, 0.25 * truth);
}

TEST(ErrorEstimate, ThePathsFindWhatIsWrongWithTheCells) {
  EXPECT_NEAR(estimate_error(points_with(0.004, 0.03, 0, 0.05)).value, 0.03, 0.004);
  EXPECT_NEAR(estimate_error(points_with(0.004, -0.5, 0, 0.05)).value, 0.5, 0.02);
  EXPECT_NEAR(estimate_error(points_with(0.004, 0, 0.05, 0.03)).value, 0.05 * mean_of_half_normal, 0.008);
}

TEST(ErrorEstimate, ALeakAtAFewPointsCountsInFull) {
  std::vector<Comparison> points = points_with(0.004, 0, 0.002, 0.02);
  const double without = estimate_error(points).value;
  for (Comparison& point : std::span(points).first(20)) point.cell_error.value += 0.6;
  EXPECT_NEAR(estimate_error(points).value - without, 0.02 * 0.6, 0.001);
}

TEST(ErrorEstimate, RareBrightPathsAreNotTakenForError) {
  // A tenth of the light comes by a path that one point in five happens to find.
  std::vector<Comparison> points = points_with(0.01, 0, 0.005, 0.02);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const double found = k % 5 == 0 ? 0.5 : 0;
    points[k].cell_error = {points[k].cell_error.value + 0.1 - found, std::hypot(0.02, found)};
  }
  const double truth = std::hypot(0.01, 0.005) * mean_of_half_normal;
  EXPECT_NEAR(estimate_error(points).value, truth, 0.35 * truth);
}

}  // namespace
}  // namespace lambent
