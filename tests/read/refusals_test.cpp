#include "reading.h"

namespace lambent {
namespace {

TEST(Refusal, GivesFileLinePlaceAndNearestKey) {
  const char* text = R"({"objects": [
    {"name": "table", "type": "box", "min": [0, 0, 0], "max": [1, 1, 1],
     "mesh_facter": 2
    }]})";
  EXPECT_THAT(
      refusal([&] { parse_scene(text, "room.json"); }),
      testing::StartsWith(
          R"(room.json:3: objects[0] ("table").mesh_facter: unknown key "mesh_facter". Did you mean "mesh_factor"?)"));
}

TEST(Refusal, OfBrokenJson) {
  const std::vector<std::pair<std::string, const char*>> cases{{"", "empty or cut short"},
                                                               {"{\n\"objects\": [],\n}", "s.json:3: not valid JSON"},
                                                               {std::string(200'000, '['), "nest more than 64"},
                                                               {R"({"objects": [], "objects": []})", "given twice"},
                                                               {R"({"objects": [NaN]})", "not valid JSON"},
                                                               {R"({"objects": [1e999]})", "overflow"},
                                                               {std::string("\xFF\xFE{\0}\0", 6), "Save it as UTF-8"},
                                                               {R"({"version": 2, "new": 1})", "Update it"},
                                                               {"{}", "\"objects\" is missing"},
                                                               {"[]", "expected keys in braces"}};
  for (const auto& fault : cases)
    EXPECT_THAT(refusal([&] { parse_scene(fault.first, "s.json"); }), HasSubstr(fault.second));
}

TEST(Refusal, OfBadObjects) {
  const std::string box = R"("type": "box", "min": [0, 0, 0], "max": [1, 1, 1])";
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"("type": "spehre")", "Did you mean \"sphere\"?"},
      {R"("type": "sphere")", "\"radius\" is missing"},
      {R"("type": "sphere", "radius": "1")", "expected a number, not text"},
      {box + R"(, "material": "velvet")", "\"velvet\" is not defined"},
      {box + R"(, "material": {"reflectance": [1.2, 1, 1]})", "1.2 is out of range"},
      {box + R"(, "mesh_factor": 40)", "mesh_factor: 40 is out of range"},
      {box + R"(, "scale": 0)", "scale of 0"},
      {box + R"(, "scale": 1e12)", "Keep coordinates within"},
      {R"("type": "sphere", "radius": 1, "mesh_factor": 12)", "triangles"},
      {R"("type": "polygons", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 3]])",
       "faces[0][2]: 3 is out"},
      {R"("type": "mesh", "file": "absent.obj")", "absent.obj"},
      {R"("type": "mesh", "file": "room.obj", "materials": {"glas": {}})", "Did you mean \"glass\"?"},
      {R"("type": "mountain", "levels": 30)", "levels: 30 is out of range"},
      {R"("type": "mountain", "levels": 12)", "50000000 triangles"},
      {R"("type": "group", "group": "chair")", "\"chair\" is not defined"}};
  for (const auto& fault : cases)
    EXPECT_THAT(refusal([&] { scene_with(R"({"name": "culprit", )" + fault.first + "}"); }),
                testing::AllOf(HasSubstr("scene.json"), HasSubstr("culprit"), HasSubstr(fault.second)));
}

TEST(Refusal, OfBadKeysElsewhere) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"("image": {"width": 2000000, "height": 2})", "image.width"},
      {R"("cameras": [{"position": [1, 1, 1], "look_at": [1, 1, 1]}])", "its own position"},
      {R"("cameras": [{"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 1, 0]}])", "along the line of sight"},
      {R"("groups": {"a": [{"type": "group", "group": "b"}], "b": [{"type": "group", "group": "a"}]})",
       "contains itself"},
      {R"("lights": [{"type": "sky", "radiance": 1}, {"type": "sky", "radiance": 1}])", "its second"},
      {R"("lights": [{"type": "sky", "radiance": 1, "model": "clear"}])", "where the sun is"},
      {R"("lights": [{"type": "point", "position": [0, 0, 0], "intensity": -1}])", "out of range"},
      {R"("lights": [{"type": "sun", "latitude": 0, "longitude": 0, "date": "01/02/2026"}])", "year, month, day"},
      {R"("grids": [{"object": "floor"}])", "\"floor\" is unknown"}};
  for (const auto& fault : cases) EXPECT_THAT(refusal([&] { scene_with("", fault.first); }), HasSubstr(fault.second));
}

TEST(Refusal, OfGroupsThatDoubleWithoutEnd) {
  std::string groups = R"("groups": {"0": [])";
  for (int level = 1; level < 60; ++level) {
    const std::string use = R"({"type": "group", "group": ")" + std::to_string(level - 1) + "\"}";
    groups.append(",\"").append(std::to_string(level)).append("\": [").append(use).append(",").append(use).append("]");
  }
  EXPECT_THAT(refusal([&] { scene_with("", groups + "}"); }), HasSubstr("2000000 instances"));
}

}  // namespace
}  // namespace lambent
