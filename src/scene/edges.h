#pragma once

#include <span>

#include "core/buckets.h"

namespace lambent {

/// Calls `visit(span of half-edges)` once for each edge, with every half-edge that joins its two vertices in either
/// direction, in rising order. `ends_of(half_edge)` gives a pair of vertices.
template <class EndsOf, class Visit>
void for_each_edge(std::size_t vertices, std::size_t half_edges, const EndsOf& ends_of, const Visit& visit) {
  const Buckets by_low_end(vertices, half_edges, [&](Index half_edge) {
    const auto [from, to] = ends_of(half_edge);
    return std::min(from, to);
  });
  std::vector<std::pair<Index, Index>> by_high_end;
  std::vector<Index> edge;
  for (Index vertex = 0; vertex < vertices; ++vertex) {
    by_high_end.clear();
    for (const Index half_edge : by_low_end[vertex]) {
      const auto [from, to] = ends_of(half_edge);
      by_high_end.emplace_back(std::max(from, to), half_edge);
    }
    std::sort(by_high_end.begin(), by_high_end.end());
    for (std::size_t k = 0; k < by_high_end.size(); ++k) {
      edge.push_back(by_high_end[k].second);
      if (k + 1 < by_high_end.size() && by_high_end[k + 1].first == by_high_end[k].first) continue;
      visit(std::span<const Index>(edge));
      edge.clear();
    }
  }
}

}  // namespace lambent
