#pragma once

#include <span>
#include <vector>

#include "trace/tracer.h"

namespace lambent {

/// The zones of surface that exchange light. Each cluster of patches is divided until the light that viewers depend on
/// is spread evenly over the cells, so their number follows neither the triangle count nor the area.
class Cells {
 public:
  struct Visit {
    Vec3 position;
    Index cluster;
  };

  /// `clusters` holds the cluster of each side of each triangle. Each cell gets at most `most_visits` of the visits.
  Cells(std::span<const Index> clusters, Index cluster_count, std::span<const Visit> visits, Index most_visits);

  Index find(Index cluster, Vec3 position) const {
    Node node = nodes_[cluster];
    while (node.axis != leaf) node = nodes_[node.index + Index(position[node.axis] >= node.plane)];
    return node.index;
  }
  Index find(const Hit& hit, Vec3 position) const { return find(clusters_[2 * hit.triangle + hit.side], position); }
  /// The same for each ray of a batch that hit.
  void find(std::span<const Ray> rays, std::span<const Hit> hits, Batch<Index>& cells) const;

  Index count() const { return starts_.back(); }
  Index cluster_count() const { return Index(starts_.size() - 1); }
  /// The cluster's first cell, and the one after its last.
  std::pair<Index, Index> of_cluster(Index cluster) const { return {starts_[cluster], starts_[cluster + 1]}; }

  /// Estimated by sampling each triangle.
  std::vector<float> areas(const Surface& surface) const;

 private:
  static constexpr unsigned leaf = 3;
  struct Node {
    float plane;
    Index axis : 2;
    Index index : 30;  // A leaf's cell, or the first of two children.
  };
  void divide(Index node, std::span<Vec3> points, Index most_visits);

  std::span<const Index> clusters_;
  std::vector<Node> nodes_;
  std::vector<Index> starts_{0};  // Of each cluster's cells.
};

}  // namespace lambent
