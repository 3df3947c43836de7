#include <numeric>
#include <random>

#include "measures.h"
#include "scene/mountain.h"
#include "scene/shapes.h"

namespace lambent {
namespace {

TEST(Normals, CubeStaysSharp) {
  const Scene scene = build_scene(draft_of(make_box({0, 0, 0}, {1, 2, 3})));
  EXPECT_TRUE(std::ranges::none_of(scene.polygons, &Polygon::smooth));
}

TEST(Normals, AreWeightedByCornerAngle) {
  // However a cube's faces are cut up, each has a right angle at each vertex.
  Draft draft = draft_of(make_mountain(make_box(Vec3d(-1), Vec3d(1)), {.levels = 0}));
  draft.instances[0].crease_degrees = 91;
  draft.instances[0].keep_triangles = true;
  const Scene scene = build_scene(draft);
  ASSERT_EQ(scene.polygons.size(), 12);
  for (std::size_t corner = 0; corner < scene.corner_normals.size(); ++corner)
    EXPECT_TRUE(near(scene.corner_normals[corner], normalize(scene.positions[scene.corner_positions[corner]]), 2e-4));
}

TEST(Normals, FileNormalsFollowAScaleAndTurnToTheFront) {
  Shape shape = make_sphere(1, 16, 8);
  for (Vec3& normal : shape.normals) normal = -normal;
  const Vec3 scale(-2, 1, 0.5);
  const Scene scene = build_scene(draft_of(shape, scaling(scale)));
  for (std::size_t corner = 0; corner < scene.corner_normals.size(); ++corner)
    EXPECT_TRUE(near(scene.corner_normals[corner],
                     normalize(scene.positions[scene.corner_positions[corner]] / (scale * scale)), 0.01));
}

TEST(Normals, NearlyFlatFileNormalsAreSnapped) {
  Shape shape = make_rectangle({1, 1});
  shape.normals.assign(4, {0.005, 1, 0});
  const Scene scene = build_scene(draft_of(shape));
  EXPECT_FALSE(scene.polygons[0].smooth);
  EXPECT_EQ(scene.corner_normals[0], Vec3(0, 1, 0));
}

/// Each corner's normal, on the side of the face that was first the front, by face and vertex.
std::map<std::pair<Index, Index>, Vec3> normals_after_shuffling(const Shape& source, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Index> order(source.face_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  Shape shape{source.positions};
  std::vector<bool> flipped;
  for (const Index face : order) {
    const auto vertices = source.face(face);
    const auto first = random() % 3;
    flipped.push_back(seed > 0 && random() % 3 == 0);
    const int step = flipped.back() ? 2 : 1;
    shape.add_face({vertices[first], vertices[(first + step) % 3], vertices[(first + 2 * step) % 3]});
  }
  Draft draft = draft_of(shape);
  draft.instances[0].keep_triangles = true;
  const Scene scene = build_scene(draft);
  std::map<std::pair<Index, Index>, Vec3> normals;
  for (Index corner = 0; corner < scene.corner_normals.size(); ++corner)
    normals[{order[corner / 3], scene.corner_positions[corner]}] =
        scene.corner_normals[corner] * (flipped[corner / 3] ? -1.F : 1.F);
  return normals;
}

TEST(Normals, DoNotDependOnFaceOrderOrWinding) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    const Shape rough = make_mountain(make_pyramid(), {.levels = 3, .roughness = 0.15, .seed = seed});
    const Scene scene = build_scene(draft_of(rough));
    ASSERT_GT(std::ranges::count_if(scene.polygons, &Polygon::smooth), 50);
    const auto expected = normals_after_shuffling(rough, 0);
    for (const auto& [corner, normal] : normals_after_shuffling(rough, seed))
      ASSERT_TRUE(near(normal, expected.at(corner)));
  }
}

}  // namespace
}  // namespace lambent
