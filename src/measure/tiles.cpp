#include "measure/tiles.h"

#include <glm/matrix.hpp>
#include <numeric>
#include <vector>

#include "core/parallel.h"

namespace lambent {
namespace {

// A plane stands for a tile's light where its misfit, times the angle that the tile fills, is below this. Such errors
// average out over a view, and what is left is corrected with the rest of the stored light's error.
constexpr float unseen_misfit = 0.01F;
// A misfit that does not matter from any distance.
constexpr float least_misfit = 0.002F;
// More contrast than this may mean that a wall stands on the tile, and a plane would let light under it.
constexpr float most_contrast = 4;
// A few dozen facets fix a plane well enough, since all of them then judge it.
constexpr std::size_t fitted_facets = 32;
// A tile with more facets is split, into children that are about this many facets across.
constexpr std::size_t few_facets = 24;
constexpr float facets_across = 2, most_children_across = 32;
// A facet is listed in every tile that its box meets. This bounds how often, on average.
constexpr float most_listings = 32;
// For rounding, in the unit square.
constexpr float slack = 4e-7F;
constexpr std::size_t facets_worth_tasks = 4096;

/// Takes the unit square's coordinates to a tile's.
struct Window {
  Vec2 low, scale;

  Vec2 operator()(Vec2 place) const { return (place - low) * scale; }
};

/// The steps of a tile that a facet's box meets.
struct Steps {
  glm::u8vec2 low, high;
};

class TileMaker {
 public:
  TileMaker(std::span<const LitFacet> facets, Vec2 extent) : facets_(facets), extent_(extent), boxes_(facets.size()) {
    std::ranges::transform(facets, boxes_.begin(), [](const LitFacet& facet) {
      const auto [a, b, c] = facet.corners;
      return std::array{Vec2(std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y})) - slack,
                        Vec2(std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y})) + slack};
    });
  }

  void make(LightTile& tile, const Window& window, std::span<const Index> items, float listings_left) const {
    if (std::ranges::none_of(items, [&](Index item) { return facets_[item].light[0].x >= 0; })) return;
    const float misfit = fit_plane(tile.plane, window, items);
    if (misfit <= least_misfit) return;
    const Vec2 size = extent_ / window.scale;
    tile.trusted_from = std::sqrt(size.x * size.y) * misfit / unseen_misfit;
    if (items.size() > few_facets && split(tile, window, items, listings_left)) return;
    tile.listed = Index(items.size());
    tile.listings = std::make_unique_for_overwrite<Listing[]>(items.size());
    std::ranges::transform(items, tile.listings.get(), [&](Index item) {
      const auto [low, high] = steps_of(item, window, glm::ivec2(Listing::steps));
      return Listing{facets_[item].face, low, high};
    });
  }

 private:
  Steps steps_of(Index item, const Window& window, glm::ivec2 counts) const {
    const Vec2 low = window(boxes_[item][0]), high = window(boxes_[item][1]);
    return {{step_at(low.x, counts.x), step_at(low.y, counts.y)},
            {step_at(high.x, counts.x), step_at(high.y, counts.y)}};
  }

  /// Least squares through the facets' corners. Returns the largest misfit, as a share of the dimmest light.
  float fit_plane(glm::mat3& plane, const Window& window, std::span<const Index> items) const {
    float darkest = infinity, brightest = 0;
    for (const Index item : items) {
      for (const Rgb light : facets_[item].light) {
        darkest = std::min(darkest, sum(light));
        brightest = std::max(brightest, sum(light));
      }
      if (brightest > most_contrast * darkest) return infinity;
    }
    glm::mat3 moments(0), products(0);
    for (std::size_t k = 0; k < items.size(); k += items.size() / fitted_facets + 1) {
      const auto& [face, corners, light] = facets_[items[k]];
      const Vec2 size = (boxes_[items[k]][1] - boxes_[items[k]][0]) * window.scale;
      const float weight = std::min(size.x * size.y, 1.F);
      for (int corner = 0; corner < 3; ++corner) {
        const Vec3 place(1, window(corners[corner]));
        for (int term = 0; term < 3; ++term) {
          moments[term] += weight * place[term] * place;
          products[term] += weight * place[term] * light[corner];
        }
      }
    }
    plane = products * inverse(moments);
    if (!std::isfinite(sum(plane * Vec3(1)))) return infinity;
    float worst = 0;
    for (const Index item : items) {
      for (int corner = 0; corner < 3; ++corner) {
        const Vec2 place = window(facets_[item].corners[corner]);
        const Rgb gap = plane[0] + place.x * plane[1] + place.y * plane[2] - facets_[item].light[corner];
        worst = std::max(worst, std::abs(gap.x) + std::abs(gap.y) + std::abs(gap.z));
      }
    }
    return worst / (darkest + 1e-30F);
  }

  bool split(LightTile& tile, const Window& window, std::span<const Index> items, float listings_left) const {
    Vec2 spans(0);
    for (const Index item : items) spans += min((boxes_[item][1] - boxes_[item][0]) * window.scale, 1.F);
    const glm::ivec2 counts = clamp(float(items.size()) / (spans * facets_across) + 0.5F, 1.F, most_children_across);
    if (counts == glm::ivec2(1)) return false;
    std::vector<Steps> steps(items.size());
    std::ranges::transform(items, steps.begin(), [&](Index item) { return steps_of(item, window, counts); });
    const auto for_each_listing = [&](const auto& visit) {
      for (std::size_t k = 0; k < items.size(); ++k)
        for (int y = steps[k].low.y; y <= steps[k].high.y; ++y)
          for (int x = steps[k].low.x; x <= steps[k].high.x; ++x) visit(y * counts.x + x, items[k]);
    };
    const int children = counts.x * counts.y;
    std::vector<Index> starts(children + 2);
    for_each_listing([&](int child, Index) { ++starts[child + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    listings_left *= float(items.size()) / float(starts.back());
    if (listings_left < 1) return false;
    std::vector<Index> sorted(starts.back());
    for_each_listing([&](int child, Index item) { sorted[starts[child + 1]++] = item; });
    tile.split = counts;
    tile.children = std::make_unique<LightTile[]>(children);
    const Vec2 scale = window.scale * Vec2(counts);
    parallel_for(children, items.size() > facets_worth_tasks ? 1 : children, [&](int k) {
      make(tile.children[k], {window.low + Vec2(k % counts.x, k / counts.x) / scale, scale},
           std::span(sorted).subspan(starts[k], starts[k + 1] - starts[k]), listings_left);
    });
    return true;
  }

  std::span<const LitFacet> facets_;
  Vec2 extent_;
  std::vector<std::array<Vec2, 2>> boxes_;
};

}  // namespace

LightTile make_tiles(std::span<const LitFacet> facets, Vec2 extent) {
  std::vector<Index> items(facets.size());
  std::iota(items.begin(), items.end(), 0);
  LightTile root;
  TileMaker(facets, extent).make(root, {Vec2(0), Vec2(1)}, items, most_listings);
  return root;
}

}  // namespace lambent
