#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include "image/codec.h"
#include "reading.h"
#include "scene/appearance.h"
#include "support/model_files.h"

namespace lambent {
namespace {

std::string panels() { return text_of(data_file("panels.gltf")); }

std::string with_material_key(const std::string& key) { return replaced(panels(), R"("name": "screen",)", key + ","); }

TEST(Gltf, PlacesMirroredInstancesOfASparseInterleavedStrip) {
  const Scene scene = read_scene(data_file("panels.gltf"));
  ASSERT_EQ(scene.polygons.size(), 2);
  EXPECT_EQ(bounds_of(scene).low, Vec3(8, 0, 0));
  EXPECT_EQ(bounds_of(scene).high, Vec3(10, 1, 2));
  EXPECT_EQ(scene.polygons[1].normal, Vec3(0, 0, 1));
  EXPECT_EQ(scene.objects.at(0).name, "panels");
  EXPECT_EQ(scene.materials[0].emission, Rgb(8, 4, 0));
  EXPECT_EQ(scene.materials[0].reflectance, Rgb(0.9, 0.6, 0.2));
}

TEST(Gltf, CamerasAndLightsGoWithTheModel) {
  const Scene scene =
      scene_with(R"({"type": "mesh", "file": "panels.gltf", "rotate": [0, 0, 90], "translate": [1000, 0, 0]})",
                 R"("units": "mm")");
  EXPECT_TRUE(near(scene.cameras.at(0).position, {0, 15, 0}));
  EXPECT_TRUE(near(scene.cameras[0].forward, {0, -1, 0}));
  EXPECT_NEAR(scene.cameras[0].fov_degrees, 0.5 / degree, 1e-4);
  EXPECT_TRUE(near(scene.point_lights.at(0).position, {-2, 9, 0}));
  EXPECT_TRUE(near(scene.point_lights[0].intensity_toward({1, 0, 0}), {40, 20, 0}, 1e-3));
  EXPECT_EQ(scene.point_lights[0].intensity_toward({0.8, 0.6, 0}), Rgb(0));
}

TEST(Gltf, GlassPassesLight) {
  const std::string blended = replaced(with_material_key(R"("alphaMode": "BLEND")"), "0.2, 1]", "0.2, 0.25]");
  EXPECT_EQ(parse_model(blended, "m.gltf").materials[0].transmittance, Rgb(0.75));
  const std::string clear = replaced(panels(), "\"KHR_materials_em",
                                     R"("KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_em)");
  EXPECT_TRUE(near(parse_model(clear, "m.gltf").materials[0].transmittance, 0.92 * Vec3d(0.9, 0.6, 0.2)));
}

TEST(Gltf, TextureIsScaledThenTurnedThenMoved) {
  const Scratch folder;
  folder.write("a b.png", encode_png(Bitmap(1, 1, {255, 0, 255})));
  std::string text = with_material_key(R"("emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform":
      {"scale": [2, 3], "rotation": 1.57079632679, "offset": [0.5, 0]}}})");
  text = replaced(text, "\"scene\": 0,", R"("textures": [{"source": 0}], "images": [{"uri": "a%20b.png"}],)");
  const Scene scene = read_scene(folder.write("m.gltf", text));
  EXPECT_TRUE(near(emission_at(scene, 0, {9, 0.5, 0}), {8, 0, 0}));
  EXPECT_TRUE(near({blend_at(scene, 0, {8, 0, 0}).of(scene.corner_uvs), 0}, {3.5, -2, 0}));
}

TEST(Gltf, DecodesDracoInAGlbAndRefusesItCutShort) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<Vec3, 3> corners{{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}}};
  builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                    draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
  draco::EncoderBuffer encoded;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
  const std::string glb = glb_of(replaced(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0},
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}}]}],
      "bufferViews": [{"buffer": 0, "byteLength": SIZE}], "buffers": [{"byteLength": SIZE}]})",
                                          "SIZE", std::to_string(encoded.size())),
                                 {encoded.data(), encoded.size()});
  const Scene scene = parse_model(glb, "m.glb");
  EXPECT_EQ(area_of(scene), 3);
  EXPECT_EQ(scene.materials[0].reflectance, Rgb(0.8F));
  EXPECT_THAT(model_refusal(glb.substr(0, glb.size() - 1), "m.glb"), HasSubstr("cut short"));
}

TEST(Gltf, RefusesFaults) {
  const std::vector<std::array<const char*, 3>> cases{
      {R"("count": 4, "type": "VEC3")", R"("count": 5, "type": "VEC3")", "past its buffer view"},
      {R"("count": 4, "type": "VEC3")", R"("count": 3, "type": "VEC3")", "uses vertex 3"},
      {R"("byteLength": 44)", R"("byteLength": 45)", "past its buffer of 124"},
      {R"("children": [1])", R"("children": [1, 0])", "its own ancestor"},
      {R"("material": 0)", R"("material": 1)", "material: 1 is out of range"},
      {R"("scene": 0)", R"("extensionsRequired": ["EXT_unheard_of"])", "EXT_unheard_of"},
      {"base64,AAAAAAAA", "base64,AADA/wAA", "not a finite point"}};
  for (const auto& [from, to, cause] : cases)
    EXPECT_THAT(model_refusal(replaced(panels(), from, to), "m.gltf"), HasSubstr(cause));
}

TEST(Gltf, TakesOnlyItsOwnBuffers) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "model");
  for (const char* name : {"outside.bin", "model/notes.txt"}) folder.write(name, std::string(124, 'x'));
  folder.write("model/pointer.bin", "version https://git-lfs");
  const auto with_buffer = [&](const std::string& uri) {
    return refusal([&] {
      read_scene(folder.write("model/m.gltf", replaced(panels(), "\"uri\":", R"("uri": ")" + uri + R"(", "was":)")));
    });
  };
  EXPECT_THAT(with_buffer("../outside.bin"), HasSubstr("not in the model's folder"));
  EXPECT_THAT(with_buffer("notes.txt"), HasSubstr("is not a buffer"));
  EXPECT_THAT(with_buffer("pointer.bin"), HasSubstr("Git LFS pointer"));
}

}  // namespace
}  // namespace lambent
