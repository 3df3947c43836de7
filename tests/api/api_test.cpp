#include <lambent/lambent.h>

#include "support/furnace.h"
#include "support/scratch.h"

namespace lambent::api {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;

const SolveSettings rough{.error = 0.1};

std::vector<float> pixels_of(const Solution& solution) { return render(solution, {}, 8, 6).rgb; }

std::vector<std::string> files_for(const std::vector<std::string>& names, const std::string& pattern) {
  std::vector<Camera> cameras;
  cameras.reserve(names.size());
  for (const std::string& name : names) cameras.push_back({name});
  std::vector<std::string> files;
  for (const Shot& shot : plan_shots(cameras, pattern)) files.push_back(shot.file);
  return files;
}

TEST(Api, TwoSolvesAtOnceGiveWhatOneGivesAlone) {
  const Scene scene = Scene::parse(furnace());
  const auto work = [&] { return pixels_of(solve(scene, rough)); };
  auto first = std::async(std::launch::async, work), second = std::async(std::launch::async, work);
  const std::vector<float> pixels = first.get();
  EXPECT_THAT(pixels, Each(FloatNear(2, 0.1)));
  EXPECT_EQ(second.get(), pixels);
  EXPECT_EQ(work(), pixels);
}

TEST(Api, ACancelledSolveStillHasLight) {
  const Solution solution =
      solve(Scene::parse(furnace()), {.error = 0.005, .progress = [](const Progress&) { return false; }});
  EXPECT_EQ(solution.stats().ending, Ending::cancelled);
  EXPECT_THAT(pixels_of(solution), Each(testing::Gt(1.4F)));
}

TEST(Api, ChangingACopyLeavesTheOriginalAlone) {
  const Scene scene = Scene::parse(furnace());
  Scene other_scene = scene;
  other_scene.set_views({.width = 5});
  Solution solution = solve(scene, rough);
  const Solution earlier = solution;
  solution.set_views({.width = 7});
  EXPECT_THAT((std::array{scene.views().width, other_scene.views().width, earlier.scene().views().width,
                          solution.scene().views().width}),
              ElementsAre(32, 5, 32, 7));
}

TEST(Api, CamerasKeepSurveyCoordinates) {
  const Scene scene = Scene::parse(R"({"objects": [{"type": "box", "min": [5e6, 0, 0], "max": [5000001, 1, 1]}],
      "cameras": [{"position": [5000000.125, 0, 3], "look_at": [5e6, 0, 0]}]})");
  EXPECT_THAT(scene.views().cameras.at(0).position, ElementsAre(5000000.125, 0, 3));
}

TEST(Api, ImprovingNeverLosesAGoodSolution) {
  const Scene scene = Scene::load(LAMBENT_SOURCE_DIR "/scenes/cornell.json");
  const Solution coarse = solve(scene, {.passes = 0, .mesh_factor = 1});
  EXPECT_EQ(improve(coarse, {.error = 1}), coarse);
  const Solution better = improve(coarse, {.error = 0.05});
  EXPECT_LT(better.stats().error, coarse.stats().error / 2);
  EXPECT_EQ(improve(better, {.error = 1e-4, .mesh_factor = 1, .seconds = 0}), better);
}

TEST(Api, WrongArgumentsAreRefused) {
  Scene scene = Scene::parse(furnace());
  EXPECT_THROW(solve(scene, {.error = 0}), std::invalid_argument);
  EXPECT_THROW(scene.set_views({.width = 0}), std::invalid_argument);
  EXPECT_THROW(scene.set_views({.cameras = {{.direction = {0, 1, 0}}}}), std::invalid_argument);
  EXPECT_EQ(scene.views().cameras.size(), 2);
  EXPECT_THROW(Scene::parse("{"), Error);
}

TEST(Shots, NamesStayInTheFolder) {
  EXPECT_THAT(files_for({"../../up", "..", "/etc/x", "a\\b\n", "", "{camera}", "-rf"}, "out/{camera}/{frame}.png"),
              ElementsAre("out/_._.._up/_._.._up.png", "out/_./_..png", "out/_etc_x/_etc_x.png", "out/a_b_/a_b_.png",
                          "out/camera/camera.png", "out/{camera}/{camera}.png", "out/_rf/_rf.png"));
}

TEST(Shots, NoTwoShareAFile) {
  EXPECT_THAT(files_for({"door", "Door", "door-2", "door", "a/b", "a_b"}, "{camera}.exr"),
              ElementsAre("door.exr", "Door-3.exr", "door-2.exr", "door-4.exr", "a_b.exr", "a_b-2.exr"));
  EXPECT_THROW(files_for({"a", "b"}, "one.exr"), std::invalid_argument);
}

}  // namespace
}  // namespace lambent::api
