#pragma once

#include "measure/tiles.h"
#include "refine/solution.h"

namespace lambent {

/// A lit mesh's irradiance, looked up by polygon and position. Rays can then be traced against the scene's own
/// polygons, which are far fewer than the mesh's triangles. The mesh must outlive it.
class LightMap {
 public:
  LightMap(const Scene& scene, const LitMesh& mesh);

  struct Place {
    Index face;  // 2 * polygon + side.
    Vec3 position;
    float distance;  // From which it is seen.
    Rgb irradiance;  // The answer, which is negative where the mesh has no light.
  };
  static constexpr std::size_t most_places = 16;

  /// Takes several at a time, since the mesh outgrows the caches and their waits can overlap. From a distance at which
  /// the difference would not show in a gather, the light is read off a plane fitted to that around the place.
  void look_up(std::span<Place> places) const;

  /// Speeds a look-up on that face which is soon to come.
  void prepare(Index face) const {
    __builtin_prefetch(&charts_[face].root);
    __builtin_prefetch(&charts_[face].origin);
  }

 private:
  /// Lays the unit square over one side of a polygon.
  struct alignas(128) Chart {
    LightTile root;
    Vec3 origin{0}, across{0}, down{0};

    Vec2 flatten(Vec3 position) const { return {dot(position - origin, across), dot(position - origin, down)}; }
    Vec2 lay_over(const Scene& scene, const Polygon& polygon);
  };

  const LitMesh& mesh_;
  std::vector<Chart> charts_;
};

}  // namespace lambent
