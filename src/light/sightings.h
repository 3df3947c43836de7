#pragma once

#include <span>
#include <vector>

#include "core/sampling.h"

namespace lambent {

/// How often each branch of the light tree has been seen from each cluster. Without it, a dim lamp would hardly ever be
/// sampled in a room that has a bright one behind its wall.
class Sightings {
 public:
  Sightings() = default;
  /// `clusters` holds the cluster of each side of each triangle.
  Sightings(std::span<const Index> clusters, std::size_t expected_records)
      : clusters_(clusters), counts_(std::bit_ceil(2 * expected_records + 1)) {}

  void record(Index face, Index node, bool seen) { counts_[slot(face, node)] += Vec2(1, seen ? 1 : 0); }

  bool knows(Index face) const { return face != no_index && !counts_.empty(); }

  /// 1 for a branch that was never tried. It falls quickly for one that is tried and never seen, but never to 0.
  float visibility(Index face, Index node) const {
    const Vec2 count = counts_[slot(face, node)];
    return (count.y + 1 / (count.x + 1)) / (count.x + 1);
  }

 private:
  // Two pairs that share a slot only make the sampling less apt.
  std::size_t slot(Index face, Index node) const {
    return mix_bits(std::uint64_t(clusters_[face]) << 32 | node) & (counts_.size() - 1);
  }

  std::span<const Index> clusters_;
  std::vector<Vec2> counts_;  // Tries and sightings.
};

}  // namespace lambent
