#include "measure/light_map.h"

#include "core/sampling.h"
#include "measure/scenes.h"
#include "refine/settled.h"
#include "refine/solve.h"
#include "refine/survey.h"
#include "trace/tracer.h"

namespace lambent {
namespace {

/// A sun's shadows on a floor that a block stands on, with its underside against the floor's top.
const Solution& sunlit_yard() {
  static const Solution solution =
      solve(scene_of(plate({-2, 0, -2}, {2, 0, 2}, 1, "grey") + block({-0.5, 0, -0.3}, {0.4, 0.7, 0.2}, "grey") +
                         plate({-1, 0, 0.5}, {1, 0, 1}, 1, "black"),
                     R"(,"lights": [{"type": "sun", "toward": [1, 1, 0.3], "irradiance": [9, 8, 7], "angle": 3},
                                    {"type": "sky", "radiance": [1, 1, 2]}])"),
            {.error = 0.05});
  return solution;
}

/// Calls `visit(place, stored)` for some places on each side of each triangle.
template <class Visit>
void for_each_place(const LitMesh& mesh, float distance, const Visit& visit) {
  const LightMap map(*sunlit_yard().scene, mesh);
  Random random(3);
  for (Index face = 0; face < 2 * mesh.visible_triangles; ++face) {
    const Triangle& triangle = mesh.surface.triangles[face / 2];
    const auto side = int(face % 2);
    const Vec2 at = 0.1F + 0.4F * random.next2();
    const auto [a, b, c] = mesh.surface.corners(face / 2);
    LightMap::Place place{2 * triangle.polygons[side] + (shows_front(triangle, side) ? front : back),
                          a + at.x * (b - a) + at.y * (c - a), distance};
    map.look_up({&place, 1});
    visit(place, mesh.light[face / 2].lit(side) ? mesh.irradiance_at(face / 2, side, at.x, at.y) : Rgb(-1));
  }
}

TEST(LightMap, GivesTheMeshsOwnLightFromCloseBy) {
  LitMesh mesh = sunlit_yard().mesh;
  ASSERT_GT(mesh.visible_triangles, 500);
  for (Index triangle = 0; triangle < mesh.visible_triangles; triangle += 97)
    mesh.light[triangle].corners[front].fill(no_index);
  for_each_place(mesh, 0, [](const LightMap::Place& place, Rgb stored) {
    EXPECT_LE(sum(abs(place.irradiance - stored)), 0.003F * sum(abs(stored)) + 1e-5F);
  });
}

TEST(LightMap, LetsNoLightUnderABlockFromAnyDistance) {
  int covered = 0;
  for_each_place(sunlit_yard().mesh, 1e6F, [&](const LightMap::Place& place, Rgb stored) {
    if (sum(stored) > 0) return;
    ++covered;
    EXPECT_LE(sum(place.irradiance), 0);
  });
  EXPECT_GT(covered, 0);
}

TEST(BareSurface, ShowsTheSameFacesWithFewerTriangles) {
  const auto& [scene, mesh, stats] = sunlit_yard();
  const Surface bare = bare_surface(*scene, survey_scene(*scene, Coverage::anywhere).viewing, mesh);
  EXPECT_LT(bare.triangles.size(), mesh.visible_triangles / 2);
  const Tracer few(*scene, bare, BuildEffort::quick);
  const Tracer many(*scene, mesh.surface, BuildEffort::quick, mesh.visible_triangles);
  Random random(4);
  for (int k = 0; k < 2000; ++k) {
    const Ray ray{square_to_sphere(random.next2()), square_to_sphere(random.next2())};
    const Hit first = few.intersect(ray), second = many.intersect(ray);
    ASSERT_EQ(bool(first), bool(second));
    if (!first) continue;
    EXPECT_EQ(bare.triangles[first.triangle].polygons[first.side],
              mesh.surface.triangles[second.triangle].polygons[second.side]);
  }
}

}  // namespace
}  // namespace lambent
