#pragma once

#include "mesh/regions.h"
#include "refine/face.h"
#include "transport/transport.h"

namespace lambent {

/// The surfaces that light travels among. Its pieces are the elements of a mesh that has been cut at contacts.
struct Domain {
  Domain(const Scene& scene, const Mesh& pieces, const Viewing& viewing);

  Face face_at(const Hit& hit) const { return face_of(triangles.elements[hit.triangle], hit.side); }
  ClusterId cluster_of(Face piece) const { return ClusterId(regions.cluster[Index(piece)]); }
  /// At a point of a piece, or of an element within it, that has these polygons.
  Receiver receiver_at(Face piece, const std::array<Index, 2>& polygons, Vec3 position) const;

  const Scene& scene;
  const ElementSurface triangles;
  const Tracer tracer;
  const Regions regions;
  Transport transport;
  std::vector<float> clearances;  // For each piece: how far off it rays must start.
};

}  // namespace lambent
