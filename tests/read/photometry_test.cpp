#include "read/photometry.h"

#include "reading.h"

namespace lambent {
namespace {

/// Toward a C plane, at an angle from the nadir.
float candela(const Photometry& photometry, double plane, double gamma) {
  const Vec2d across = turn_of(gamma).y * turn_of(plane);
  return PointLight{.intensity = Rgb(1), .photometry = photometry}
      .intensity_toward(Vec3d(across.x, -turn_of(gamma).x, -across.y))
      .x;
}

/// One intensity at the nadir, and one at 90 degrees for each plane.
Photometry ies_with(int count, const std::string& planes, const std::string& values) {
  const std::string text =
      "TILT=NONE\n1 -1 1 2 " + std::to_string(count) + " 1 2 0 0 0\n1 1 9\n0 90\n" + planes + "\n" + values;
  return parse_ies(Text(text, "a.ies"));
}

TEST(Ies, QuadrantReadsAlikeHoweverItWasSaved) {
  for (const std::string& text : as_people_save(text_of(data_file("quadrant.ies")))) {
    const Photometry photometry = parse_ies(Text(text, "a.ies"));
    EXPECT_NEAR(candela(photometry, 180, 45), 80, 1e-3);
    EXPECT_NEAR(candela(photometry, 270, 45), 40, 1e-3);
    EXPECT_NEAR(candela(photometry, 225, 22.5), 80, 1e-3);
    EXPECT_EQ(candela(photometry, 0, 120), 0);
  }
}

TEST(Ies, EachSymmetryIsCompleted) {
  EXPECT_NEAR(flux_of(ies_with(1, "0", "7 7")), 14 * pi, 1e-4);
  EXPECT_NEAR(candela(ies_with(3, "0 90 180", "9 1 9 2 9 3"), 315, 90), 1.5, 1e-4);
  EXPECT_NEAR(candela(ies_with(3, "90 180 270", "9 1 9 2 9 4"), 315, 90), 3, 1e-4);
  EXPECT_NEAR(candela(ies_with(4, "0 90 180 270", "9 1 9 2 9 3 9 7"), 315, 90), 4, 1e-4);
}

TEST(Ies, TypeBAimsAtTheNadir) {
  const Photometry flood = read_photometry(data_file("flood.ies"));
  EXPECT_NEAR(candela(flood, 0, 0), 900, 0.01);
  EXPECT_NEAR(candela(flood, 0, 45), 675, 0.01);
  EXPECT_NEAR(candela(flood, 180, 45), 450, 0.01);
  EXPECT_NEAR(candela(flood, 90, 30), 600, 0.01);
  EXPECT_NEAR(candela(flood, 270, 30), 600, 0.01);
}

TEST(Ies, RefusesWrongCounts) {
  EXPECT_THAT(refusal([] { ies_with(2, "0 90", "1 2 3"); }), HasSubstr("a.ies:6: an intensity is missing"));
  EXPECT_THAT(refusal([] { ies_with(1, "0", "1 2 3"); }), HasSubstr("more intensities"));
  EXPECT_THAT(refusal([] { ies_with(3'000'000, "0", "1"); }), HasSubstr("the limit"));
}

TEST(Eulumdat, HalfFromC270ReadsAlikeHoweverItWasSaved) {
  for (const std::string& text : as_people_save(text_of(data_file("side.ldt")))) {
    const Photometry photometry = parse_eulumdat(Text(text, "a.ldt"));
    EXPECT_NEAR(candela(photometry, 270, 45), 140, 1e-3);
    EXPECT_NEAR(candela(photometry, 180, 45), 101, 1e-3);
    EXPECT_NEAR(candela(photometry, 90, 45), 20, 1e-3);
  }
}

TEST(Eulumdat, RefusesACountThatIsNotWhole) {
  const std::string text = "maker\n1\n0\n22,5\n";
  EXPECT_THAT(refusal([&] { parse_eulumdat(Text(text, "a.ldt")); }),
              HasSubstr("a.ldt:4: the count of C planes is 22.5, not a whole number"));
}

}  // namespace
}  // namespace lambent
