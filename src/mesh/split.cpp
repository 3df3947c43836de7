#include "mesh/split.h"

namespace lambent {
namespace {

// A vertex this near an edge's middle, as a share of its length, serves as the midpoint: slivers are worse than skew.
constexpr float midpoint_snap = 0.17F;
// An element this many times longer than wide is only cut across.
constexpr float thin_aspect = 1.9F;

struct Side {
  Edge edge;
  bool on_patch_border;
};

struct Ring {
  std::array<Side, 6> sides;
  int count = 0;

  void add(const Side& side) { sides[count++] = side; }
};

Side side_of(const Element& element, int k) { return {element.edges[k], ((element.patch_edges >> k) & 1) != 0}; }

Index stop_on(Mesh& mesh, const Edge& edge, float along, float snap) {
  const Vec3 first = mesh.positions[mesh.stops[edge.first_stop].vertex];
  const Vec3 last = mesh.positions[mesh.stops[edge.last_stop].vertex];
  const float t = mesh.runs_forward(edge) ? along : 1 - along;
  const Vec3 target = first + t * (last - first);
  Index before = edge.first_stop;
  Index nearest = no_index;
  float nearest_distance = square(snap);
  mesh.for_each_inner_stop(edge, [&](Index stop) {
    const Vec3 offset = mesh.positions[mesh.stops[stop].vertex] - target;
    if (dot(offset, last - first) < 0) before = stop;
    if (length_squared(offset) <= nearest_distance)
      std::tie(nearest, nearest_distance) = std::pair(stop, length_squared(offset));
  });
  return nearest != no_index ? nearest : insert_stop(mesh, before, target);
}

/// The side's two parts, in its own direction.
std::array<Side, 2> divide(Mesh& mesh, const Side& side, float along, float snap) {
  const Edge& edge = side.edge;
  const Index stop = stop_on(mesh, edge, along, snap);
  Edge early{edge.vertex, edge.first_stop, stop};
  Edge late{mesh.stops[stop].vertex, stop, edge.last_stop};
  if (!mesh.runs_forward(edge)) {
    std::swap(early.first_stop, late.first_stop);
    std::swap(early.last_stop, late.last_stop);
  }
  return {{{early, side.on_patch_border}, {late, side.on_patch_border}}};
}

std::array<Side, 2> halve(Mesh& mesh, const Side& side) {
  const Vec3 span =
      mesh.positions[mesh.stops[side.edge.last_stop].vertex] - mesh.positions[mesh.stops[side.edge.first_stop].vertex];
  return divide(mesh, side, 0.5F, midpoint_snap * length(span));
}

/// A new line, from each end.
std::array<Side, 2> chord(Mesh& mesh, Index from, Index to) {
  const Edge edge = mesh.add_line(from, to);
  return {{{edge, false}, {{to, edge.first_stop, edge.last_stop}, false}}};
}

/// Makes the children of one element, which inherit all but its edges.
class Brood {
 public:
  Brood(Mesh& mesh, const Element& model, Index parent)
      : mesh_(mesh), model_(model), children_{parent, Index(mesh.elements.size()), 0} {}

  void add(std::span<const Side> sides) {
    Element element = model_;
    element.count = std::uint8_t(sides.size());
    element.patch_edges = 0;
    for (std::size_t k = 0; k < sides.size(); ++k) {
      element.edges[k] = sides[k].edge;
      element.patch_edges |= std::uint8_t(int(sides[k].on_patch_border) << k);
    }
    const bool replaces = children_.count++ == 0 && children_.parent != no_index;
    (replaces ? mesh_.elements[children_.parent] : mesh_.elements.emplace_back()) = element;
  }

  /// A pentagon loses the ear that leaves the best pair of shapes.
  void add(const Ring& ring) {
    if (ring.count <= 4) return add(std::span(ring.sides.data(), ring.count));
    const auto side = [&](int k) { return ring.sides[k % 5]; };
    const auto corner = [&](int k) { return mesh_.positions[side(k).edge.vertex]; };
    const auto turn = [&](int a, int b, int c) { return length(cross(corner(b) - corner(a), corner(c) - corner(a))); };
    int best = 0;
    float best_score = -1;
    for (int k = 0; k < 5; ++k) {
      const float score = std::min({turn(k, k + 1, k + 2), turn(k, k + 2, k + 3), turn(k + 4, k, k + 2)}) /
                          distance(corner(k), corner(k + 2));
      if (score > best_score) std::tie(best, best_score) = std::pair(k, score);
    }
    const auto cut = chord(mesh_, side(best).edge.vertex, side(best + 2).edge.vertex);
    add(std::array{side(best), side(best + 1), cut[1]});
    add(std::array{cut[0], side(best + 2), side(best + 3), side(best + 4)});
  }

