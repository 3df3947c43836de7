#pragma once

#include <vector>

#include "core/vec.h"

namespace lambent {

/// Pixels from the top row.
template <class Pixel>
struct Raster {
  int width = 0, height = 0;
  std::vector<Pixel> pixels;

  Raster() = default;
  Raster(int width, int height, Pixel fill = Pixel(0))
      : width(width), height(height), pixels(std::size_t(width) * height, fill) {}

  Pixel& at(int x, int y) { return pixels[std::size_t(y) * width + x]; }
  const Pixel& at(int x, int y) const { return pixels[std::size_t(y) * width + x]; }

  /// Copies `other`, which must fit, with its top left corner at (left, top).
  void paste(const Raster& other, int left, int top) {
    for (int y = 0; y < other.height; ++y) std::copy_n(&other.at(0, y), other.width, &at(left, top + y));
  }
};

using Srgb = glm::vec<3, std::uint8_t>;
using LinearImage = Raster<Rgb>;
using Bitmap = Raster<Srgb>;

}  // namespace lambent
