#include <fmt/core.h>
#include <gtest/gtest.h>

#include "read/read.h"
#include "support/lit.h"
#include "transport/direct.h"
#include "transport/form_factor.h"
#include "transport/path_tracer.h"
#include "transport/shooting.h"

namespace lambent {
namespace {

using Quad = std::array<Vec3, 4>;

/// The point form factor integrated over a rectangle by the midpoint rule.
double plate_factor(const Quad& from, const Quad& to) {
  constexpr int steps = 200;
  const Vec3d u = from[1] - from[0];
  const Vec3d v = from[3] - from[0];
  double total = 0;
  for (int i = 0; i < steps; ++i)
    for (int j = 0; j < steps; ++j)
      total += form_factor(Vec3d(from[0]) + (i + 0.5) / steps * u + (j + 0.5) / steps * v, normalize(cross(u, v)), to);
  return total / (steps * steps);
}

const Quad unit_floor{{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}};

TEST(FormFactor, ParallelPlates) {
  EXPECT_NEAR(plate_factor(unit_floor, {{{0, 1, 0}, {1, 1, 0}, {1, 1, 1}, {0, 1, 1}}}), 0.199824896, 1e-5);
}

TEST(FormFactor, PerpendicularPlates) {
  EXPECT_NEAR(plate_factor(unit_floor, {{{0, 0, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}}}), 0.200043776, 1e-5);
}

TEST(FormFactor, WhatIsBelowTheHorizonDoesNotCount) {
  EXPECT_NEAR(plate_factor(unit_floor, {{{0, -3, 0}, {0, 1, 0}, {0, 1, 1}, {0, -3, 1}}}), 0.200043776, 1e-5);
}

TEST(FormFactor, ObeysReciprocity) {
  for (Index seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const Frame frame(normalize(Vec3(random.next() - 0.5F, -random.next(), random.next() - 0.5F)));
    const Vec2 size = 0.3F + random.next2();
    const Vec3 corner(random.next(), 2, random.next());
    const Quad other{corner, corner + frame.along({size.x, 0}), corner + frame.along(size),
                     corner + frame.along({0, size.y})};
    const double one_way = size.x * size.y * plate_factor(other, unit_floor);
    const bool sees_all =
        std::ranges::all_of(unit_floor, [&](Vec3 point) { return dot(point - corner, frame.normal) > 0; });
    if (sees_all) {
      EXPECT_NEAR(plate_factor(unit_floor, other), one_way, 1e-5) << seed;
    } else {
      EXPECT_GT(plate_factor(unit_floor, other), one_way) << seed;  // Part of the floor sees the other's back.
    }
  }
}

std::string with_lamp(const std::string& objects, const std::string& rest = "") {
  return R"({"materials": {"lamp": {"reflectance": [0,0,0], "emission": [1,1,1]}, "black": {"reflectance": [0,0,0]}}, "objects": [)" +
         objects + "]" + rest + "}";
}

std::string ceiling_tile(float x0, float x1, float z0, float z1, float y, const char* material) {
  return fmt::format(
      R"({{"type": "polygons", "vertices": [[{0},{4},{2}],[{1},{4},{2}],[{1},{4},{3}],[{0},{4},{3}]], "faces": [[0,1,2,3]], "material": "{5}"}})",
      x0, x1, z0, z1, y, material);
}

// The form factor from a point to a unit square, one unit above it, with one corner overhead.
constexpr float corner_factor = 0.1385316F;

TEST(DirectLight, AHalfHiddenPanelGivesHalfItsLight) {
  const Lit lit(with_lamp(ceiling_tile(-1, 1, -1, 1, 1, "lamp") + "," + ceiling_tile(0, 2, -2, 2, 0.5F, "black")));
  EXPECT_NEAR(lit.direct(Vec3(0)), 2 * pi * corner_factor, 0.004);
  EXPECT_NEAR(lit.traced(Vec3(0)), 2 * pi * corner_factor, 0.004);
}

TEST(DirectLight, APanelInManyPartsGivesTheLightOfTheWhole) {
  std::string tiles;
  for (int i = 0; i < 20; ++i)
    for (int j = 0; j < 20; ++j)
      tiles += ceiling_tile(float(i) / 20, float(i + 1) / 20, float(j) / 20, float(j + 1) / 20, 1, "lamp") + ",";
  tiles.pop_back();
  const Lit lit(with_lamp(tiles));
  EXPECT_NEAR(lit.direct(Vec3(0)), pi * corner_factor, 0.002);
  EXPECT_NEAR(lit.traced(Vec3(0)), pi * corner_factor, 0.004);
}

TEST(DirectLight, APanelEmitsOnlyFromItsFront) {
  const Lit lit(with_lamp(ceiling_tile(-1, 1, -1, 1, 1, "lamp")));
  EXPECT_EQ(lit.direct({{0, 2, 0}, {0, -1, 0}}, 0.01F), Rgb(0));
}

TEST(DirectLight, PointAndSunFollowTheCosineLaw) {
  const Lit lit(with_lamp(ceiling_tile(-1, 1, -1, 1, -1, "black"), R"(, "lights": [
      {"type": "point", "position": [3, 4, 0], "intensity": [100, 100, 100]},
      {"type": "sun", "toward": [0, 3, 4], "irradiance": [10, 10, 10], "angle": 20}])"));
  EXPECT_NEAR(lit.direct(Vec3(0)), 100.0 / 25 * 0.8 + 10 * 0.6, 1e-3);
  EXPECT_NEAR(lit.traced(Vec3(0)), 100.0 / 25 * 0.8 + 10 * 0.6, 1e-2);
}

TEST(DirectLight, AShadowStaysOnAFlatFaceWhoseNormalsLeanAtItsEdges) {
  const Lit lit(R"({"objects": [{"type": "polygons", "crease_angle": 40, "faces": [[0,1,3,2], [2,3,5,4], [4,5,7,6]],
      "vertices": [[-2,-0.5,-1], [-2,-0.5,1], [-1,0,-1], [-1,0,1], [1,0,-1], [1,0,1], [2,-0.5,-1], [2,-0.5,1]]},
      {"type": "box", "min": [-1, 0.01, 0.5], "max": [1, 0.2, 0.6]}],
      "lights": [{"type": "sun", "toward": [0, 1, 4], "irradiance": 1}]})");
  const auto at = [&](float z) {
    const Vec3 above = Vec3d(0, 1, z) - lit.scene.origin;
    return lit.direct(receiver_at(lit.tracer, lit.tracer.intersect({above, {0, -1, 0}})), 0.01F).x;
  };
  EXPECT_EQ(at(0), 0);
  EXPECT_NEAR(at(-0.6F), 1 / std::sqrt(17.), 1e-3);
}

