#include "scene/colour.h"

namespace lambent {

const std::array<float, 256> linear_of_byte = [] {
  std::array<float, 256> table{};
  for (int byte = 0; byte < 256; ++byte) table[byte] = linear_of_srgb(float(byte) / 255);
  return table;
}();

Rgb rgb_of_xyz(Vec3d xyz) {
  return max(Rgb(dot(xyz, Vec3d(3.2406, -1.5372, -0.4986)), dot(xyz, Vec3d(-0.9689, 1.8758, 0.0415)),
                 dot(xyz, Vec3d(0.0557, -0.2040, 1.0570))),
             0.F);
}

Rgb colour_of_kelvin(double kelvin) {
  // The Planckian locus in CIE 1960 (u, v), by Krystek's rational fit (1985), good from 1000 to 15000 K.
  const double t = kelvin;
  const double u =
      (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) / (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t);
  const double v =
      (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) / (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t);
  const Rgb colour = rgb_of_xyz({1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)});
  return colour / luminance(colour);
}

}  // namespace lambent
