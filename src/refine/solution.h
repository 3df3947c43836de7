#pragma once

#include <memory>

#include "core/settings.h"
#include "scene/surface.h"

namespace lambent {

struct TriangleLight {
  /// For each side and vertex, an index into `LitMesh::irradiance`; `no_index` on a side that no viewer can reach.
  std::array<std::array<Index, 3>, 2> corners;
  Index element;               // An element's triangles are consecutive.
  std::uint8_t element_edges;  // Bit k: the edge from vertex k to the next lies on the element's border.
  std::uint8_t patch_edges;    // The same for the patch's border.

  bool lit(int side) const { return corners[side][0] != no_index; }
};

/// Gouraud-shaded triangles. Radiance is emission plus reflectance times irradiance over pi.
struct LitMesh {
  Surface surface;
  /// Triangles from this one on are covered by a coincident face. They serve only to keep closed objects closed.
  Index visible_triangles = 0;
  std::vector<TriangleLight> light;  // One for each triangle.
  std::vector<Rgb> irradiance;       // Each belongs to one position and one shading normal.

  Rgb irradiance_at(Index triangle, int side, float u, float v) const {
    if (!light[triangle].lit(side)) return Rgb(0);
    const auto& corners = light[triangle].corners[side];
    return (1 - u - v) * irradiance[corners[0]] + u * irradiance[corners[1]] + v * irradiance[corners[2]];
  }
};

struct Solution {
  std::shared_ptr<const Scene> scene;
  LitMesh mesh;
  SolveStats stats;
};

}  // namespace lambent
