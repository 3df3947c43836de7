#include "measures.h"
#include "scene/colour.h"
#include "scene/daylight.h"

namespace lambent {
namespace {

using namespace std::chrono;

TEST(Sky, OvercastGivesSevenNinthsOfPi) {
  const Sky sky{SkyModel::overcast, Rgb(1)};
  EXPECT_NEAR(over_sphere([&](Vec3 d) { return sky.gathered_radiance(d).x * std::abs(d.y); }), 7 * pi / 9, 1e-3);
}

TEST(Sky, ClearIsAsGivenAtTheZenithAndBrightestNearTheSun) {
  const Sky sky{SkyModel::clear, Rgb(2), normalize(Vec3(1, 1, 0))};
  EXPECT_NEAR(sky.seen_radiance({0, 1, 0}).x, 2, 1e-5);
  // (1 - e^(-0.32 √2)) × 11.36 over 0.27385 × (0.91 + 10 e^(-3π/4) + 0.225).
  EXPECT_NEAR(sky.seen_radiance(sky.toward_sun).x / 2, 7.25, 0.02);
}

TEST(Sky, AnEvenMapIsScaledByTheRadiance) {
  const Sky sky{
      .model = SkyModel::map, .radiance = Rgb(2), .map_width = 4, .map_height = 2, .map = std::vector(8, Rgb(3))};
  EXPECT_EQ(sky.gathered_radiance({0, 0, 1}), Rgb(6));
}

TEST(Sun, StandsDueSouthAtTheSolsticeNoon) {
  const Vec3d toward = toward_sun(51.5, 0, sys_days(2026y / June / 21) + 12h + 2min);
  const Vec2d height = turn_of(90 - 51.5 + 23.44);
  EXPECT_TRUE(near(toward, {0, height.y, height.x}, 0.002));
}

TEST(Sun, RisesDueEastAtTheEquinoxOnAnyMeridian) {
  // The equation of time is then 7.5 minutes.
  EXPECT_TRUE(near(toward_sun(-34, -120, sys_days(2026y / March / 20) + 14h + 450s), {1, 0, 0}, 0.003));
}

TEST(Colour, KelvinKeepsLuminanceAndMatchesIlluminantA) {
  EXPECT_TRUE(near(colour_of_kelvin(6504), Vec3d(1), 0.06));
  EXPECT_TRUE(near(colour_of_kelvin(2856), {1.845, 0.826, 0.233}, 0.01));
  EXPECT_NEAR(luminance(colour_of_kelvin(1000)), 1, 1e-6);
}

TEST(Texture, DecodesFiltersAndWraps) {
  Texture texture{2, 1, {0, 0, 0, 0, 255, 188, 0, 255}};
  EXPECT_TRUE(near(texture.sample({0.75, 0.5}), {1, 0.5029, 0}, 1e-4));
  EXPECT_NEAR(texture.sample({0.5, 0.5}).a, 0.5, 1e-6);
  EXPECT_NEAR(texture.sample({-3, 0}).r, 0.5, 1e-6);
  texture.wrap_u = Wrap::clamp;
  EXPECT_EQ(texture.sample({1.25, 0}).r, 1);
  texture.wrap_u = Wrap::mirror;
  EXPECT_EQ(texture.sample({1.75, 0}).r, 0);
  EXPECT_EQ(texture.sample({NAN, 0}).r, 0);
}

}  // namespace
}  // namespace lambent
