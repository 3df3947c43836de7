#include "write/error_map.h"

#include <gtest/gtest.h>

#include <random>

namespace lambent {
namespace {

constexpr int side = 96;

/// White, with a noise of 10% in each pixel.
LinearImage noisy_reference() {
  std::mt19937 random(1);
  std::normal_distribution<float> noise(1, 0.1F);
  LinearImage reference(side, side);
  for (Rgb& pixel : reference.pixels) pixel = Rgb(noise(random));
  return reference;
}

float mean_of(const LinearImage& map) {
  float mean = 0;
  for (const Rgb pixel : map.pixels) mean += pixel.r / float(map.pixels.size());
  return mean;
}

TEST(ErrorMap, DoesNotTakeTheReferencesNoiseForError) {
  EXPECT_LT(mean_of(error_map(LinearImage(side, side, Rgb(1)), noisy_reference())), 0.01F);
}

TEST(ErrorMap, FindsAnEvenErrorSmallerThanTheNoise) {
  EXPECT_NEAR(mean_of(error_map(LinearImage(side, side, Rgb(1.055F)), noisy_reference())), 0.05F, 0.004F);
}

TEST(ErrorMap, KeepsAThinFalseShadowSharp) {
  LinearImage picture(side, side, Rgb(1));
  picture.paste(LinearImage(2, side, Rgb(0.12F)), 40, 0);
  const LinearImage map = error_map(picture, noisy_reference());
  float on = 0, beside = 0;
  for (int y = 0; y < side; ++y) {
    on += map.at(40, y).r / side;
    beside += map.at(47, y).r / side;
  }
  EXPECT_NEAR(on, 0.8F, 0.15F);
  EXPECT_LT(beside, 0.03F);
}

TEST(ErrorMap, IsZeroForABlackPictureOfOnePixel) {
  EXPECT_EQ(error_map(LinearImage(1, 1), LinearImage(1, 1)).pixels[0], Rgb(0));
}

}  // namespace
}  // namespace lambent