  /// A quad at each corner, between the midpoints and the centre. `Sides` is scratch space of the ring's size.
  template <class Sides>
  void add_corner_quads(std::span<const Side> sides, Sides halves, Sides spokes) {
    const std::size_t count = sides.size();
    Vec3d centre(0);
    for (std::size_t k = 0; k < count; ++k) {
      halves[k] = halve(mesh_, sides[k]);
      centre += mesh_.positions[halves[k][1].edge.vertex];
    }
    const Index hub = mesh_.add_vertex(centre / double(count), false);
    for (std::size_t k = 0; k < count; ++k) spokes[k] = chord(mesh_, halves[k][1].edge.vertex, hub);
    for (std::size_t k = 0, before = count - 1; k < count; before = k++)
      add(std::array{halves[k][0], spokes[k][0], spokes[before][1], halves[before][1]});
  }

  /// Triangles about the centre, which are sound even where corners lie in a line.
  void add_fan(std::span<const Side> sides) {
    Vec3d centre(0);
    for (const Side& side : sides) centre += mesh_.positions[side.edge.vertex];
    const Index hub = mesh_.add_vertex(centre / double(sides.size()), false);
    std::vector<std::array<Side, 2>> spokes;
    spokes.reserve(sides.size());
    for (const Side& side : sides) spokes.push_back(chord(mesh_, side.edge.vertex, hub));
    for (std::size_t k = 0; k < sides.size(); ++k)
      add(std::array{sides[k], spokes[(k + 1) % sides.size()][0], spokes[k][1]});
  }

  Children children() const { return children_; }

 private:
  Mesh& mesh_;
  Element model_;
  Children children_;
};

Children split_across(Mesh& mesh, Index element, const Outline& outline, BorderPoint from, BorderPoint to) {
  const auto room = [&](BorderPoint point) {
    return point.along == 0 ? infinity : 2 * std::min(point.along, 1 - point.along) * length(outline.edge(point.edge));
  };
  return split_between(mesh, element, from, to, midpoint_snap * std::min(room(from), room(to)), false);
}

Children split_triangle_by_shape(Mesh& mesh, Index element, const Outline& outline,
                                 const std::array<float, 4>& lengths) {
  const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.begin() + 3);
  const float height = 2 * outline.area() / *longest;
  if (*longest < 1.5F * thin_aspect * height) return split_in_four(mesh, element);
  const int base = int(longest - lengths.begin());
  if (const int tip = int(shortest - lengths.begin()); *shortest < thin_aspect * height || *shortest < 0.05F * *longest)
    return split_across(mesh, element, outline, {(tip + 1) % 3, 0.5F}, {(tip + 2) % 3, 0.5F});
  // An obtuse sliver becomes two needles at the foot of its height.
  const int apex = (base + 2) % 3;
  const float foot = dot(outline.corners[apex] - outline.corners[base], outline.edge(base)) / square(*longest);
  return split_across(mesh, element, outline, {apex, 0}, {base, std::clamp(foot, 0.04F, 0.96F)});
}

}  // namespace

void add_polygon(Mesh& mesh, std::span<const Edge> edges, Index polygon, bool subdivide) {
  Brood brood(mesh, {.polygons = {polygon, polygon}}, no_index);
  if (edges.size() <= 4) {
    Ring ring;
    for (const Edge& edge : edges) ring.add({edge, true});
    return brood.add(ring);
  }
  std::vector<Side> sides;
  for (const Edge& edge : edges) sides.push_back({edge, true});
  const std::vector<std::array<Side, 2>> scratch(sides.size());
  subdivide ? brood.add_corner_quads(sides, scratch, scratch) : brood.add_fan(sides);
}

