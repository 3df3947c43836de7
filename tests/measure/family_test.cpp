#include "measure/family.h"

#include <gtest/gtest.h>

#include "core/sampling.h"

namespace lambent {
namespace {

/// With a mean of 0 and this standard deviation.
double noise(double deviation, Random& random) { return deviation * std::sqrt(6.) * (random.next() - random.next()); }

TEST(Family, ErrorsAreAsLargeAsItsVariancesSay) {
  Random random(1);
  std::vector<double> truths;
  std::vector<Moments> strata(600);
  for (std::size_t k = 0; k < strata.size(); ++k) {
    truths.push_back(0.01 + noise(0.02, random));
    for (std::size_t sample = 0; sample < 1 + k % 30; ++sample) strata[k].add(truths[k] + noise(0.06, random));
  }
  const Family family(strata);
  EXPECT_NEAR(family.mean, 0.01, 3 * std::sqrt(family.variance));
  EXPECT_NEAR(std::sqrt(family.spread), 0.02, 0.003);
  double squares = 0, stated = 0, unshared = 0;
  for (std::size_t k = 0; k < strata.size(); ++k) {
    const Belief belief = family.belief(strata[k]);
    squares += std::pow(belief.mean - truths[k], 2);
    unshared += std::pow(strata[k].mean() - truths[k], 2);
    stated += belief.variance;
  }
  EXPECT_NEAR(std::sqrt(squares / stated), 1, 0.15);
  EXPECT_LT(squares, 0.6 * unshared);
}

TEST(Family, OneOddStratumKeepsItsErrorAndLeavesTheRestAlone) {
  Random random(2);
  std::vector<Moments> strata(200);
  for (std::size_t k = 0; k < strata.size(); ++k)
    for (int sample = 0; sample < 20; ++sample) strata[k].add((k == 7 ? 2 : 0.01) + noise(0.03, random));
  const Family family(strata);
  EXPECT_NEAR(family.belief({}).mean, 0.01, 0.002);
  EXPECT_LT(std::sqrt(family.belief({}).variance), 0.005);
  EXPECT_NEAR(family.belief(strata[7]).mean, 2, 0.02);
}

TEST(Family, AWildSampleCountsTowardItsMeanButIsNotBelieved) {
  std::vector<Moments> strata(1000);
  for (std::size_t k = 0; k < strata.size(); ++k) strata[k].add(k % 100 == 0 ? 1 : 0);
  const Family family(strata);
  EXPECT_NEAR(family.mean, 0.01, 1e-9);
  const Belief wild = family.belief(strata[0]);
  EXPECT_LT(wild.mean - 0.01, 2 * std::sqrt(wild.variance));
}

}  // namespace
}  // namespace lambent
