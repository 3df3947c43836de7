#include "scene/shapes.h"

#include "measures.h"
#include "scene/framing.h"
#include "scene/mountain.h"

namespace lambent {
namespace {

TEST(Shapes, SphereIsClosedAndRound) {
  const Scene scene = build_scene(draft_of(make_sphere(2, 96, 48), rotation({10, 20, 30})));
  EXPECT_EQ(open_edges(scene), 0);
  EXPECT_EQ(scene.polygons.size(), 96 * 48);
  EXPECT_NEAR(volume_of(scene), 4 * pi * 8 / 3, 0.1);
  EXPECT_THAT(scene.notes, testing::IsEmpty());
}

TEST(Shapes, LatheOfFourSegmentsIsAPrismWithAPyramidOnTop) {
  const std::vector<Vec2d> profile{{0, 0}, {1, 0}, {1, 2}, {0, 5}};
  const Scene scene = build_scene(draft_of(make_lathe(profile, 4, 0)));
  EXPECT_EQ(open_edges(scene), 0);
  EXPECT_NEAR(volume_of(scene), 2 * 2 + 2 * 3 / 3.0, 1e-5);
}

TEST(Shapes, HeightfieldRunsAlongXThenZAndFacesUp) {
  const Scene scene = build_scene(draft_of(make_heightfield(std::vector<double>{0, 1, 2, 0, 1, 2}, 3, {2, 5})));
  EXPECT_NEAR(area_of(scene), 10 * std::sqrt(2), 1e-5);
  for (const Polygon& polygon : scene.polygons) EXPECT_TRUE(near(polygon.normal, normalize(Vec3d(-1, 1, 0))));
}

TEST(Mountain, ClosedBaseStaysClosedAtAnyRoughness) {
  Shape base{{{0, 0, 0}, {0, 0, 2}, {2, 0, 0}, {0.6, 1, 0.6}}};
  base.corner_positions = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
  base.end_triangles();
  for (const double roughness : {0.0, 0.25, 3.0}) {
    Draft draft = draft_of(make_mountain(base, {.levels = 5, .roughness = roughness}));
    draft.instances[0].keep_triangles = true;
    const Scene scene = build_scene(draft);
    EXPECT_EQ(scene.polygons.size(), 4096);
    EXPECT_EQ(scene.positions.size(), 4096 / 2 + 2);
    EXPECT_EQ(open_edges(scene), 0);
  }
}

TEST(Mountain, SeedDecidesItAndMoreLevelsOnlyAddDetail) {
  const auto positions = [](int levels, std::uint64_t seed) {
    return make_mountain(make_pyramid(), {.levels = levels, .seed = seed}).positions;
  };
  const auto coarse = positions(3, 1);
  EXPECT_TRUE(std::equal(coarse.begin(), coarse.end(), positions(4, 1).begin()));
  for (int axis = 0; axis < 3; ++axis) EXPECT_NE(coarse.back()[axis], positions(3, 2).back()[axis]);
}

TEST(Mountain, OpenBorderStaysOnTheGround) {
  const Shape shape = make_mountain(make_pyramid(), {.levels = 4});
  EXPECT_EQ(std::ranges::count(shape.positions, 0.0, [](Vec3d position) { return position.y; }), 4 * 16);
}

TEST(Framing, ShowsEveryVertexAndFillsThePicture) {
  for (const int width : {300, 1600}) {
    Scene scene = build_scene(draft_of(make_box({5, 0, -2}, {9, 1, 7})));
    scene.width = width;
    const Projection view(framing_camera(scene), scene.width, scene.height);
    float widest = 0;
    for (const Vec3 position : scene.positions) {
      const Vec3 offset = position - view.position;
      const Vec2 share = abs(Vec2(dot(offset, view.right), dot(offset, view.down))) /
                         (0.5F * view.size * view.pixel_angle * dot(offset, view.forward));
      widest = std::max({widest, share.x, share.y});
    }
    EXPECT_NEAR(widest, 0.9, 0.05);
  }
}

}  // namespace
}  // namespace lambent
