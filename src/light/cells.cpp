#include "light/cells.h"

#include "core/buckets.h"
#include "core/sampling.h"

namespace lambent {

Cells::Cells(std::span<const Index> clusters, Index cluster_count, std::span<const Visit> visits, Index most_visits)
    : clusters_(clusters), nodes_(cluster_count), cells_in_cluster_(cluster_count) {
  const Buckets by_cluster(cluster_count, visits.size(), [&](Index k) { return visits[k].cluster; });
  std::vector<Vec3> points;
  for (Index cluster = 0; cluster < cluster_count; ++cluster) {
    points.clear();
    for (const Index k : by_cluster[cluster]) points.push_back(visits[k].position);
    cells_in_cluster_[cluster] = divide(cluster, points, most_visits);
  }
}

Index Cells::divide(Index node, std::span<Vec3> points, Index most_visits) {
  if (points.size() <= most_visits) {
    nodes_[node] = {0, leaf, count_++};
    return 1;
  }
  Box box;
  for (const Vec3 point : points) box.add(point);
  const int axis = longest_axis(box.size());
  const std::size_t half = points.size() / 2;
  std::nth_element(points.begin(), points.begin() + std::ptrdiff_t(half), points.end(),
                   [&](Vec3 a, Vec3 b) { return a[axis] < b[axis]; });
  const auto first = Index(nodes_.size());
  nodes_[node] = {points[half][axis], Index(axis), first};
  nodes_.resize(first + 2);
  const Index below = divide(first, points.first(half), most_visits);
  return below + divide(first + 1, points.subspan(half), most_visits);
}

std::vector<float> Cells::areas(const Surface& surface) const {
  constexpr float points_for_a_cell = 12;
  std::vector<float> triangle_areas(surface.triangles.size());
  std::vector<float> cluster_areas(cells_in_cluster_.size());
  for (Index face = 0; face < clusters_.size(); ++face) {
    if (face % 2 == 0) triangle_areas[face / 2] = surface.area(face / 2);
    cluster_areas[clusters_[face]] += triangle_areas[face / 2];
  }
  std::vector<float> result(count_);
  for (Index face = 0; face < clusters_.size(); ++face) {
    const Index cluster = clusters_[face];
    const float area = triangle_areas[face / 2];
    if (cells_in_cluster_[cluster] == 1 || area == 0) {
      result[find(cluster, Vec3(0))] += area;
      continue;
    }
    const auto [a, b, c] = surface.corners(face / 2);
    const auto points =
        Index(1 + points_for_a_cell * float(cells_in_cluster_[cluster]) * area / cluster_areas[cluster]);
    for (Index k = 0; k < points; ++k) {
      const Vec2 u = even_point(k, mix_bits(face));
      result[find(cluster, mix(a, mix(b, c, u.x), std::sqrt(u.y)))] += area / float(points);
    }
  }
  return result;
}

}  // namespace lambent
