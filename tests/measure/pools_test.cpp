#include "measure/pools.h"

#include <gtest/gtest.h>

#include "core/sampling.h"

namespace lambent {
namespace {

TEST(Pools, OneOddPlaceKeepsItsErrorAndLeavesTheRestAlone) {
  constexpr Index count = 4000, first_odd = 3800;
  Random random(2);
  std::vector<WalkSite> sites;
  for (Index k = 0; k < count; ++k)
    sites.push_back({k, 0, 0, k < first_odd ? 0.01F + 0.1F * (random.next() - 0.5F) : 4 * random.next()});
  const Pools pools(sites, Variation::smooth);
  const Correction usual = pools.mean_over(std::array<std::uint64_t, 2>{100, 2000});
  EXPECT_NEAR(usual.illuminance, 0.01, 0.002);
  EXPECT_LT(std::sqrt(usual.variance), 0.002);
  EXPECT_NEAR(pools.mean_over(std::array<std::uint64_t, 3>{3850, 3900, 3950}).illuminance, 2, 0.4);
  std::array<Moments, 2> own;
  for (Index k = 0; k < 20; ++k) own[0].add(sites[k].error), own[1].add(sites[first_odd + k].error);
  EXPECT_FALSE(pools.is_unlike(own[0]));
  EXPECT_TRUE(pools.is_unlike(own[1]));
}

}  // namespace
}  // namespace lambent
