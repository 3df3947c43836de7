#pragma once

#include "light/scouts.h"
#include "mesh/polygon_edges.h"
#include "mesh/regions.h"
#include "refine/survey.h"

namespace lambent {

/// A face is one side of an element: 2 * element + side.
constexpr Index face_of(Index element, int side) { return 2 * element + Index(side); }

/// A place that viewers see, standing for some pixels.
struct Glimpse {
  Hit hit;
  float pixels;
  float pixel_size;
  Index view;         // The camera, or past their end for a walker.
  float concern = 1;  // Its weight in the stated error, so that easy open ground does not hide the error indoors.
};

/// Item k of n, spread evenly by the weights whose running sum is given.
Index spread_pick(std::span<const double> so_far, std::size_t k, std::size_t n);

/// What stays fixed while the mesh is refined. Its pieces are the elements of the initial mesh, cut at contacts.
struct Stage {
  Stage(const Scene& scene, const PolygonEdges& edges, const Survey& survey, const Mesh& pieces);

  Index face_at(const Hit& hit) const { return face_of(triangles.elements[hit.triangle], hit.side); }

  /// Glimpse k of n, spread evenly over the pixels.
  Index spread_glimpse(std::size_t k, std::size_t n) const { return spread_pick(pixels_so_far, k, n); }

  WalkStart walk_start() const {
    return [this](std::size_t k, std::size_t n) { return glimpses[spread_glimpse(k, n)].hit; };
  }

  const Scene& scene;
  const PolygonEdges& edges;
  const Survey& survey;
  ElementSurface triangles;
  Regions regions;
  Tracer tracer;
  Sources sources;
  std::vector<Index> triangle_clusters;  // For each side of each triangle.
  std::vector<float> clearances;         // For each piece: how far off it rays must start.
  std::vector<Glimpse> glimpses;
  std::vector<double> pixels_so_far;  // The running sum over the glimpses.
  double clusters_seen = 0;           // Their number if all are seen equally, and less if some fill the view.
  double sky_pixels = 0;              // Of the cameras.
  float first_bounce_variation = 0;   // Large where a patch of sun or a hidden lamp lights a whole room.
};

}  // namespace lambent
