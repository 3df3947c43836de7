#include "trace/tracer.h"

#include <gtest/gtest.h>

#include "core/sampling.h"

namespace lambent {
namespace {

/// A crumpled sheet whose triangles start at any corner. Some are missing, and some are wound the other way.
Surface crumpled_sheet(Random& random) {
  constexpr Index side = 12;
  Surface surface;
  for (Index k = 0; k < side * side; ++k) surface.positions.emplace_back(k % side, random.next(), k / side);
  for (Index k = 0; k < side * (side - 1); ++k) {
    if (k % side == side - 1) continue;
    for (std::array<Index, 3> vertices : {std::array{k, k + side, k + 1}, {k + 1, k + side, k + side + 1}}) {
      std::rotate(vertices.begin(), vertices.begin() + std::ptrdiff_t(random.bits() % 3), vertices.end());
      if (random.next() < 0.1F) std::ranges::reverse(vertices);
      if (random.next() < 0.9F) surface.triangles.push_back({vertices, {0, 0}});
    }
  }
  return surface;
}

TEST(Tracer, AHitNamesTheTriangleSideAndPlaceThatTheRayMet) {
  Random random(1);
  const Scene scene;
  const Surface surface = crumpled_sheet(random);
  const Tracer tracer(scene, surface, BuildEffort::thorough);
  std::vector<Ray> rays(4000);
  for (Ray& ray : rays)
    ray = {Vec3(5.5F, 0.5F, 5.5F) + 3.F * square_to_sphere(random.next2()), square_to_sphere(random.next2())};
  std::vector<Hit> hits(rays.size());
  tracer.intersect(rays, hits, Coherence::scattered);
  int met = 0;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    const Hit& hit = hits[k];
    ASSERT_EQ(tracer.intersect(rays[k]).triangle, hit.triangle) << k;
    if (!hit) continue;
    ++met;
    const auto [a, b, c] = surface.corners(hit.triangle);
    ASSERT_LT(distance(tracer.position_of(hit), rays[k].at(hit.distance)), 1e-3) << k;
    ASSERT_GT(std::min({hit.u, hit.v, 1 - hit.u - hit.v}), -1e-5) << k;
    ASSERT_EQ(hit.side, dot(cross(b - a, c - a), rays[k].direction) < 0 ? front : back) << k;
  }
  EXPECT_GT(met, 1000);
}

}  // namespace
}  // namespace lambent
