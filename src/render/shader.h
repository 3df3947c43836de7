#pragma once

#include "render/render.h"
#include "render/tile.h"

namespace lambent {

/// Turns what tiles see into light.
struct Shader {
  const Solution& solution;
  const Projection& projection;
  const RenderOptions& options;
  Mipmaps& mipmaps;

  /// Sets the tile's pixels in the image.
  void shade(const Tile& tile, LinearImage& image) const;
};

}  // namespace lambent
