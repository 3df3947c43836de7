#include <numeric>

#include "core/parallel.h"
#include "core/sampling.h"
#include "measures.h"
#include "scene/mountain.h"
#include "scene/shapes.h"

namespace lambent {
namespace {

Shape outline(std::vector<Vec3d> points) {
  Shape shape{std::move(points)};
  shape.corner_positions.resize(shape.positions.size());
  std::iota(shape.corner_positions.begin(), shape.corner_positions.end(), 0);
  shape.end_face();
  return shape;
}

Shape two_triangles(Vec3d last) {
  Shape shape{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, last}};
  shape.add_face({1, 2, 0});
  shape.add_face({3, 0, 2});
  return shape;
}

void expect_exact_cover(const std::vector<Vec3d>& points, const Transform& transform) {
  double area = 0;
  for (std::size_t k = 0; k < points.size(); ++k) area += cross(points[k], points[(k + 1) % points.size()]).z / 2;
  const Scene scene = build_scene(draft_of(outline(points), transform));
  EXPECT_NEAR(area_of(scene), area, 1e-4 * area);
  EXPECT_TRUE(std::ranges::all_of(
      scene.polygons, [&](const Polygon& polygon) { return dot(polygon.normal, Vec3(transform[2])) > 0.99F; }));
}

TEST(Faces, RandomConcaveOutlinesAreCoveredOnceAndKeepTheirEdges) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int count = 4 + seed % 40;
    std::vector<Vec3d> points(count);
    for (int k = 0; k < count; ++k) points[k] = {turn_of(360.0 * k / count) * (0.2 + random.next()), 0};
    const Transform turn = rotation(360.F * Vec3{random.next(), random.next(), random.next()});
    expect_exact_cover(points, turn);
    EXPECT_EQ(open_edges(build_scene(draft_of(outline(points), turn))), count);
  }
}

TEST(Faces, CombWithCollinearCornersIsCovered) {
  std::vector<Vec3d> points{{0, -1, 0}, {4000, -1, 0}};
  for (int x = 4000; x > 0; x -= 2)
    points.insert(points.end(), {{x, 9, 0}, {x - 1, 9, 0}, {x - 1, 0, 0}, {x - 2, 0, 0}});
  expect_exact_cover(points, Transform(1));
  expect_exact_cover(points, rotation({0, 0, 30}));
}

TEST(Faces, BridgedHoleStaysOpen) {
  expect_exact_cover(
      {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}},
      rotation({10, 20, 30}));
}

TEST(Faces, FlatConvexPolygonStaysWholeWithItsCollinearCorner) {
  const Scene scene =
      build_scene(draft_of(outline({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}}), rotation({33, 44, 55})));
  ASSERT_EQ(scene.polygons.size(), 1);
  EXPECT_EQ(scene.polygons[0].corner_count, 5);
  EXPECT_THAT(scene.notes, testing::IsEmpty());
}

TEST(Faces, BentQuadSplitsAlongItsFirstDiagonalEvenWhenMirrored) {
  for (const double x : {1, -1}) {
    const Scene scene =
        build_scene(draft_of(outline({{0, 0, 0}, {1, 0, 0}, {1, 1, 0.1}, {0, 1, 0}}), scaling({x, 1, 1})));
    ASSERT_EQ(scene.polygons.size(), 2);
    for (const Polygon& polygon : scene.polygons) {
      EXPECT_THAT(scene.vertices_of(polygon), testing::IsSupersetOf({0, 2}));
      EXPECT_GT(polygon.normal.z, 0.9F);
    }
  }
}

TEST(Faces, RepairsAreSummedUpInOneLine) {
  Shape shape{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {9, 9, 9}}};
  shape.add_face({0, 1, 2});
  shape.add_face({0, 0, 3});
  shape.add_face({0, 1, 1, 3});
  const Scene scene = build_scene(draft_of(shape));
  EXPECT_EQ(scene.polygons.size(), 1);
  EXPECT_EQ(scene.positions.size(), 3);
  EXPECT_THAT(scene.notes, testing::ElementsAre("Repaired: dropped 2 zero-area faces, dropped 1 repeated corner."));
}

TEST(Faces, CoplanarTrianglesBecomeAQuadAboutTheirSharedEdge) {
  const Scene scene = build_scene(draft_of(two_triangles({0, 1, 0})));
  EXPECT_THAT(scene.corner_positions, testing::ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(scene.polygons.size(), 1);
}

TEST(Faces, TrianglesStayApartIfBentOrConcaveOrSeamedOrKept) {
  Shape seamed = two_triangles({0, 1, 0});
  seamed.uvs = {{0, 0}, {1, 1}};
  seamed.corner_uvs = {0, 0, 0, 1, 1, 1};
  Draft kept = draft_of(two_triangles({0, 1, 0}));
  kept.instances[0].keep_triangles = true;
  for (const Draft& draft :
       {draft_of(two_triangles({0, 1, 0.001})), draft_of(two_triangles({2, 3, 0})), draft_of(seamed), kept})
    EXPECT_EQ(build_scene(draft).polygons.size(), 2);
}

TEST(Build, WeldsAcrossInstancesDespiteRounding) {
  Draft draft = draft_of(make_box({0, 0, 0}, {1, 1, 1}));
  draft.instances.push_back(draft.instances[0]);
  draft.instances[1].transform = translation({1e-12, 0, -1e-12}) * scaling({-1, 1, 1});
  const Scene scene = build_scene(draft);
  EXPECT_EQ(scene.positions.size(), 12);
  EXPECT_NEAR(volume_of(scene), 2, 1e-6);
  EXPECT_EQ(scene.origin, Vec3d(0));
}

TEST(Build, KeepsMillimetresAtSurveyCoordinates) {
  const Vec3d far(512345.678, 120, -4123456.789);
  const Scene scene = build_scene(draft_of(make_box(far, far + Vec3d(4, 0.001, 3))));
  EXPECT_TRUE(near(scene.origin + Vec3d(scene.positions[0]), far, 1e-6));
  EXPECT_NEAR(volume_of(scene), 0.012, 1e-5);
}

TEST(Build, RecentresOnTheRoomNotOnTheGround) {
  const Vec3d room(900, 0, -800);
  Draft draft = draft_of(make_rectangle({2000, 2000}));
  draft.instances.push_back(draft_of(make_box(room, room + 4.0)).instances[0]);
  EXPECT_TRUE(near(build_scene(draft).origin, room, 10));
  draft.cameras.push_back({room + 1.5});
  const Scene scene = build_scene(draft);
  EXPECT_TRUE(near(scene.origin, room, 10));
  EXPECT_TRUE(near(scene.origin + Vec3d(scene.cameras[0].position), room + 1.5));
}

TEST(Build, IsTheSameOnAnyThreadCount) {
  std::array<Scene, 2> scenes;
  for (const int k : {0, 1})
    with_threads(k + 1, [&] { scenes[k] = build_scene(draft_of(make_mountain(make_pyramid(), {}))); });
  EXPECT_TRUE(scenes[0].positions == scenes[1].positions);
  EXPECT_TRUE(scenes[0].corner_positions == scenes[1].corner_positions);
  EXPECT_TRUE(scenes[0].corner_normals == scenes[1].corner_normals);
}

}  // namespace
}  // namespace lambent
