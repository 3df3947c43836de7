#include "measure/light_map.h"

#include <utility>

#include "core/buckets.h"
#include "core/parallel.h"

namespace lambent {

namespace {

/// A place on its way down the tiles.
struct Search {
  LightMap::Place* place;
  const LightTile* tile;
  Vec2 at;  // In the tile's coordinates.
};

/// Finds the triangles that hold some places, and interpolates their light. Each step is taken for all of them, and
/// fetches what the next will need.
class TriangleFinder {
 public:
  explicit TriangleFinder(const LitMesh& mesh) : mesh_(mesh) {}

  void find(std::span<const Search> searches) {
    for (Index k = 0; k < searches.size(); ++k) {
      const auto [place, tile, at] = searches[k];
      place->irradiance = Rgb(-1);
      deepest_[k] = -infinity;
      const int x = step_at(at.x, Listing::steps), y = step_at(at.y, Listing::steps);
      for (const auto& [face, low, high] : std::span(tile->listings.get(), tile->listed)) {
        // No branch on the box could be predicted.
        candidates_[count_] = {k, face};
        count_ += std::size_t(((x - low.x) | (y - low.y) | (high.x - x) | (high.y - y)) >= 0);
        if (count_ == candidates_.size()) try_candidates(searches);
      }
    }
    try_candidates(searches);
  }

 private:
  struct Candidate {
    Index search, face;
  };

  void try_candidates(std::span<const Search> searches) {
    const Surface& surface = mesh_.surface;
    const std::span<const Candidate> candidates(candidates_.data(), std::exchange(count_, 0));
    for (const auto [search, face] : candidates) {
      __builtin_prefetch(&surface.triangles[face / 2]);
      __builtin_prefetch(&mesh_.light[face / 2].corners[face % 2]);
    }
    for (const auto [search, face] : candidates) {
      for (const Index vertex : surface.triangles[face / 2].vertices) __builtin_prefetch(&surface.positions[vertex]);
      for (const Index sample : mesh_.light[face / 2].corners[face % 2])
        if (sample != no_index) __builtin_prefetch(&mesh_.irradiance[sample]);
    }
    // Rounding can leave a place just outside every triangle, so it takes the one that it is deepest in.
    for (const auto [search, face] : candidates) {
      if (deepest_[search] >= 0) continue;
      LightMap::Place& place = *searches[search].place;
      Vec3 weights = surface.weights_at(face / 2, place.position);
      if (!(min_component(weights) > deepest_[search])) continue;
      deepest_[search] = min_component(weights);
      weights = max(weights, 0.F) / sum(max(weights, 0.F));
      const auto side = int(face % 2);
      place.irradiance =
          mesh_.light[face / 2].lit(side) ? mesh_.irradiance_at(face / 2, side, weights.y, weights.z) : Rgb(-1);
    }
  }

  const LitMesh& mesh_;
  std::array<float, LightMap::most_places> deepest_;
  std::array<Candidate, 64> candidates_;
  std::size_t count_ = 0;
};

}  // namespace

/// Along the polygon's longest edge. Returns the lengths of the square's sides.
Vec2 LightMap::Chart::lay_over(const Scene& scene, const Polygon& polygon) {
  const auto vertices = scene.vertices_of(polygon);
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    const Vec3 edge = scene.positions[vertices[(k + 1) % vertices.size()]] - scene.positions[vertices[k]];
    if (length_squared(edge) > length_squared(across)) across = edge;
  }
  origin = scene.positions[vertices[0]];
  across = normalize(across);
  down = cross(polygon.normal, across);
  Vec2 low(0), high(0);
  for (const Index vertex : vertices) {
    low = min(low, flatten(scene.positions[vertex]));
    high = max(high, flatten(scene.positions[vertex]));
  }
  const Vec2 extent = max(high - low, 1e-7F * (high.x - low.x));
  origin += low.x * across + low.y * down;
  across /= extent.x;
  down /= extent.y;
  return extent;
}

LightMap::LightMap(const Scene& scene, const LitMesh& mesh) : mesh_(mesh), charts_(2 * scene.polygons.size()) {
  const Buckets faces(charts_.size(), 2 * std::size_t(mesh.visible_triangles), [&](Index face) {
    const Triangle& triangle = mesh.surface.triangles[face / 2];
    return 2 * triangle.polygons[face % 2] + (shows_front(triangle, int(face % 2)) ? front : back);
  });
  parallel_for(charts_.size(), 64, [&](Index k) {
    const std::span<const Index> own = faces[k];
    if (std::ranges::none_of(own, [&](Index face) { return mesh.light[face / 2].lit(int(face % 2)); })) return;
    Chart& chart = charts_[k];
    const Vec2 extent = chart.lay_over(scene, scene.polygons[k / 2]);
    std::vector<LitFacet> facets(own.size());
    parallel_for(own.size(), 4096, [&](Index item) {
      LitFacet& facet = facets[item];
      facet.face = own[item];
      const auto& samples = mesh.light[facet.face / 2].corners[facet.face % 2];
      const std::array<Vec3, 3> corners = mesh.surface.corners(facet.face / 2);
      for (int corner = 0; corner < 3; ++corner) {
        facet.corners[corner] = chart.flatten(corners[corner]);
        facet.light[corner] = samples[0] == no_index ? Rgb(-1) : mesh.irradiance[samples[corner]];
      }
    });
    chart.root = make_tiles(facets, extent);
  });
}

void LightMap::look_up(std::span<Place> places) const {
  std::array<Search, most_places> descending, listed;
  std::size_t count = 0, listed_count = 0;
  for (Place& place : places) {
    const Chart& chart = charts_[place.face];

    descending[count++] = {&place, &chart.root, chart.flatten(place.position)};
  }
  while (count > 0) {
    for (const Search& search : std::span(descending).first(std::exchange(count, 0))) {
      const auto [place, tile, at] = search;
      if (place->distance >= tile->trusted_from) {
        place->irradiance = tile->plane[0] + at.x * tile->plane[1] + at.y * tile->plane[2];
      } else if (tile->children) {
        const int x = step_at(at.x, tile->split.x), y = step_at(at.y, tile->split.y);
        const LightTile* child = &tile->children[y * tile->split.x + x];
        __builtin_prefetch(child);

        descending[count++] = {place, child, at * Vec2(tile->split) - Vec2(x, y)};
      } else {
        for (Index k = 0; k < std::min(tile->listed, 32U); k += 8) __builtin_prefetch(&tile->listings[k]);
        listed[listed_count++] = search;
      }
    }
  }
  TriangleFinder(mesh_).find(std::span(listed).first(listed_count));
}

}  // namespace lambent
