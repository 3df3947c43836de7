#pragma once

#include "scene/scene.h"

namespace lambent {

/// How the scene's polygons meet. An edge is named by the corner that it leaves.
struct PolygonEdges {
  static constexpr Index open = no_index;         // No other polygon has the edge.
  static constexpr Index crowded = no_index - 1;  // More than two have it.

  std::vector<Index> polygon;  // Each corner's.
  std::vector<Index> twin;     // The other polygon's corner on the same edge, or one of the above.
  std::vector<Index> leader;   // The lowest corner on the same edge.

  explicit PolygonEdges(const Scene& scene);

  std::pair<Index, Index> ends(const Scene& scene, Index corner) const {
    const Polygon& shape = scene.polygons[polygon[corner]];
    const Index next = corner + 1 == shape.first_corner + shape.corner_count ? shape.first_corner : corner + 1;
    return {scene.corner_positions[corner], scene.corner_positions[next]};
  }

  /// The twin polygon's normal, turned to agree with this corner's polygon if their windings differ.
  Vec3 normal_across(const Scene& scene, Index corner) const {
    const Vec3 normal = scene.polygons[polygon[twin[corner]]].normal;
    return scene.corner_positions[corner] == scene.corner_positions[twin[corner]] ? -normal : normal;
  }
};

Box box_of(const Scene& scene, const Polygon& polygon);

}  // namespace lambent
