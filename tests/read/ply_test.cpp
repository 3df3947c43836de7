#include "read/binary.h"
#include "reading.h"
#include "scene/appearance.h"
#include "support/model_files.h"

namespace lambent {
namespace {

std::string binary_triangle(std::endian order, std::int32_t last_vertex = 2) {
  std::string bytes = std::string("ply\nformat binary_") + (order == std::endian::big ? "big" : "little") +
                      "_endian 1.0\nelement vertex 3\nproperty double x\nproperty float32 y\nproperty short z\n"
                      "element face 1\nproperty list uchar int vertex_index\nproperty uchar red\nend_header\n";
  const auto put = [&](auto number) {
    auto raw = std::bit_cast<std::array<char, sizeof number>>(number);
    if (order != std::endian::native) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  };
  for (const Vec2d point : {Vec2d(0, 0), Vec2d(3, 0), Vec2d(0, 2)}) {
    put(point.x);
    put(float(point.y));
    put(std::int16_t(-5));
  }
  put(std::uint8_t(3));
  for (const std::int32_t vertex : {0, 1, last_vertex}) put(vertex);
  put(std::uint8_t(255));
  return bytes;
}

TEST(Ply, AsciiReadsAlikeHoweverItWasSaved) {
  for (const std::string& text : as_people_save(text_of(data_file("square.ply")))) {
    const Scene scene = parse_model(text, "square.PLY");
    EXPECT_EQ(area_of(scene), 4);
    EXPECT_TRUE(near(scene.corner_colours.at(3) * scene.materials[0].reflectance, {1, 0.5029, 0}, 1e-4));
  }
}

TEST(Ply, BinaryReadsInBothByteOrdersWithFaceColours) {
  for (const auto order : {std::endian::little, std::endian::big}) {
    const Scene scene = parse_model(binary_triangle(order), "m.ply");
    EXPECT_EQ(bounds_of(scene).high, Vec3(3, 2, -5));
    EXPECT_THAT(scene.corner_colours, testing::ElementsAre(Rgb(1, 0, 0), Rgb(1, 0, 0), Rgb(1, 0, 0)));
  }
}

const std::string two_triangles =
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty float quality\n"
    "element face 2\nproperty list uchar int vertex_indices\nproperty int texnumber\nend_header\n"
    "0 0 0 7\n1 0 0 1\n1 1 0 1\n0 1 0 1\n3 0 1 2 1\n3 0 2 3 0\n";

TEST(Ply, EachFaceHasItsOwnTexture) {
  const Scratch folder;
  folder.write("red.tga", targa_of({{255, 0, 0, 255}}));
  folder.write("blue.tga", targa_of({{0, 0, 255, 255}}));
  const std::string text =
      "ply\nformat ascii 1.0\ncomment TextureFile red.tga\ncomment TextureFile blue.tga\n" + two_triangles;
  const Scene scene = read_scene(folder.write("m.ply", text));
  ASSERT_EQ(scene.polygons.size(), 2);
  EXPECT_EQ(reflectance_at(scene, 0, Vec3(0)), Rgb(0, 0, 1));
  EXPECT_EQ(reflectance_at(scene, 1, Vec3(0)), Rgb(1, 0, 0));
  EXPECT_EQ(reflectance_at(read_scene(folder.write("m.ply", replaced(text, "1 2 1", "1 2 -1"))), 0, Vec3(0)), Rgb(0.5));
  EXPECT_THAT(model_refusal(replaced(text, "1 2 1", "1 2 2"), "m.ply"), HasSubstr("m.ply:18: a face uses texture 2"));
}

TEST(Ply, AnUnusedPropertyMayBeNanAsAnyCLibraryPrintsIt) {
  for (const char* word : {"-nan(ind)", "nan(snan)", "1.#QNAN", "-1.#IND00", "1.#INF", "-Infinity"})
    EXPECT_EQ(area_of(parse_model("ply\nformat ascii 1.0\n" + replaced(two_triangles, "7", word), "m.ply")), 1) << word;
}

TEST(Ply, RefusesEveryTruncation) {
  const std::string whole = binary_triangle(std::endian::little);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(model_refusal(whole.substr(0, size), "m.ply"), HasSubstr("m.ply:"));
}

TEST(Ply, RefusesBadCountsIndicesAndPoints) {
  const std::string text = text_of(data_file("square.ply"));
  EXPECT_THAT(model_refusal(replaced(text, "vertex 4", "vertex 99999999999"), "m.ply"),
              HasSubstr("m.ply:4: the file is too short"));
  EXPECT_THAT(model_refusal(replaced(text, "2 2 0", "2 nan 0"), "m.ply"), HasSubstr("m.ply:20: vertex 2 is not"));
  EXPECT_THAT(model_refusal(binary_triangle(std::endian::big, -1), "m.ply"), HasSubstr("a face's vertex is -1"));
}

}  // namespace
}  // namespace lambent
