#pragma once

#include <array>
#include <string>

#include "image/image.h"

namespace lambent {

/// Evenly spaced sRGB stops, to be blended as they stand. Their Oklab lightness rises in equal steps.
extern const std::array<Srgb, 9> false_colour_stops;

/// The scale's colour from 0 to 1, clamped.
Srgb false_colour(float position);

struct ColourRange {
  float low = 0, high = 1;
  bool logarithmic = false;  // Needs `low` above 0.

  float position_of(float value) const;
};

/// A range with round ends that holds all but the brightest few of the pixels' luminances.
ColourRange automatic_range(const LinearImage& image, bool logarithmic);

/// Each pixel's luminance on the scale.
Bitmap false_colour(const LinearImage& image, const ColourRange& range);

/// Draws the scale, with labelled ticks and a title such as "Illuminance (lx)", over a picture's bottom edge.
/// The strip is the part of the picture with that many rows above and below it.
void draw_legend(Bitmap& strip, const ColourRange& range, const std::string& title, int above = 0, int below = 0);

}  // namespace lambent
