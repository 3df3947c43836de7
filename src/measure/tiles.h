#pragma once

#include <array>
#include <glm/ext/vector_uint2_sized.hpp>
#include <glm/mat3x3.hpp>
#include <memory>

#include "core/vec.h"

namespace lambent {

/// One side of a lit triangle, in the unit square that is laid over its polygon.
struct LitFacet {
  Index face;  // 2 * triangle + side.
  std::array<Vec2, 3> corners;
  std::array<Rgb, 3> light;  // Negative if it is unlit.
};

/// Which of `count` equal steps from 0 to 1 holds the place, or is nearest to it.
inline int step_at(float place, int count) {
  return int(std::min(float(count - 1), std::max(0.F, place * float(count))));
}

/// A facet and its box, in steps across a tile.
struct Listing {
  static constexpr int steps = 256;
  Index face;
  glm::u8vec2 low, high;
};

/// A rectangle of a polygon, with its own coordinates from 0 to 1. It has children, or lists the facets that may lie in
/// it, or needs neither because its plane is always good enough.
struct alignas(64) LightTile {
  glm::mat3 plane{-1, -1, -1, 0, 0, 0, 0, 0, 0};  // Takes (1, x, y) to irradiance.
  float trusted_from = 0;                         // The distance from which the plane will do.
  glm::u16vec2 split{0};                          // Columns and rows of children.
  Index listed = 0;
  std::unique_ptr<LightTile[]> children;
  std::unique_ptr<Listing[]> listings;
};

/// The tile of the whole square, whose sides are `extent` long.
LightTile make_tiles(std::span<const LitFacet> facets, Vec2 extent);

}  // namespace lambent
