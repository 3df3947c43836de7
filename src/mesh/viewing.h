#pragma once

#include <functional>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// How closely each place is looked at. Every length that meshing needs comes from this, so none depends on units.
struct Viewing {
  struct Zone {
    Box viewpoints;
    float pixel_angle;
    float nearest_distance;  // Nothing is taken to be seen from closer than this.
  };
  std::vector<Zone> zones;
  float typical_distance = 1;
  /// Points on what viewers see, a few pixels apart. They are dear to find, and few scenes need them.
  std::function<std::vector<Vec3>()> seen_points;

  float distance_to(const Box& box) const {
    float distance = infinity;
    for (const Zone& zone : zones) distance = std::min(distance, zone.viewpoints.distance_to(box));
    return std::max(distance, typical_distance);
  }

  /// The smallest length that a pixel can cover in the box.
  float pixel_size(const Box& box) const {
    float size = infinity;
    for (const Zone& zone : zones)
      size = std::min(size, zone.pixel_angle * std::max(zone.viewpoints.distance_to(box), zone.nearest_distance));
    return size;
  }
  float pixel_size(Vec3 point) const { return pixel_size({point, point}); }
};

}  // namespace lambent
