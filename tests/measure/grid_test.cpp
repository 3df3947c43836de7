#include "measure/grid.h"

#include "measure/scenes.h"
#include "write/tables.h"

namespace lambent {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

/// 100 cd in the middle of a room of 4 by 4 by 4 m, and a grid.
std::string lamp_and_grid(std::string_view object, double height, double spacing) {
  return fmt::format(R"(, "lights": [{{"type": "point", "position": [2, 2, 2], "intensity": 100}}],
                        "grids": [{{"object": "{}", "height": {}, "spacing": {}}}])",
                     object, height, spacing);
}

WorkPlane measured(const std::string& objects, const std::string& more) {
  return measure_grids(*scene_of(objects, more), {})[0];
}

TEST(Grid, LeavesOutAndCountsPointsInASolidOrAClosedCupboard) {
  const std::string solid = block({0.1, 0, 0.1}, {1.5, 1.9, 1.5});
  // The cupboard is a top and four panels, whose fronts look in on it.
  std::string objects = room({4, 4, 4}) + solid + block({2.6, 1.3, 2.6}, {3.4, 1.32, 3.4});
  for (const double at : {2.6, 3.38})
    objects += block({at, 0, 2.6}, {at + 0.02, 1.3, 3.4}) + block({2.6, 0, at}, {3.4, 1.3, at + 0.02});
  for (const double height : {0., 1.}) {
    const WorkPlane plane = measured(objects, lamp_and_grid("floor", height, 2));
    EXPECT_THAT(plane.cells, testing::ElementsAre(no_index, 0, 1, no_index));
    const double drop = 2 - height;
    for (const Reading& reading : plane.readings)
      EXPECT_NEAR(reading.illuminance, 100 * drop / std::pow(2 + drop * drop, 1.5), 0.02);
    EXPECT_THAT(grid_summary_csv({&plane, 1}),
                testing::AllOf(HasSubstr("uniformity,buried\n"), EndsWith(",1.0000,2\n")));
  }
}

TEST(Grid, KeepsPointsInAShadowOrAnUnlitRoom) {
  const std::string table = block({0.5, 0.7, 0.5}, {1.7, 0.75, 1.7});
  const std::string partition = plate({2.5, 0, 0}, {2.5, 4, 4}, 1);
  const WorkPlane plane = measured(room({4, 4, 4}) + table + partition, lamp_and_grid("floor", 0.5, 2));
  EXPECT_EQ(plane.readings.size(), 4);
  EXPECT_EQ(plane.buried, 0);
}

TEST(Grid, HangsUnderACeiling) {
  const std::string slab =
      R"({"type": "box", "name": "slab", "material": "black", "min": [0, 3.5, 0], "max": [4, 4.2, 4]},)";
  EXPECT_NEAR(measured(room({4, 4, 4}), lamp_and_grid("ceiling", 0, 4)).readings.at(0).illuminance, 25, 0.1);
  EXPECT_NEAR(measured(room({4, 4, 4}), lamp_and_grid("ceiling", 1, 4)).readings.at(0).illuminance, 100, 0.4);
  EXPECT_NEAR(measured(room({4, 4, 4}) + slab, lamp_and_grid("slab", 0.5, 4)).readings.at(0).illuminance, 100, 0.4);
}

TEST(Grid, LiesOnAFloorOrATableThatLooksDown) {
  const std::string box =
      R"({"type": "box", "name": "room", "material": "black", "min": [0, 0, 0], "max": [4, 4, 4]},)";
  EXPECT_NEAR(measured(box, lamp_and_grid("room", 1, 4)).readings.at(0).illuminance, 100, 0.4);
  EXPECT_TRUE(measured(box, lamp_and_grid("room", 1, 4)).is_moved);
  const std::string table = plate({1, 1, 1}, {3, 1, 3}, -1);
  EXPECT_NEAR(measured(box + table, lamp_and_grid("plate", 0, 2)).readings.at(0).illuminance, 100, 0.4);
}

}  // namespace
}  // namespace lambent
