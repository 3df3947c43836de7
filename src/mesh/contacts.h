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
  Index layer = no_index;      // The polygon in the same plane that it outlines, if any.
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

  /// Whether the element's contacts are worth a search of their own. Small elements are many, so they are searched
  /// only after the large ones, and only if one of those has met their polygon.
  bool is_large(const Mesh& mesh, Index element, const Viewing& viewing) const;
  bool was_met(Index polygon) const { return met_[polygon]; }
  /// Whether a search has found that another polygon may overlap this one in its plane.
  bool shares_a_plane(Index polygon) const { return shares_a_plane_[polygon]; }

  /// The contacts on these elements, in their order.
  std::vector<Contact> find(const Mesh& mesh, std::span<const Index> elements, const Viewing& viewing);

  struct Overlap {
    bool covered;
    Index behind;  // The latest earlier polygon that faces the other way, or else the polygon itself.
  };
  /// What single polygons do to all of this part of the polygon `own`.
  Overlap overlap_of_all(Index own, const Outline& outline) const;
  /// Whether `polygon` is the surface where it lies on `own`.
  bool covers(Index polygon, Index own) const;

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
  /// Among the polygons in the outline's plane that hold all these points.
  Overlap overlap_at(Index own, const Outline& outline, std::span<const Vec3> points) const;
  bool holds(Index polygon, Vec3 point, float touching) const;
  bool is_see_through(Index polygon, Index own) const;
  bool lie_in_one_plane(const Outline& outline, Vec3 normal, Index polygon) const;
  bool is_feature(Index corner) const;
  bool may_be_doubled(Index polygon) const;

  const Scene& scene_;
  const PolygonEdges& edges_;
  std::vector<Box> boxes_;
  BoxTree tree_;
  std::vector<bool> met_, shares_a_plane_;  // For each polygon.
};

}  // namespace lambent
