#include "radiosity/cells.h"

#include <utility>

#include "core/buckets.h"
#include "core/parallel.h"
#include "transport/tuning.h"

namespace lambent {

Cells::Cells(const Walks& walks, Index most_visits) {
  // Observers are grouped only to tell how bright their surroundings are, which takes many walks each.
  constexpr Index deepest_observers = 8;
  const auto clusters = Index(walks.observers_cluster()) + 1;
  const Buckets by_cluster(clusters, walks.visits.size(), [&](Index k) { return Index(walks.visits[k].cluster); });
  Index count = 0;
  for (Index cluster = 0; cluster < clusters; ++cluster) {
    const bool is_observers = cluster + 1 == clusters;
    Index depth = std::bit_width(by_cluster[cluster].size() / (is_observers ? 8 * most_visits : most_visits));
    if (is_observers) depth = std::min(depth, deepest_observers);
    trees_.push_back({std::exchange(count, count + (1U << depth)), depth});
  }
  splits_.resize(count);
  widths.resize(count);
  parallel_blocks(clusters, 16, [&](std::size_t begin, std::size_t end) {
    std::vector<Point> points;
    for (auto k = Index(begin); k < end; ++k) {
      const Tree tree = trees_[ClusterId(k)];
      const auto visits = by_cluster[k];
      points.clear();
      const std::size_t stride = std::max<std::size_t>((visits.size() >> tree.depth) / most_visits, 1);
      for (std::size_t v = 0; v < visits.size() && tree.depth > 0; v += stride) {
        const Walks::Visit& visit = walks.visits[visits[v]];
        const Index next = visits[v] + visit.to_next;
        const Rgb reflected = visit.to_next != 0 ? walks.visits[next].throughput * walks.light[next] : Rgb(0);
        points.push_back({visit.position,
                          {k + 1 < clusters ? std::log(visit.distance + 1e-20F) : 0,
                           std::sqrt(sum(walks.light[visits[v]] + reflected)), float(visit.direction.x),
                           float(visit.direction.y), float(visit.direction.z)}});
      }
      divide(tree, 1, points, k + 1 < clusters ? walks.transport.cluster_bounds[ClusterId(k)] : Box{Vec3(0), Vec3(0)});
    }
  });
}

// A cell's mean is wrong for a viewer who sees only a part of it, such as the dim edge of a slat. So the longest axis
// gives way to one along which the visits' light, or where they came from, changes (as in a regression tree).
int Cells::best_axis(std::span<const Point> points) {
  constexpr std::size_t most_points = 256, features = std::tuple_size_v<decltype(Point::features)>;
  const std::size_t stride = points.size() / most_points + 1;
  Vec3 total(0), squares(0);
  std::array<Vec2, features> moments{};
  std::array<Vec3, features> products{};
  float count = 0;
  for (std::size_t k = 0; k < points.size(); k += stride, ++count) {
    const Vec3 offset = points[k].position - points[0].position;
    total += offset;
    squares += offset * offset;
    for (std::size_t f = 0; f < features; ++f) {
      const float feature = points[k].features[f];
      moments[f] += Vec2(feature, square(feature));
      products[f] += feature * offset;
    }
  }
  const Vec3 variances = max(squares - total * total / count, 0.F);
  Vec3 explained(0);
  for (std::size_t f = 0; f < features; ++f) {
    const Vec3 covariances = products[f] - total * moments[f].x / count;
    const float variance = std::max(moments[f].y - square(moments[f].x) / count, 1e-4F * moments[f].y);
    // Chance alone explains about one part in `count`.
    explained +=
        max(covariances / (variances + 1e-30F) * covariances / (variance + 1e-30F) - tuned::axis_chance / count, 0.F);
  }
  // An axis that is only rounding's thickness explains nothing.
  const Vec3 lengths = sqrt(variances / (max_component(variances) + 1e-36F));
  return longest_axis(tuned::axis_length * lengths + explained * glm::step(Vec3(1e-3F), lengths));
}

void Cells::divide(Tree tree, Index node, std::span<Point> points, Box bounds) {
  if (node >> tree.depth != 0) {
    const Vec3 size = max(bounds.size(), 0.F);
    widths[CellId(tree.first + node - (1U << tree.depth))] =
        std::sqrt(std::max({size.x * size.y, size.y * size.z, size.z * size.x}));
    return;
  }
  const int axis = best_axis(points);
  const std::size_t half = points.size() / 2;
  std::nth_element(points.begin(), points.begin() + std::ptrdiff_t(half), points.end(),
                   [axis](const Point& a, const Point& b) { return (&a.position.x)[axis] < (&b.position.x)[axis]; });
  const float plane = points[half].position[axis];
  splits_[tree.first + node] = {plane, axis};
  Box low = bounds, high = bounds;
  low.high[axis] = std::min(plane, bounds.high[axis]);
  high.low[axis] = std::max(plane, bounds.low[axis]);
  const auto first = [&] { divide(tree, 2 * node, points.first(half), low); };
  const auto second = [&] { divide(tree, 2 * node + 1, points.subspan(half), high); };
  constexpr std::size_t worth_a_task = 8192;
  if (points.size() > worth_a_task) return in_parallel(first, second);
  first();
  second();
}

// All go down one level at a time, with no branch to mispredict, so that their waits on memory overlap.
void Cells::find(std::span<const Arrival> arrivals, std::span<CellId> cells) const {
  struct Search {
    Index arrival, first, node, leaves;
  };
  constexpr std::size_t batch = 64;
  std::array<Search, batch> open;
  for (std::size_t begin = 0; begin < arrivals.size(); begin += batch) {
    std::size_t count = 0;
    for (auto k = Index(begin); k < std::min(begin + batch, arrivals.size()); ++k) {
      if (!arrivals[k].hit) continue;
      const auto [first, depth] = trees_[arrivals[k].cluster];
      cells[k] = CellId(first);
      open[count] = {k, first, 1, 1U << depth};
      count += std::size_t(depth > 0);
    }
    while (count > 0) {
      for (Search search : std::span(open.data(), std::exchange(count, 0))) {
        const Split split = splits_[search.first + search.node];
        search.node = 2 * search.node + Index((&arrivals[search.arrival].position.x)[split.axis] >= split.plane);
        cells[search.arrival] = CellId(search.first + search.node - search.leaves);
        open[count] = search;
        count += std::size_t(search.node < search.leaves);
      }
    }
  }
}

}  // namespace lambent
