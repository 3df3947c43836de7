#include <fmt/format.h>

#include "image/codec.h"
#include "reading.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST(Obj, ReadsAlikeHoweverItWasSaved) {
  const auto models = as_people_save(replaced(text_of(data_file("room.obj")), "f -3 -2", "f\t-3 \\\n-2"));
  const auto libraries = as_people_save(text_of(data_file("room.mtl")));
  for (std::size_t k = 0; k < models.size(); ++k) {
    const Scratch folder;
    folder.write("Room.MTL", libraries[k]);
    const Scene scene = read_scene(folder.write("pièce.OBJ", models[k]));
    ASSERT_EQ(scene.objects.size(), 3);
    EXPECT_EQ(scene.objects[1].name, "lamp");
    EXPECT_NEAR(area_of(scene), 6 + 0.5 + 2, 1e-6);
    EXPECT_EQ(scene.material_of(0).reflectance, Rgb(0.7, 0.1, 0.1));
    EXPECT_EQ(scene.material_of(1).emission, Rgb(10, 20, 30));
    EXPECT_EQ(scene.material_of(2).transmittance, Rgb(0.375, 0.75, 0.75));
    EXPECT_THAT(scene.notes, testing::IsEmpty());
  }
}

TEST(Obj, NegativeIndicesAndLineNumbersHoldAcrossChunks) {
  constexpr int count = 30'000;
  std::string text = "v 0 0 0\nv 0 1 0\n";
  for (int k = 1; k <= count; ++k) text += fmt::format("v {0} 0 0\nv {0} \\\n1 0\nf -4 -2 \\\n -1 -3\n", k);
  EXPECT_EQ(area_of(parse_model(text, "strip.obj")), count);
  EXPECT_THAT(model_refusal(text + "f 1 2 -70000\n", "strip.obj"),
              HasSubstr("strip.obj:150003: a face uses vertex -70000"));
}

TEST(Obj, KeepsLongFacesAndDoublePrecision) {
  std::string text;
  std::string face = "f";
  for (int k = 0; k < 1000; ++k) {
    text += fmt::format("v {} {} 0\n", 4e6 + turn_of(0.36 * k).x, turn_of(0.36 * k).y);
    face += fmt::format(" {}", k + 1);
  }
  const Scene scene = parse_model(text + face, "disc.obj");
  EXPECT_EQ(scene.polygons.at(0).corner_count, 1000);
  EXPECT_NEAR(area_of(scene), pi, 1e-4);
}

TEST(Obj, RefusesFaultsByLine) {
  const std::vector<std::pair<const char*, const char*>> cases{{"f 1 2 9", "vertex 9, but there are only 3"},
                                                               {"f 0 1 2", "counting from 1"},
                                                               {"f 1 2", "three corners"},
                                                               {"f 1 2 3x", "\"3x\""},
                                                               {"v 1 nan 0", "finite"},
                                                               {"v 1,5 0 0", "\"1,5\""},
                                                               {"v 1 2", "missing"}};
  for (const auto& [line, cause] : cases)
    EXPECT_THAT(model_refusal(triangle + line, "m.obj"), testing::AllOf(HasSubstr("m.obj:4:"), HasSubstr(cause)));
  EXPECT_THAT(model_refusal(triangle, "m.obj"), HasSubstr("no faces"));
}

TEST(Obj, CollapsedFaceIsDropped) {
  const Scene scene = parse_model(triangle + "f -1 -2\nf 1 2 3\n", "m.obj");
  EXPECT_EQ(area_of(scene), 0.5);
  EXPECT_THAT(scene.notes, testing::Contains(HasSubstr("1 zero-area face")));
}

TEST(Obj, BareModelGetsDaylightAndNamesAreMadeValid) {
  const Scene scene = parse_model(
      triangle + "mtllib absent.mtl\no caf\xE9\nusemtl lost\nvn nan nan nan\nf 1//1 2//1 3//1", data_file("m.obj"));
  EXPECT_EQ(scene.objects[0].name, "caf\uFFFD");
  EXPECT_EQ(scene.suns.size(), 1);
  EXPECT_THAT(scene.notes, testing::ElementsAre(HasSubstr("absent.mtl"), HasSubstr("default daylight")));
}

TEST(Mtl, MetalIsNotBlack) {
  const Scene scene = parse_model(triangle + "mtllib room.mtl\nusemtl metal\nf 1 2 3", data_file("m.obj"));
  EXPECT_EQ(scene.material_of(0).reflectance, Rgb(0.8, 0.6, 0.2));
}

TEST(Mtl, SeveralFilesAndTexturesWithOptionsSpacesAndBackslashes) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "my maps");
  Bitmap image(1, 2, {255, 255, 255});
  image.at(0, 1) = {0, 0, 0};
  folder.write("my maps/Half White.png", encode_png(image));
  folder.write("mask.png", encode_png(image));
  folder.write("a.mtl", "newmtl a\nKd 0.25\n");
  folder.write("b c.mtl", "newmtl b\nmap_Kd -bm 1 -o 0 0.5 -clamp on my maps\\half white.PNG\nmap_d mask.png\n");
  const Scene scene = read_scene(folder.write(
      "m.obj", triangle + "mtllib a.mtl b c.mtl\nvt 0 0\nvt 0 -1\nusemtl a\nf 1 2 3\nusemtl b\nf 1/1 2/1 3/2"));
  EXPECT_EQ(scene.material_of(0).reflectance, Rgb(0.25));
  EXPECT_EQ(reflectance_at(scene, 1, {0.1, 0, 0}), Rgb(0.5));
  EXPECT_EQ(reflectance_at(scene, 1, {0, 0.9, 0}), Rgb(0));
  EXPECT_TRUE(is_hole_at(scene, 1, {0, 0.9, 0}));
}

TEST(Mtl, ReachesNoImageOutsideTheModelAndTakesNoOtherFileForOne) {
  const Scratch folder;
  for (const char* name : {"model", "Textures"}) std::filesystem::create_directory(folder / name);
  const auto outside = folder.write("private.png", encode_png(Bitmap(1, 1)));
  std::filesystem::copy(outside, folder / "Textures/wood.png");
  std::filesystem::create_symlink(outside, folder / "model/link.png");
  const auto with_texture = [&](const std::string& reference) {
    folder.write("model/m.mtl", "newmtl a\nmap_Kd " + reference);
    return read_scene(folder.write("model/m.obj", triangle + "mtllib m.mtl\nusemtl a\nf 1 2 3"));
  };
  for (const std::string& reference : {outside.string(), std::string("../private.png"), std::string("link.png")})
    EXPECT_EQ(with_texture(reference).textures.size(), 0) << reference;
  EXPECT_EQ(with_texture("../Textures/wood.png").textures.size(), 1);
  EXPECT_THAT(refusal([&] { with_texture("m.obj"); }), HasSubstr("not an image"));
}

}  // namespace
}  // namespace lambent
