#pragma once

#include "mesh/triangulate.h"
#include "mesh/viewing.h"

namespace lambent {

/// Connected groups of the sides of elements, each indexed by 2 * element + side. No group crosses a contact.
struct Regions {
  /// Neighbours that lie close together and face the same way, so that dense geometry can share its light.
  std::vector<Index> cluster;
  Index cluster_count = 0;
  /// All that is connected: the inside of a solid is one shell and its outside another.
  std::vector<Index> shell;
  Index shell_count = 0;
};

Regions find_regions(const Scene& scene, const Mesh& mesh, const ElementSurface& pieces, const Viewing& viewing);

}  // namespace lambent
