#pragma once

#include "mesh/mesh.h"
#include "mesh/polygon_edges.h"

namespace lambent {

/// Gives the mesh a line for each edge of the scene, and returns each corner's edge on it. Open edges that overlap
/// share one line, so that T-junctions in the input are closed like any other T-vertex.
std::vector<Edge> add_lines(Mesh& mesh, const Scene& scene, const PolygonEdges& edges);

}  // namespace lambent
