#include "image/codec.h"
#include "reading.h"

namespace lambent {
namespace {

using testing::ElementsAre;

class Sources : public testing::Test {
 protected:
  Sources() {
    std::filesystem::create_directory(folder / "textures");
    for (const char* name : {"textures/wood.png", "bumps.png", "sky.png", "unrelated.png"})
      folder.write(name, encode_png(Bitmap(1, 1, Srgb(200))));
    folder.write("chair.obj", "mtllib chair.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("chair.mtl", "newmtl wood\nmap_Kd C:\\work\\wood.png\nmap_Bump -bm 2 bumps.png\nmap_Ks lost.png\n");
  }

  std::vector<std::string> sources_of(const std::filesystem::path& file) const {
    std::vector<std::string> names;
    for (const std::filesystem::path source : read_scene(file).source_files)
      names.push_back(source.lexically_relative(folder.path));
    return names;
  }

  Scratch folder;
};

TEST_F(Sources, OfAnObjAreItsMaterialsAndEveryMap) {
  EXPECT_THAT(sources_of(folder / "chair.obj"), ElementsAre("bumps.png", "chair.mtl", "textures/wood.png"));
}

TEST_F(Sources, OfAGltfAreItsBuffersAndEveryImage) {
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  folder.write("a b.bin", std::string(reinterpret_cast<const char*>(corners.data()), sizeof corners));
  const auto model = folder.write("chair.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}],
      "images": [{"uri": "wood.png"}, {"uri": "bumps.png"}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a%20b.bin", "byteLength": 36}]})");
  EXPECT_THAT(sources_of(model), ElementsAre("a b.bin", "bumps.png", "textures/wood.png"));
}

TEST_F(Sources, AreNotSoughtInAGltfOfAnotherVersion) {
  EXPECT_THAT(model_refusal(R"({"asset": {"version": "1.0"}, "buffers": {"a": {}}})", "old.gltf"),
              HasSubstr("only glTF 2"));
}

TEST_F(Sources, OfASceneIncludeThoseOfAMountainsBase) {
  const auto scene = folder.write("hill.json", R"({"objects": [{"type": "mountain", "levels": 1, "file": "chair.obj"}],
                                                   "lights": [{"type": "environment", "file": "sky.png"}]})");
  EXPECT_THAT(sources_of(scene), ElementsAre("bumps.png", "chair.mtl", "chair.obj", "sky.png", "textures/wood.png"));
}

}  // namespace
}  // namespace lambent