Children split_in_four(Mesh& mesh, Index element) {
  const Element parent = mesh.elements[element];
  Brood brood(mesh, parent, element);
  std::array<std::array<Side, 2>, 4> halves{};
  std::array<std::array<Side, 2>, 4> chords{};
  if (parent.count == 4) {
    brood.add_corner_quads(std::array{side_of(parent, 0), side_of(parent, 1), side_of(parent, 2), side_of(parent, 3)},
                           halves, chords);
    return brood.children();
  }
  for (int k = 0; k < 3; ++k) halves[k] = halve(mesh, side_of(parent, k));
  for (int k = 0, before = 2; k < 3; before = k++) {
    chords[k] = chord(mesh, halves[k][1].edge.vertex, halves[before][1].edge.vertex);
    brood.add(std::array{halves[k][0], chords[k][0], halves[before][1]});
  }
  brood.add(std::array{chords[0][1], chords[1][1], chords[2][1]});
  return brood.children();
}

Children split_in_two(Mesh& mesh, Index element, int edge) {
  return split_across(mesh, element, mesh.outline(element), {edge, 0.5F}, {edge + 2, 0.5F});
}

Children split_by_shape(Mesh& mesh, Index element) {
  const Outline outline = mesh.outline(element);
  std::array<float, 4> lengths{};
  for (int k = 0; k < outline.count; ++k) lengths[k] = length(outline.edge(k));
  if (outline.count == 3) return split_triangle_by_shape(mesh, element, outline, lengths);
  const float even = std::max(lengths[0], lengths[2]);
  const float odd = std::max(lengths[1], lengths[3]);
  if (even > thin_aspect * odd) return split_in_two(mesh, element, 0);
  if (odd > thin_aspect * even) return split_in_two(mesh, element, 1);
  if (even * odd < 4 * outline.area()) return split_in_four(mesh, element);
  // Sheared flat, its four children would be as thin as itself.
  const int corner =
      distance(outline.corners[0], outline.corners[2]) < distance(outline.corners[1], outline.corners[3]) ? 0 : 1;
  const float ear = length(cross(outline.edge(corner), outline.edge(corner + 1))) / (2 * outline.area());
  if (ear < 0.05F || ear > 0.95F) return split_in_four(mesh, element);
  return split_between(mesh, element, {corner, 0}, {corner + 2, 0}, 0, false);
}

Children split_between(Mesh& mesh, Index element, BorderPoint from, BorderPoint to, float snap, bool contact) {
  const Element parent = mesh.elements[element];
  Ring border;
  std::array<int, 2> ends{};
  for (int k = 0; k < parent.count; ++k) {
    const Side side = side_of(parent, k);
    const BorderPoint* point = k == from.edge ? &from : (k == to.edge ? &to : nullptr);
    if (point != nullptr) ends[int(point == &to)] = border.count + int(point->along > 0);
    if (point == nullptr || point->along == 0) {
      border.add(side);
    } else {
      for (const Side& part : divide(mesh, side, point->along, snap)) border.add(part);
    }
  }
  const auto cut = chord(mesh, border.sides[ends[0]].edge.vertex, border.sides[ends[1]].edge.vertex);
  Brood brood(mesh, parent, element);
  for (int half = 0; half < 2; ++half) {
    if (contact) mesh.on_contact[cut[half].edge.vertex] = true;
    Ring ring;
    for (int k = ends[half]; k != ends[1 - half]; k = (k + 1) % border.count) ring.add(border.sides[k]);
    ring.add(cut[1 - half]);
    brood.add(ring);
  }
  return brood.children();
}

Index insert_stop(Mesh& mesh, Index before, Vec3 position) {
  const Index after = mesh.stops[before].next;
  const bool contact = mesh.on_contact[mesh.stops[before].vertex] && mesh.on_contact[mesh.stops[after].vertex];
  mesh.stops.push_back({mesh.add_vertex(position, contact), after});
  return mesh.stops[before].next = Index(mesh.stops.size() - 1);
}

bool can_split(const Outline& outline) {
  constexpr float finest = 8e-6F;  // Some 64 units in the last place.
  const Box box = outline.box();
  const float least = finest * box.magnitude();
  const float diameter = length(box.size());
  return diameter > 8 * least && outline.area() > least * diameter;
}

}  // namespace lambent
