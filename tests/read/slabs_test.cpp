#include <fmt/format.h>

#include "reading.h"
#include "scene/appearance.h"
#include "support/model_files.h"

namespace lambent {
namespace {

const std::string glass = R"("material": {"transmittance": 0.64})";

/// What one face of the first object lets through.
float passed_by_a_face(const std::string& objects) { return scene_with(objects).material_of(0).transmittance.r; }

std::string box(double width, double thickness, const std::string& keys = glass) {
  return fmt::format(R"({{"type": "box", "min": [0, 0, 0], "max": [{0}, {1}, {0}], {2}}})", width, thickness, keys);
}

std::string plate(const std::string& faces, const std::string& keys = glass) {
  return R"({"type": "polygons", "vertices": [[0,0,0], [1,0,0], [1,0,1], [0,0,1], [0,0.01,0], [1,0.01,0], [1,0.01,1], [0,0.01,1]],
      "faces": [)" +
         faces + "], " + keys + "}";
}

const std::string sheets = "[0,1,2,3], [4,5,6,7]", rim = "[0,1,5,4], [1,2,6,5], [2,3,7,6], [3,0,4,7]";

TEST(Slab, TwoFacesPassWhatOnePaneDoes) {
  for (const std::string& objects : {
           box(1, 0.006),
           box(0.3, 0.04),
           box(1, 0.006, glass + R"(, "rotate": [20, 30, 40], "translate": [50, 0, 0])"),
           box(1, 0.006, glass + R"(, "count": 4, "step": [1, 0, 0])"),
           plate(fmt::format("{}, {}", sheets, rim)),  // Wound every which way.
           plate(sheets) + ", " + plate(rim, R"("material": {})"),
           box(1, 0.006) + ", " + box(1, 0.006),
           R"({"type": "lathe", "profile": [[0.2, 0], [0.2, 1], [0.195, 1], [0.195, 0], [0.2, 0]], )" + glass + "}",
       })
    EXPECT_FLOAT_EQ(passed_by_a_face(objects), 0.8F) << objects;
}

TEST(Slab, OtherGlassIsAPaneAtEveryFace) {
  for (const std::string& objects : {
           box(1, 0.2),
           plate(sheets),
           plate("[0,1,2,3], [3,2,1,0]"),
           R"({"type": "sphere", "radius": 0.02, )" + glass + "}",
           R"({"type": "cylinder", "from": [0, 0, 0], "to": [1, 0, 0], "radius": 0.013, )" + glass + "}",
       })
    EXPECT_FLOAT_EQ(passed_by_a_face(objects), 0.64F) << objects;
}

TEST(Slab, ASheetOfTheSameTexturedMaterialIsLeftAlone) {
  const Scratch folder;
  folder.write("a.tga", targa_of({{137, 255, 0, 255}}));
  const Scene scene = read_scene(
      folder.write("s.json", R"({"materials": {"g": {"transmittance_texture": "a.tga"}}, "objects": [)" +
                                 box(1, 0.006, R"("material": "g")") +
                                 R"(, {"type": "rectangle", "size": 1, "center": [0, 1, 0], "material": "g"}]})"));
  EXPECT_TRUE(near(transmittance_at(scene, 0, Vec3(0)), {0.5, 1, 0}, 0.01));
  EXPECT_TRUE(near(transmittance_at(scene, 6, Vec3(0)), {0.25, 1, 0}, 0.01));
}

}  // namespace
}  // namespace lambent
