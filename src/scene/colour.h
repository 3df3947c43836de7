#pragma once

#include <array>

#include "core/vec.h"

namespace lambent {

constexpr double lowest_kelvin = 1000, highest_kelvin = 15000;

inline float linear_of_srgb(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

inline float srgb_of_linear(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// `linear_of_srgb` for each value of a byte.
extern const std::array<float, 256> linear_of_byte;

/// From CIE 1931 XYZ. A colour outside the gamut is clipped to it.
Rgb rgb_of_xyz(Vec3d xyz);

/// A black body's colour, at a luminance of 1.
Rgb colour_of_kelvin(double kelvin);

}  // namespace lambent
