#include "light/cells.h"

#include <utility>

#include "core/buckets.h"
#include "core/sampling.h"

namespace lambent {

Cells::Cells(std::span<const Index> clusters, Index cluster_count, std::span<const Visit> visits, Index most_visits)
    : clusters_(clusters), nodes_(cluster_count) {
  const Buckets by_cluster(cluster_count, visits.size(), [&](Index k) { return visits[k].cluster; });
  std::vector<Vec3> points;
  for (Index cluster = 0; cluster < cluster_count; ++cluster) {
    points.clear();
    for (const Index k : by_cluster[cluster]) points.push_back(visits[k].position);
    starts_.push_back(starts_.back());
    divide(cluster, points, most_visits);
  }
}

void Cells::divide(Index node, std::span<Vec3> points, Index most_visits) {
  if (points.size() <= most_visits) {
    nodes_[node] = {0, leaf, starts_.back()++};
    return;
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
  divide(first, points.first(half), most_visits);
  divide(first + 1, points.subspan(half), most_visits);
}

// All go down one level at a time, with no branch to mispredict, so that their waits on memory overlap.
void Cells::find(std::span<const Ray> rays, std::span<const Hit> hits, Batch<Index>& cells) const {
  Batch<std::array<float, 4>> positions;
  Batch<std::uint8_t> open;
  std::size_t count = 0;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (!hits[k]) continue;
    const Vec3 position = rays[k].at(hits[k].distance);
    positions[k] = {position.x, position.y, position.z, -infinity};
    cells[k] = clusters_[2 * hits[k].triangle + hits[k].side];
    open[count++] = std::uint8_t(k);
  }
  while (count > 0) {
    for (const std::uint8_t k : std::span(open.data(), std::exchange(count, 0))) {
      const Node node = nodes_[cells[k]];
      cells[k] = node.index + Index(positions[k][node.axis] >= node.plane);
      open[count] = k;
      count += std::size_t(node.axis != leaf);
    }
  }
}

std::vector<float> Cells::areas(const Surface& surface) const {
  constexpr float points_for_a_cell = 12;
  std::vector<float> triangle_areas(surface.triangles.size());
  std::vector<float> cluster_areas(cluster_count());
  for (Index face = 0; face < clusters_.size(); ++face) {
    if (face % 2 == 0) triangle_areas[face / 2] = surface.area(face / 2);
    cluster_areas[clusters_[face]] += triangle_areas[face / 2];
  }
  std::vector<float> result(count());
  for (Index face = 0; face < clusters_.size(); ++face) {
    const Index cluster = clusters_[face];
    const float area = triangle_areas[face / 2];
    const Index cells = starts_[cluster + 1] - starts_[cluster];
    if (cells == 1 || area == 0) {
      result[find(cluster, Vec3(0))] += area;
      continue;
    }
    const auto [a, b, c] = surface.corners(face / 2);
    const auto points = Index(1 + points_for_a_cell * float(cells) * area / cluster_areas[cluster]);
    for (Index k = 0; k < points; ++k) {
      const Vec2 u = even_point(k, mix_bits(face));
      result[find(cluster, mix(a, mix(b, c, u.x), std::sqrt(u.y)))] += area / float(points);
    }
  }
  return result;
}

}  // namespace lambent
