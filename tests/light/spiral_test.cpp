#include "light/spiral.h"

#include <gtest/gtest.h>

#include "core/sampling.h"

namespace lambent {
namespace {

TEST(Spiral, MeasuresAPartOfTheDiscWithoutBiasAndBetterThanAJitteredGrid) {
  constexpr int side = 16, trials = 2000;
  constexpr float radius = 0.4F, share = 1.F / (side * side);
  const auto covered = [](Vec2 point) { return distance(point, Vec2(0.3F, 0.2F)) < radius ? share : 0; };
  const std::span<const Spoke> spokes = spiral(side * side);
  ASSERT_EQ(spokes.size(), side * side);
  double bias = 0, spiral_squares = 0, grid_squares = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Random random(trial);
    const Frame frame = Frame({0, 0, 1}).turned(2 * pi * random.next());
    const float shift = random.next();
    Vec2 errors(-square(radius));
    for (int k = 0; k < side * side; ++k) {
      errors.x += covered(frame.along(std::sqrt((spokes[k].rank + shift) * share) * spokes[k].heading));
      errors.y += covered(square_to_disc((Vec2(k % side, k / side) + random.next2()) / float(side)));
    }
    bias += errors.x / trials;
    spiral_squares += square(errors.x);
    grid_squares += square(errors.y);
  }
  EXPECT_NEAR(bias, 0, 5e-4);
  EXPECT_LT(spiral_squares, 0.7 * grid_squares);
}

}  // namespace
}  // namespace lambent
