#include <gtest/gtest.h>

#include "render/false_colour.h"
#include "render/tone.h"

namespace lambent {
namespace {

TEST(Tone, CurveIsStraightThenRisesSmoothlyToWhite) {
  EXPECT_EQ(tone_curve({0.1F, 0.2F, 0.3F}), Rgb(0.1F, 0.2F, 0.3F));
  Rgb before(0);
  for (int step = 0; step < 1400; ++step) {
    const Rgb shown = tone_curve(0.01F * std::pow(1.01F, float(step)) * Rgb(1, 0.5F, 0.1F));
    ASSERT_TRUE(shown.r <= 1 && shown.r >= shown.g && shown.g >= shown.b);
    ASSERT_GT(sum(shown), sum(before));
    ASSERT_LT(max_component(shown - before), 0.011F);
    before = shown;
  }
  EXPECT_EQ(to_srgb(before), Srgb(255));
}

TEST(Tone, SrgbMatchesTheStandard) {
  EXPECT_EQ(to_srgb({0.5F, 0.18F, 0.002F}), Srgb(188, 118, 7));
  EXPECT_EQ(to_srgb({-1, 9, std::nanf("")}), Srgb(0, 255, 0));
  for (int level = 0; level < 256; ++level) EXPECT_EQ(to_srgb(from_srgb(Srgb(level))).r, level);
}

TEST(Tone, ExposureIgnoresScaleLampsAndBlack) {
  for (const float level : {1e-6F, 1.F, 1e5F}) {
    std::vector<Rgb> pixels(100, Rgb(level));
    pixels.insert(pixels.end(), 5, Rgb(1000 * level));
    pixels.insert(pixels.end(), 300, Rgb(0));
    EXPECT_NEAR(automatic_exposure(pixels) * level, middle_grey, 1e-4);
  }
  EXPECT_EQ(automatic_exposure(std::vector<Rgb>(4, Rgb(0))), 1);
}

TEST(FalseColour, GetsLighterAllTheWay) {
  for (int step = 0; step < 32; ++step)
    EXPECT_LT(luminance(from_srgb(false_colour(float(step) / 32))),
              luminance(from_srgb(false_colour(float(step + 1) / 32))));
  EXPECT_EQ(false_colour(-1), false_colour_stops.front());
  EXPECT_EQ(false_colour(2), false_colour_stops.back());
}

TEST(FalseColour, RangesAreRoundAndPlaceValues) {
  LinearImage image(100, 1, Rgb(340));
  std::fill_n(image.pixels.begin(), 20, Rgb(3));
  image.pixels.back() = Rgb(1e6F);
  const ColourRange linear = automatic_range(image, false), logarithmic = automatic_range(image, true);
  EXPECT_EQ(std::pair(linear.low, linear.high), std::pair(0.F, 500.F));
  EXPECT_EQ(std::pair(logarithmic.low, logarithmic.high), std::pair(2.F, 500.F));
  EXPECT_EQ(false_colour(LinearImage(1, 1, Rgb(125)), linear).at(0, 0), false_colour_stops[2]);
  EXPECT_EQ(false_colour(LinearImage(1, 1, Rgb(100)), {1, 10000, true}).at(0, 0), false_colour_stops[4]);
}

TEST(FalseColour, LegendHoldsTheScaleAndItsLabels) {
  Bitmap bitmap(640, 480);
  draw_legend(bitmap, {0, 500}, "Illuminance (lx)");
  for (const Srgb stop : {false_colour_stops.front(), false_colour_stops.back()})
    EXPECT_GT(std::ranges::count(bitmap.pixels, stop), 0);
  EXPECT_GT(std::ranges::count_if(bitmap.pixels, [](Srgb pixel) { return pixel.r > 100 && pixel.r == pixel.b; }), 200);
  EXPECT_EQ(bitmap.at(320, 240), Srgb(0));
}

}  // namespace
}  // namespace lambent
