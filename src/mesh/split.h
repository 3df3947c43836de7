#pragma once

#include "mesh/mesh.h"

namespace lambent {

/// What a split made. The first child takes its parent's place, and the rest are appended.
struct Children {
  Index parent = no_index;
  Index first_appended = 0;
  int count = 0;

  Index operator[](int k) const { return k == 0 ? parent : first_appended + k - 1; }
};

/// A place on an element's border: `along` of the way down edge `edge`. 0 is the corner itself.
struct BorderPoint {
  int edge;
  float along;
};

/// Adds a convex polygon, as one element or as several about its centre. With `subdivide`, a polygon of more than
/// four corners becomes a quad for each corner.
void add_polygon(Mesh& mesh, std::span<const Edge> edges, Index polygon, bool subdivide);

/// Four children, through the midpoints and a quad's centre.
Children split_in_four(Mesh& mesh, Index element);

/// The same, except that a long thin element is only cut across, so that slivers cost no more than their length needs.
Children split_by_shape(Mesh& mesh, Index element);

/// Two children of a quad, parted by a line from the middle of this edge to the middle of the opposite one.
Children split_in_two(Mesh& mesh, Index element, int edge);

/// Cuts between two points that share no edge, reusing any vertex within `snap` of either.
Children split_between(Mesh& mesh, Index element, BorderPoint from, BorderPoint to, float snap, bool contact);

/// Adds a vertex to a line, between the stop `before` and the next, and returns its stop. No element is split.
Index insert_stop(Mesh& mesh, Index before, Vec3 position);

/// Whether single precision can still tell the children's corners apart.
bool can_split(const Outline& outline);

}  // namespace lambent
