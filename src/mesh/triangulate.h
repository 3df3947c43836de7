#pragma once

#include "mesh/mesh.h"
#include "scene/surface.h"

namespace lambent {

/// An element's border with its T-vertices taken in, counter-clockwise.
struct BorderVertex {
  Index vertex;
  std::uint8_t edges;  // Bit k: it lies on the element's edge k. A corner has two.
};
void trace_border(const Mesh& mesh, const Element& element, bool with_t_vertices, std::vector<BorderVertex>& border);

/// Triangles that use every vertex of the border, as places in it. `shades` is empty or has a brightness for each
/// vertex; diagonals then follow the lines of equal light, which keeps the edges of shadows straight.
void triangulate_border(const Mesh& mesh, std::span<const BorderVertex> border, std::span<const float> shades,
                        std::vector<std::array<Index, 3>>& triangles);

/// The elements that are not covered, with no T-vertex left.
struct ElementSurface {
  Surface surface;
  std::vector<Index> elements;  // Each triangle's.
};
ElementSurface triangulate(const Mesh& mesh);

}  // namespace lambent
