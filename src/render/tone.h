#pragma once

#include <span>

#include "image/image.h"

namespace lambent {

/// The linear value that automatic exposure gives to a picture's typical luminance.
constexpr float middle_grey = 0.22F;
/// The tone curve changes nothing below this, so textures times vertex colours stay exact there.
constexpr float tone_knee = 0.4F;
/// How soon light beyond the curve's reach fades to white.
constexpr float tone_bleach = 0.2F;

/// Exposed radiance to linear display colour in [0, 1], keeping hue. The shoulder has the form of Khronos's PBR
/// Neutral.
inline Rgb tone_curve(Rgb exposed) {
  const float peak = max_component(exposed);
  if (peak <= tone_knee) return exposed;
  const float shown = 1 - square(1 - tone_knee) / (peak + 1 - 2 * tone_knee);
  const float colourful = 1 / (tone_bleach * (peak - shown) + 1);
  return mix(Rgb(shown), exposed * (shown / peak), colourful);
}

/// The luminances of the pixels that are not black.
std::vector<float> lit_luminances(std::span<const Rgb> pixels);

/// The factor on radiance that shows these pixels well. Black pixels do not count, nor do small lamps.
float automatic_exposure(std::span<const Rgb> radiance);

/// `tone_curve(exposure * radiance)` in sRGB bytes.
Bitmap tone_map(const LinearImage& radiance, float exposure);

Srgb to_srgb(Rgb linear);
Rgb from_srgb(Srgb colour);

}  // namespace lambent
