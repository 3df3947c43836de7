#include "image/codec.h"
#include "read/describe.h"
#include "reading.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

TEST(SceneFile, ScalesThenTurnsAboutXYZThenMoves) {
  const Box box = bounds_of(scene_with(R"({"type": "box", "min": [0, 0, 0], "max": [1, 1, 1], "scale": [1, 2, 3],
                                          "rotate": [90, 90, 0], "translate": [10, 0, 0]})"));
  EXPECT_EQ(box.low, Vec3(10, -3, -1));
  EXPECT_EQ(box.high, Vec3(12, 0, 0));
}

TEST(SceneFile, SolidsAreClosedAndFaceOutward) {
  const std::vector<std::pair<const char*, double>> solids{
      {R"({"type": "box", "min": [1, 0, 0], "max": [0, 2, 3], "scale": [-1, 1, 1]})", 6},
      {R"({"type": "cylinder", "from": [1, 1, 1], "to": [3, -1, 2], "radius": 1, "segments": 4})", 6},
      {R"({"type": "cone", "from": [0, 3, 0], "to": [0, 0, 0], "radius": 1, "segments": 4})", 2},
      {R"({"type": "sphere", "radius": 1, "segments": 4, "rings": 2})", 4.0 / 3}};
  for (const auto& [object, volume] : solids) {
    EXPECT_NEAR(volume_of(scene_with(object)), volume, 1e-5) << object;
    EXPECT_EQ(open_edges(scene_with(object)), 0) << object;
  }
}

TEST(SceneFile, RectangleOnAWallIsWideThenHigh) {
  const Scene scene = scene_with(R"({"type": "rectangle", "normal": [1, 0, 0], "size": [4, 2]})");
  ASSERT_EQ(scene.polygons.size(), 1);
  EXPECT_EQ(bounds_of(scene).high, Vec3(0, 1, 2));
  EXPECT_EQ(scene.polygons[0].normal, Vec3(1, 0, 0));
  EXPECT_EQ(scene_with(R"({"type": "rectangle", "size": 1, "mesh_factor": 3})").polygons.size(), 1);
}

TEST(SceneFile, MountainHasFourTimesTheTrianglesAtEachLevel) {
  EXPECT_EQ(scene_with(R"({"type": "mountain", "levels": 3, "roughness": 0})").polygons.size(), 256);
  EXPECT_EQ(scene_with(R"({"type": "mountain", "levels": 2, "file": "square.ply"})").polygons.size(), 32);
}

TEST(SceneFile, UnitsAndUpApplyToEverything) {
  const Scene scene = read_scene(data_file("everything.json"));
  EXPECT_TRUE(near(scene.cameras[0].position, {0, 1.6, 3}));
  EXPECT_TRUE(near(scene.point_lights[0].position, {0, 1, 0}));
  EXPECT_EQ(scene.polygons[0].normal, Vec3(0, 1, 0));
  EXPECT_TRUE(near(bounds_of(scene).low * Vec3(1, 0, 1), {-2, 0, -3}));
  EXPECT_FLOAT_EQ(scene.grids[0].height, 0.75F);
  EXPECT_FLOAT_EQ(scene.grids[0].spacing, 0.5F);
  EXPECT_TRUE(near(scene.point_lights[2].intensity_toward(normalize(Vec3(0, -1, -1))), Vec3d(0.8 * 80), 1e-3));
  EXPECT_EQ(scene.sky.toward_sun, scene.suns[0].toward);
}

TEST(SceneFile, ReadsAlikeHoweverItWasSaved) {
  const auto file = data_file("everything.json");
  for (const std::string& text : as_people_save(text_of(file)))
    EXPECT_EQ(describe(parse_scene(text, file)), describe(read_scene(file)));
}

TEST(SceneFile, GroupIsOneObjectWhoseMaterialFillsInForItsMembers) {
  const Scene scene = scene_with(
      R"({"type": "group", "group": "pair", "count": 3, "step": [0, 0, 5], "scale": 2, "material": {"reflectance": 0.1}})",
      R"("groups": {"pair": [{"type": "rectangle", "size": 1}, {"type": "rectangle", "size": 1, "translate": [2, 0, 0], "material": {"reflectance": 0.9}}]})");
  ASSERT_EQ(scene.polygons.size(), 6);
  EXPECT_EQ(scene.objects.size(), 1);
  EXPECT_EQ(scene.objects[0].name, "pair");
  EXPECT_EQ(bounds_of(scene).high, Vec3(5, 0, 11));
  EXPECT_EQ(scene.material_of(4).reflectance, Rgb(0.1F));
  EXPECT_EQ(scene.material_of(5).reflectance, Rgb(0.9F));
}

TEST(SceneFile, MeshIsOneObjectButForThePartThatAGridNames) {
  const std::string mesh = R"({"type": "mesh", "file": "ROOM.OBJ", "materials": {"glow": {"emission": 7}}})";
  EXPECT_EQ(scene_with(mesh).objects.size(), 1);
  const Scene scene = scene_with(mesh, R"("grids": [{"object": "floor"}])");
  EXPECT_EQ(scene.polygons[0].object, scene.grids[0].object);
  EXPECT_NE(scene.polygons[1].object, scene.grids[0].object);
  EXPECT_EQ(scene.material_of(1).emission, Rgb(7));
  EXPECT_EQ(scene.material_of(0).name, "red paint");
}