TEST(PathTracer, FindsTheLightOfALampCloseToACeiling) {
  // Half of the lamp's 4 pi lumens land within centimetres of it, and leave again like a small cosine source.
  Lit lit(R"({"objects": [{"type": "rectangle", "size": 4, "center": [0, 2, 0], "material": {"reflectance": 0.5}}],
              "lights": [{"type": "point", "position": [0, 1.998, 0], "intensity": 1}]})");
  const std::array observers{lit.facing_up(Vec3(0))};
  std::vector<GuideSample> hidden = find_hidden_light(lit.transport, observers, 20000);
  lit.transport.guide.learn(hidden, true);
  EXPECT_NEAR(lit.traced(Vec3(0)), (1 + 0.5 * 2) / 4, 0.02);
}

TEST(PathTracer, AFurnaceGivesItsClosedForm) {
  const Lit lit(
      R"({"materials": {"wall": {"reflectance": [0.8, 0.8, 0.8], "emission": [0.2, 0.2, 0.2]}}, "objects": [{"type": "polygons",
      "vertices": [[-1,-1,-1],[-1,-1,1],[-1,1,-1],[-1,1,1],[1,-1,-1],[1,-1,1],[1,1,-1],[1,1,1]],
      "faces": [[2,3,1,0],[5,7,6,4],[1,5,4,0],[6,7,3,2],[4,6,2,0],[3,7,5,1]], "material": "wall"}]})");
  Random random(1);
  const Estimate traced = trace_irradiance(lit.transport, {{0.9F, -0.5F, 0}, {0, 1, 0}}, 40000, {1, 0, 0}, random);
  EXPECT_LT(std::sqrt(traced.variance), 0.015);
  EXPECT_NEAR(traced.value, pi, 4 * std::sqrt(traced.variance));
}

}  // namespace
}  // namespace lambent
