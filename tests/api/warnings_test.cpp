#include <gmock/gmock.h>
#include <lambent/lambent.h>

namespace lambent::api {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// A room drawn as one box, with a slab under its top, a desk and a lamp in the open. Each argument starts with a
/// comma.
Scene room_with(const std::string& objects, const std::string& lights = "", const std::string& cameras = "") {
  return Scene::parse(R"({"image": {"width": 16, "height": 12}, "objects": [
      {"name": "room", "type": "box", "min": [0, 0, 0], "max": [4, 2.9, 4]},
      {"name": "slab", "type": "box", "min": [0, 2.6, 0], "max": [4, 2.9, 4]},
      {"name": "desk", "type": "box", "min": [2, 0, 2], "max": [3.5, 1.5, 3.5]})" +
                      objects + R"(], "lights": [{"type": "point", "position": [1, 2, 1], "intensity": 10})" + lights +
                      R"(], "cameras": [{"name": "door", "position": [1, 1, 3], "look_at": [2, 1, 0]})" + cameras +
                      "]}");
}

std::string light_at(const std::string& position) {
  return R"(, {"type": "point", "intensity": 10, "position": )" + position + "}";
}

std::string panel_at(const std::string& height) {
  return R"(, {"name": "panel", "type": "rectangle", "size": 0.6, "normal": [0, -1, 0], "lumens": 900, "center": [2, )" +
         height + ", 1]}";
}

TEST(Warnings, NameACameraInASolid) {
  EXPECT_THAT(warnings_for(room_with("", "", R"(, {"name": "low", "position": [3, 1, 3], "look_at": [0, 0, 0]})")),
              ElementsAre(StartsWith(R"(camera "low" at (3, 1, 3) is inside "desk")")));
}

TEST(Warnings, NameALampInACeilingOrABulb) {
  EXPECT_THAT(warnings_for(room_with("", light_at("[2, 2.61, 1]"))),
              ElementsAre(HasSubstr(R"(light at (2, 2.61, 1) is sealed inside ")")));
  EXPECT_THAT(warnings_for(room_with(panel_at("2.62"))), ElementsAre(StartsWith(R"(the lamp "panel")")));
  EXPECT_THAT(warnings_for(room_with(R"(, {"name": "bulb", "type": "sphere", "center": [3, 2, 1], "radius": 0.04})",
                                     light_at("[3, 2, 1]"))),
              ElementsAre(HasSubstr(R"(light at (3, 2, 1) is sealed inside "bulb")")));
}

TEST(Warnings, LeaveAloneWhatLetsItsLightOut) {
  EXPECT_THAT(warnings_for(room_with(panel_at("2.6"))), IsEmpty());
  EXPECT_THAT(warnings_for(room_with(R"(, {"type": "sphere", "center": [3, 2, 1], "radius": 0.04,
                                           "material": {"transmittance": 0.9}})",
                                     light_at("[3, 2, 1]"))),
              IsEmpty());
  // A cove, and a closed room of its own.
  EXPECT_THAT(warnings_for(room_with(R"(, {"type": "box", "min": [0, 2.4, 0], "max": [0.3, 2.42, 4]},
                                          {"type": "box", "min": [0.28, 2.4, 0], "max": [0.3, 2.56, 4]},
                                          {"type": "box", "min": [5, 0, 0], "max": [7, 2.4, 2]})",
                                     light_at("[0.1, 2.45, 2]") + light_at("[6, 2.3, 1]"))),
              IsEmpty());
}

TEST(Warnings, ASolveGivesThemAndNamesALampUnderALaterFace) {
  std::vector<std::string> lines;
  const std::string lining = R"(, {"type": "rectangle", "size": 2, "normal": [0, -1, 0], "center": [2, 2.5, 1]})";
  solve(room_with(panel_at("2.5") + lining, light_at("[2, 2.7, 1]")),
        {.coverage = Coverage::cameras, .passes = 0, .warn = [&](const std::string& line) { lines.push_back(line); }});
  EXPECT_THAT(lines, ElementsAre(HasSubstr("is sealed inside"), StartsWith(R"(the lamp "panel" lies under)")));
}

}  // namespace
}  // namespace lambent::api
