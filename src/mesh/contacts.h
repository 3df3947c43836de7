#pragma once

#include <functional>
#include <optional>

#include "core/box_tree.h"
#include "mesh/mesh.h"
#include "mesh/polygon_edges.h"
#include "mesh/viewing.h"

namespace lambent {

/// A line on an element along which another surface touches, nearly touches or crosses it.
struct Contact {
  Index element;
  Vec3 from, to;
  bool parts_colours = false;  // It outlines a face of another material in the same plane, so it shows however short.
};

/// The part of the contact within `tolerance` of the outline, if that is longer than rounding could make it.
std::optional<Contact> clip(const Contact& contact, const Outline& outline, Vec3 normal, float tolerance);

/// The distance below which two things in this box are in the same place.
inline float touching_distance(const Box& box) { return 4e-6F * box.magnitude(); }

/// Chooses polygons by their indices. An empty one takes them all.
using PolygonFilter = std::function<bool(Index)>;

/// Finds where the scene's polygons meet other than along shared edges.
class ContactFinder {
 public:
  ContactFinder(const Scene& scene, const PolygonEdges& edges);

  struct Findings {
    std::vector<Contact> contacts;     // Those of an element are consecutive.
    std::vector<bool> shares_a_plane;  // For each polygon: another may overlap it in its plane.
  };
  Findings find(const Mesh& mesh, const Viewing& viewing, const PolygonFilter& wanted) const;

  /// Marks the element covered if later polygons lie on all of it. Otherwise, gives its back to the latest polygon
  /// that lies there facing the other way.
  void settle_overlap(Element& element, const Outline& outline) const;

 private:
  struct Meeting {
    Contact contact;
    Index polygon;
    bool in_plane;  // The polygon shares the element's plane, and `contact` has no ends.
  };
  void find_meetings(const Mesh& mesh, Index element, float gap, std::vector<Meeting>& found) const;
  struct Overlap {
    bool covered;
    Index behind;
  };
  Overlap overlap_at(Index own, const Outline& outline, Vec3 point) const;
  bool lie_in_one_plane(const Outline& outline, Vec3 normal, Index polygon) const;
  bool is_feature(Index corner) const;
  bool may_be_doubled(Index polygon) const;

  const Scene& scene_;
  const PolygonEdges& edges_;
  std::vector<Box> boxes_;
  BoxTree tree_;
};

}  // namespace lambent
