#include "core/parallel.h"
#include "measure/face_pair.h"
#include "measure/progress.h"
#include "measure/view_methods.h"

namespace lambent {
namespace {

// The method is quadratic in facets, and its dear pairs cost in proportion to their blockers. These are a few seconds.
constexpr std::size_t most_facets = 3000;
constexpr double most_blocker_tests = 2e8;
constexpr double most_blockings = 4e4;  // At an accuracy of 1e-4.
// The quadrature's estimate of its error is cautious for smooth pairs, but not at the edges of shadows.
constexpr double tolerance_share = 0.2;
constexpr std::size_t rows_between_reports = 32;

class Facets {
 public:
  Facets(const Scene& scene, const Mesh& mesh) {
    std::vector<bool> is_twin;
    for_each_front(scene, mesh, [&](const Element& element, int side, Index object) {
      const Outline outline = mesh.outline(element);
      Convex corners;
      for (int k = 0; k < outline.count; ++k) corners.add(outline.corners[k]);
      const Vec3d across = cross(corners[2] - corners[0], corners[outline.count - 1] - corners[1]);
      if (!(length(across) > 0)) return;
      const Vec3d normal = normalize(side == 0 ? across : -across);
      all.push_back({corners, {normal, dot(normal, corners[0])}, outline.box(), length(across) / 2, object});
      is_twin.push_back(side == 1);
    });
    // A facet with everything on one side of it, like a convex room's wall, can hide nothing.
    for (std::size_t k = 0; k < all.size(); ++k)
      if (!is_twin[k] && std::ranges::any_of(all, [&](const Facet& other) { return all[k].looks_at(other); }) &&
          std::ranges::any_of(all, [&](const Facet& other) { return reaches_behind(all[k], other); }))
        dividers.push_back(&all[k]);
  }

  /// Calls `visit(other, blockers)` for each later facet that this one and it look at.
  template <class Visit>
  void for_each_partner(std::size_t index, const Visit& visit) const {
    const Facet& first = all[index];
    std::vector<const Facet*> in_view, blockers;
    std::ranges::copy_if(dividers, std::back_inserter(in_view), [&](const Facet* one) { return first.looks_at(*one); });
    for (const Facet& second : std::span(all).subspan(index + 1)) {
      if (!first.looks_at(second) || !second.looks_at(first)) continue;
      blockers.clear();
      std::ranges::copy_if(in_view, std::back_inserter(blockers),
                           [&](const Facet* one) { return may_block(*one, first, second); });
      visit(second, blockers);
    }
  }

  std::vector<Facet> all;
  std::vector<const Facet*> dividers;

 private:
  static bool reaches_behind(const Facet& facet, const Facet& other) {
    return other.outline.rises_above(facet.plane.flipped(), facet.thickness() + other.thickness());
  }

  /// Whether the blocker's box meets a box that slides and stretches from the first facet's to the second's.
  static bool meets_shaft(const Box& blocker, const Box& first, const Box& second) {
    float from = 0, to = 1;
    const auto keep_positive = [&](float at_first, float at_second) {
      if (at_first < 0) from = std::max(from, at_second < 0 ? 2 : at_first / (at_first - at_second));
      if (at_first >= 0 && at_second < 0) to = std::min(to, at_first / (at_first - at_second));
    };
    for (int axis = 0; axis < 3; ++axis) {
      keep_positive(first.high[axis] - blocker.low[axis], second.high[axis] - blocker.low[axis]);
      keep_positive(blocker.high[axis] - first.low[axis], blocker.high[axis] - second.low[axis]);
    }
    return from <= to + 1e-5F;
  }

  static bool may_block(const Facet& blocker, const Facet& first, const Facet& second) {
    return meets_shaft(blocker.box, first.box, second.box) && second.looks_at(blocker) &&
           ((blocker.looks_at(first) && reaches_behind(blocker, second)) ||
            (blocker.looks_at(second) && reaches_behind(blocker, first)));
  }
};

bool is_affordable(const Facets& facets, double accuracy) {
  if (std::pow(facets.all.size(), 2) / 2 * double(facets.dividers.size()) > most_blocker_tests) return false;
  const double most = most_blockings * std::sqrt(std::max(accuracy / 1e-4, 1.));
  double blockings = 0;
  for (std::size_t k = 0; k < facets.all.size() && blockings <= most; ++k)
    facets.for_each_partner(k, [&](const Facet&, const auto& blockers) { blockings += double(blockers.size()); });
  return blockings <= most;
}

}  // namespace

bool integrate_view_factors(const Scene& scene, const Mesh& mesh, const ViewFactorSettings& settings,
                            ViewFactors& result) {
  const bool may_decline = settings.method == ViewFactorMethod::automatic;
  if (may_decline && mesh.elements.size() > most_facets) return false;
  const Facets facets(scene, mesh);
  if (may_decline && !is_affordable(facets, result.accuracy)) return false;

  struct Exchange {
    Index from, to;
    double area;
  };
  const std::size_t count = facets.all.size(), objects = result.areas.size();
  const double tolerance = tolerance_share * result.accuracy;
  for (std::size_t done = 0; done < count; done += rows_between_reports) {
    report_progress(settings.progress, {"integrating", 1 - std::pow(1 - double(done) / double(count), 2)});
    const auto exchanges =
        parallel_collect<Exchange>(std::min(rows_between_reports, count - done), 1, [&](std::size_t k, auto& found) {
          const Facet& first = facets.all[done + k];
          facets.for_each_partner(done + k, [&](const Facet& second, const auto& blockers) {
            // A facet's errors toward all others then sum to no more than twice the tolerance.
            const double absolute = tolerance * std::min(first.area, second.area) / double(count);
            found.push_back({first.object, second.object, exchange_area(first, second, blockers, tolerance, absolute)});
          });
        });
    for (const auto& [from, to, area] : exchanges) {
      result.at(from, to) += area / result.areas[from];
      result.at(to, from) += area / result.areas[to];
    }
  }
  for (std::size_t from = 0; from < objects; ++from) {
    double rest = result.areas[from] > 0 ? 1 : 0;
    for (std::size_t to = 0; to < objects; ++to) rest -= result.at(from, to);
    result.at(from, objects) = std::max(rest, 0.);
  }
  return true;
}

}  // namespace lambent
