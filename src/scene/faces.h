#pragma once

#include "scene/draft.h"

namespace lambent {

struct Repairs {
  std::size_t no_area = 0, repeated_corners = 0, concave = 0, bent = 0;
};

/// Some of an instance's faces, and where their vertices went.
struct FaceRange {
  const Instance* instance = nullptr;
  Index first_vertex = 0;  // The place of the shape's first position among all placed positions.
  Index begin = 0, end = 0;
};

/// Convex flat polygons whose corners are still those of the shape.
struct CleanFaces {
  struct Face {
    Vec3 normal;
    Index corner_count;
    Index run;
  };
  std::vector<Face> faces;
  std::vector<Index> corners;
  Repairs repairs;
};

/// Drops faces of no area, cuts up concave and bent ones, and joins pairs of triangles that make good quads.
/// `welded` takes each placed position to the one that stands for it.
CleanFaces clean_faces(const FaceRange& range, std::span<const Vec3> positions, std::span<const Index> welded);

}  // namespace lambent