TEST(SceneFile, EveryLampGivesItsLumens) {
  const Scene scene = scene_lit_by(R"({"type": "point", "position": [0, 0, 0], "lumens": 900, "kelvin": 2700},
      {"type": "spot", "position": [0, 0, 0], "look_at": [1, 2, 3], "lumens": 900},
      {"type": "luminaire", "position": [0, 0, 0], "file": "flood.ies", "rotate": [30, 0, 0], "lumens": 900})");
  for (const PointLight& light : scene.point_lights)
    EXPECT_NEAR(over_sphere([&](Vec3 d) { return luminance(light.intensity_toward(d)); }, 180), 900, 1);
  EXPECT_GT(scene.point_lights[1].intensity_toward(normalize(Vec3(1, 2, 3))).x, 0);
  const Scene panel = scene_with(R"({"type": "rectangle", "size": [1, 2], "scale": 3, "lumens": 900, "kelvin": 3000})");
  EXPECT_NEAR(luminance(panel.material_of(0).emission) * pi * 18, 900, 1e-3);
}

TEST(SceneFile, SunFollowsTheLocalClockAndNorth) {
  const std::string sun =
      R"({"type": "sun", "latitude": 51.5, "longitude": 0, "date": "2026-06-21", "utc_offset": 1, "north": 90, "time": )";
  // North is +x, so the noon sun stands toward -x.
  EXPECT_TRUE(near(scene_lit_by(sun + "\"13:02\"}").suns.at(0).toward, {-0.4704, 0.8825, 0}, 0.003));
  EXPECT_THAT(scene_lit_by(sun + "\"01:00\"}").notes, testing::Contains(HasSubstr("below the horizon")));
}

TEST(SceneFile, PathPassesThroughItsKeysAndRestsBetweenEqualOnes) {
  const Scene scene = scene_with("", R"("cameras": [{"name": "a", "position": [0, 0, 5], "look_at": [0, 0, 0]}],
      "path": {"frames": 7, "keys": [{"camera": "a"}, {"camera": "a"}, {"time": 3, "position": [5, 0, 0], "look_at": [0, 0, 0], "fov": 30}]})");
  ASSERT_EQ(scene.path.size(), 7);
  EXPECT_EQ(scene.path[1].position, Vec3(0, 0, 5));
  EXPECT_TRUE(near(scene.path[6].forward, {-1, 0, 0}));
  EXPECT_EQ(scene.path[6].fov_degrees, 30);
  EXPECT_TRUE(near(scene.path[4].position, {1.875, 0, 3.125}));  // From rest, 2t² - t³ of the way.
}

TEST(SceneFile, ViewpointsNeedNoObjects) {
  const Scratch folder;
  const auto file = folder.write(
      "views.json", R"({"image": {"width": 3, "height": 2}, "objects": [{"type": "mesh", "file": "absent.obj"}],
      "cameras": [{"position": [5000000.001, 1, 0], "look_at": [5000000.001, 0, 0]}]})");
  const Viewpoints views = read_viewpoints(file, {5000000, 0, 0});
  EXPECT_EQ(views.width, 3);
  EXPECT_TRUE(near(views.cameras.at(0).position, {0.001, 1, 0}, 1e-7));
  EXPECT_EQ(views.cameras[0].up, Vec3(0, 0, -1));
}

TEST(SceneFile, TextureStandsUprightOnABoxAndEnvironmentIsLinear) {
  const Scratch folder;
  Bitmap image(1, 2, {255, 0, 0});
  image.at(0, 1) = {0, 0, 255};
  folder.write("flag.png", encode_png(image));
  folder.write("sky.exr", encode_exr(LinearImage(4, 2, {1, 2, 4})));
  const Scene scene =
      read_scene(folder.write("s.json", R"({"lights": [{"type": "environment", "file": "sky.exr", "factor": 2}],
      "objects": [{"type": "box", "min": [0, 0, 0], "max": [4, 4, 4], "material": {"texture": "flag.png", "texture_scale": 4}}]})"));
  EXPECT_EQ(reflectance_at(scene, 0, {0, 3, 1}), Rgb(1, 0, 0));
  EXPECT_EQ(reflectance_at(scene, 0, {0, 1, 1}), Rgb(0, 0, 1));
  EXPECT_EQ(scene.materials[0].alpha_cutoff, 0);
  EXPECT_EQ(scene.sky.gathered_radiance({1, 0, 0}), Rgb(2, 4, 8));
}

TEST(Describe, CountsAndWarns) {
  const std::string text = describe(scene_with(
      R"({"name": "a\u001b[2J", "type": "box", "min": [0, 0, 0], "max": [4000, 1000, 1000], "material": {"reflectance": 1}})"));
  for (const char* part :
       {"1 (a [2J)", "6 (12 triangles, 8 vertices", "0 open", "Nothing gives light", "\"units\"", "reflectance of 1"})
    EXPECT_THAT(text, HasSubstr(part));
}

}  // namespace
}  // namespace lambent
