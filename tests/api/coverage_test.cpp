#include <gmock/gmock.h>
#include <lambent/lambent.h>

#include "support/two_rooms.h"

namespace lambent::api {
namespace {

using testing::Each;
using testing::FloatNear;

const SolveSettings rough{.error = 0.1};
const Camera in_second_room{.position = {3, 0, 0}};

TEST(Coverage, ASolutionLightsEveryRoomThatItsPathVisits) {
  const Solution solution = solve(Scene::parse(two_rooms(path_through_second_room)), rough);
  EXPECT_THAT(render(solution, in_second_room, 8, 6).rgb, Each(FloatNear(6, 0.3)));
  EXPECT_TRUE(meets(solution, rough));
}

TEST(Coverage, ASolutionForCamerasIsImprovedIntoOneForAWalker) {
  const SolveSettings for_cameras{.error = 0.1, .coverage = Coverage::cameras};
  const Solution narrow = solve(Scene::parse(two_rooms()), for_cameras);
  EXPECT_TRUE(meets(narrow, for_cameras));
  EXPECT_FALSE(meets(narrow, rough));
  const Solution wide = improve(narrow, rough);
  EXPECT_THAT(render(wide, {.direction = {-1, 0, 0}}, 8, 6).rgb, Each(FloatNear(2, 0.1)));
  EXPECT_TRUE(meets(wide, for_cameras));
}

TEST(Coverage, NewViewsIntoAnUnlitRoomAreSolvedFor) {
  Solution solution = solve(Scene::parse(two_rooms()), rough);
  solution.set_views({.cameras = {{.position = {0.5, 0.5, 0.5}}}, .width = 32, .height = 24});
  EXPECT_EQ(improve(solution, rough), solution);
  solution.set_views({.cameras = {in_second_room}, .width = 32, .height = 24});
  EXPECT_FALSE(meets(solution, rough));
  EXPECT_THAT(render(improve(solution, rough), in_second_room, 8, 6).rgb, Each(FloatNear(6, 0.3)));
}

}  // namespace
}  // namespace lambent::api
