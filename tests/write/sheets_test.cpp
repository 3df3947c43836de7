#include "write/sheets.h"

#include <gtest/gtest.h>

#include "support/hand_made.h"

namespace lambent {
namespace {

TEST(ThickenSheets, LiftsBacksExceptWhereTheyContinueIntoAFront) {
  HandMade made;
  made.add_rectangle({0, 0}, {1, 1}, 0, {});
  made.add({{1, 0, 0}, {1, 1, 0}, {2, 1, 0}, {2, 0, 0}}, {});  // Its neighbour, inside out.
  SidedMesh mesh = separate_sides(made.solution);
  thicken_sheets(mesh, {0, 0, 3});
  for (const Wedge& wedge : mesh.wedges) {
    const Vec3 position = mesh.positions[wedge.position];
    if (wedge.side == front || position.x == 1) {
      EXPECT_EQ(position.z, 0);
    } else {
      EXPECT_NEAR(position.z * (position.x < 1 ? -1.F : 1.F), 1.5e-5F, 1e-5F);
    }
  }
}

TEST(ThickenSheets, LeavesAOneSidedSurfaceWhereItIs) {
  HandMade made;
  made.add_rectangle({0, 0}, {1, 1}, 0, {});
  for (TriangleLight& light : made.solution.mesh.light) light.corners[front].fill(no_index);
  SidedMesh mesh = separate_sides(made.solution);
  thicken_sheets(mesh, {0, 0, 3});
  ASSERT_EQ(mesh.wedges.size(), 4U);
  for (const Wedge& wedge : mesh.wedges) EXPECT_EQ(mesh.positions[wedge.position].z, 0);
}

}  // namespace
}  // namespace lambent
