#pragma once

#include <span>
#include <vector>

#include "core/buckets.h"
#include "mesh/outline.h"

namespace lambent {

/// A vertex on a line. Each straight line of the mesh is one chain of stops, shared by every element that borders it,
/// so a midpoint is found by its edge and never made twice, and the stops inside an edge are its T-vertices.
struct Stop {
  Index vertex;
  Index next;
};

/// An element's edge, from `vertex` to the next edge's vertex. Its stops are in the line's order, not the element's.
struct Edge {
  Index vertex;
  Index first_stop, last_stop;
};

/// A convex triangle or quad, counter-clockwise about its front polygon's normal.
struct Element {
  std::array<Edge, 4> edges;
  std::array<Index, 2> polygons;  // As in `Triangle`.
  std::uint8_t count = 0;
  std::uint8_t patch_edges = 0;  // Bit k: edge k lies on the patch's border.
  bool covered = false;          // By a later face in the same plane.
};

struct Mesh {
  std::vector<Vec3> positions;
  /// Whether another surface may touch or cross at the vertex, so that light can differ from element to element there.
  std::vector<bool> on_contact;
  std::vector<Stop> stops;
  std::vector<Element> elements;

  Index add_vertex(Vec3 position, bool contact) {
    positions.push_back(position);
    on_contact.push_back(contact);
    return Index(positions.size() - 1);
  }

  /// A new line, as an edge that leaves `from`.
  Edge add_line(Index from, Index to) {
    const auto first = Index(stops.size());
    stops.push_back({from, first + 1});
    stops.push_back({to, no_index});
    return {from, first, first + 1};
  }

  bool runs_forward(const Edge& edge) const { return stops[edge.first_stop].vertex == edge.vertex; }

  /// Calls `visit(stop)` for the stops strictly inside the edge, in the line's order.
  template <class Visit>
  void for_each_inner_stop(const Edge& edge, const Visit& visit) const {
    for (Index stop = stops[edge.first_stop].next; stop != edge.last_stop; stop = stops[stop].next) visit(stop);
  }

  Outline outline(const Element& element) const {
    Outline result;
    result.count = element.count;
    for (int k = 0; k < element.count; ++k) result.corners[k] = positions[element.edges[k].vertex];
    return result;
  }
  Outline outline(Index element) const { return outline(elements[element]); }

  /// Each vertex's corners, as 4 * element + k.
  Buckets corners_by_vertex() const {
    return {positions.size(), 4 * elements.size(), [&](Index corner) {
              const Element& element = elements[corner / 4];
              return corner % 4 < element.count ? element.edges[corner % 4].vertex : no_index;
            }};
  }
};

}  // namespace lambent
