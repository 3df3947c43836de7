#pragma once

#include "scene/surface.h"

namespace lambent {

/// One triangle, or two in a row that share an edge. Embree builds and traces these faster than triangles.
struct Quad {
  Index triangle;
  /// Each triangle's corner that is not on the diagonal. The second is `alone` if there is no such triangle.
  std::array<std::uint8_t, 2> apexes;

  static constexpr std::uint8_t alone = 3;

  /// As Embree takes them: the diagonal joins the second and the last.
  std::array<Index, 4> vertices(const Surface& surface) const;

  /// The triangle at Embree's coordinates, and the weights of its second and third vertices there.
  std::pair<Index, Vec2> locate(float u, float v) const {
    // No branch here could be predicted.
    const int half = int(u + v > 1) & int(apexes[1] != alone);
    const Vec2 near = abs(float(half) - Vec2(u, v));
    const std::array<float, 4> weights{near.y, 1 - near.x - near.y, near.x, near.y};
    return {triangle + half, {weights[2 - apexes[half]], weights[3 - apexes[half]]}};
  }
};

/// Adds a triangle to the last quad if it can, or else as a new one.
void add_to_quads(std::vector<Quad>& quads, const Surface& surface, Index triangle);

}  // namespace lambent
