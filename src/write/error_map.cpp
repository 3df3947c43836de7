#include "write/error_map.h"

#include <array>

#include "core/quantile.h"

namespace lambent {
namespace {

constexpr float dark_share = 0.1F;  // Of the median, as in the definition of the error.
/// White noise in each level of detail, relative to the finest. What is left after the last spans about 300 pixels.
constexpr std::array noise_by_level{1.F, 0.225F, 0.096F, 0.046F};
/// Three standard deviations, in medians of a normal variable's magnitude.
constexpr float significant = 3 / 0.6745F;

/// One step of the "à trous" wavelet transform (Starck and Murtagh): a binomial filter with taps `gap` pixels apart.
LinearImage smoothed(LinearImage image, int gap) {
  constexpr std::array<float, 5> taps{1.F / 16, 4.F / 16, 6.F / 16, 4.F / 16, 1.F / 16};
  const auto mirrored = [](int at, int size) {
    return std::clamp(size - 1 - std::abs(size - 1 - std::abs(at)), 0, size - 1);
  };
  for (int axis = 0; axis < 2; ++axis) {
    LinearImage turned(image.height, image.width);
    for (int y = 0; y < image.height; ++y)
      for (int x = 0; x < image.width; ++x)
        for (int k = 0; k < 5; ++k) turned.at(y, x) += taps[k] * image.at(mirrored(x + (k - 2) * gap, image.width), y);
    image = std::move(turned);
  }
  return image;
}

/// The coarsest level, and the details of each finer one that stand out from that level's noise.
LinearImage denoised(LinearImage image) {
  std::vector<Rgb> kept(image.pixels.size(), Rgb(0));
  std::vector<float> sizes(kept.size());
  float noise = 0;
  for (std::size_t level = 0; level < noise_by_level.size(); ++level) {
    LinearImage coarser = smoothed(image, 1 << level);
    for (std::size_t i = 0; i < kept.size(); ++i) sizes[i] = sum(abs(image.pixels[i] - coarser.pixels[i]));
    if (level == 0) noise = positive_median(sizes);
    const float threshold = significant * noise * noise_by_level[level];
    for (std::size_t i = 0; i < kept.size(); ++i)
      if (sizes[i] > threshold) kept[i] += image.pixels[i] - coarser.pixels[i];
    image = std::move(coarser);
  }
  for (std::size_t i = 0; i < kept.size(); ++i) image.pixels[i] += kept[i];
  return image;
}

}  // namespace

LinearImage error_map(const LinearImage& picture, const LinearImage& reference) {
  std::vector<float> truths;
  for (const Rgb pixel : reference.pixels) truths.push_back(sum(pixel));
  const float dark = dark_share * positive_median(truths);
  // A pixel's own noise in the denominator would bias the mean, so the truth there comes from its neighbourhood.
  const LinearImage level = smoothed(reference, 1);
  LinearImage difference(picture.width, picture.height);
  for (std::size_t i = 0; i < truths.size(); ++i)
    difference.pixels[i] = (picture.pixels[i] - reference.pixels[i]) / (sum(level.pixels[i]) + dark);
  LinearImage map = denoised(std::move(difference));
  for (Rgb& pixel : map.pixels) pixel = Rgb(std::min(sum(abs(pixel)), 1.F));
  return map;
}

}  // namespace lambent
