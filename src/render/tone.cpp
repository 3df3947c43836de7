#include "render/tone.h"

#include <array>

#include "core/parallel.h"
#include "core/quantile.h"
#include "scene/colour.h"

namespace lambent {
namespace {

/// Fine enough to be within a tenth of a level where sRGB is steepest.
constexpr int srgb_steps = 1 << 14;
using SrgbTable = std::array<std::uint8_t, srgb_steps + 1>;

const SrgbTable& srgb_table() {
  static const SrgbTable table = [] {
    SrgbTable levels{};
    for (int k = 0; k <= srgb_steps; ++k)
      levels[k] = std::uint8_t(std::lround(255 * srgb_of_linear(float(k) / srgb_steps)));
    return levels;
  }();
  return table;
}

Srgb look_up(const SrgbTable& table, Rgb linear) {
  const auto level = [&](float x) { return table[x > 0 ? (int(std::min(x, 1.F) * (2 * srgb_steps)) + 1) / 2 : 0]; };
  return {level(linear.r), level(linear.g), level(linear.b)};
}

}  // namespace

std::vector<float> lit_luminances(std::span<const Rgb> pixels) {
  std::vector<float> levels;
  for (const Rgb& pixel : pixels)
    if (const float level = luminance(pixel); level > 0 && level < infinity) levels.push_back(level);
  return levels;
}

float automatic_exposure(std::span<const Rgb> radiance) {
  // Clamping to these percentiles keeps lamps, windows and deep corners from swaying the mean.
  constexpr float dark_share = 0.3F, bright_share = 0.9F;
  // In a picture that is mostly dark, the lit part is the subject, and must not burn out.
  constexpr float most_for_bright = 1.0F;
  const std::vector<float> levels = lit_luminances(radiance);
  if (levels.empty()) return 1;
  const float dark = quantile(levels, dark_share, 1), bright = quantile(levels, bright_share, 1);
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
Rgb from_srgb(Srgb colour) { return {linear_of_byte[colour.r], linear_of_byte[colour.g], linear_of_byte[colour.b]}; }

}  // namespace lambent
