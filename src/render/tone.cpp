#include "render/tone.h"

#include <array>
#include <glm/gtc/color_space.hpp>

#include "core/parallel.h"

namespace lambent {
namespace {

/// Fine enough to be within a tenth of a level where sRGB is steepest.
constexpr int srgb_steps = 1 << 14;
using SrgbTable = std::array<std::uint8_t, srgb_steps + 1>;

const SrgbTable& srgb_table() {
  static const SrgbTable table = [] {
    SrgbTable levels{};
    for (int k = 0; k <= srgb_steps; ++k)
      levels[k] = std::uint8_t(std::lround(255 * glm::convertLinearToSRGB(Rgb(float(k) / srgb_steps)).x));
    return levels;
  }();
  return table;
}

Srgb look_up(const SrgbTable& table, Rgb linear) {
  const auto level = [&](float x) { return table[x > 0 ? (int(std::min(x, 1.F) * (2 * srgb_steps)) + 1) / 2 : 0]; };
  return {level(linear.r), level(linear.g), level(linear.b)};
}

}  // namespace

float automatic_exposure(std::span<const Rgb> radiance) {
  // Clamping to these percentiles keeps lamps, windows and deep corners from swaying the mean.
  constexpr double dark_share = 0.3, bright_share = 0.9;
  // In a picture that is mostly dark, the lit part is the subject, and must not burn out.
  constexpr float most_for_bright = 1.0F;
  std::vector<float> levels;
  for (const Rgb& pixel : radiance)
    if (const float level = luminance(pixel); level > 0 && level < infinity) levels.push_back(level);
  if (levels.empty()) return 1;
  std::ranges::sort(levels);
  const auto percentile = [&](double share) { return levels[std::size_t(share * double(levels.size()))]; };
  const float dark = percentile(dark_share), bright = percentile(bright_share);
  double logs = 0;
  for (const float level : levels) logs += std::log(std::clamp(level, dark, bright));
  return std::min(middle_grey / float(std::exp(logs / double(levels.size()))), most_for_bright / bright);
}

Bitmap tone_map(const LinearImage& radiance, float exposure) {
  constexpr std::size_t block = 1 << 15;
  const SrgbTable& table = srgb_table();
  Bitmap bitmap(radiance.width, radiance.height);
  parallel_for(bitmap.pixels.size(), block,
               [&](std::size_t i) { bitmap.pixels[i] = look_up(table, tone_curve(exposure * radiance.pixels[i])); });
  return bitmap;
}

Srgb to_srgb(Rgb linear) { return look_up(srgb_table(), linear); }
Rgb from_srgb(Srgb colour) { return glm::convertSRGBToLinear(Rgb(colour) / 255.F); }

}  // namespace lambent
