#include "mesh/lines.h"

#include "core/box_tree.h"
#include "core/groups.h"
#include "core/parallel.h"

namespace lambent {
namespace {

// Rounding, as a share of the coordinates, within which a vertex lies on a line.
constexpr float on_line = 1e-6F;

struct OpenEdge {
  Index corner;
  Vec3 from, to;
};

bool overlaps_in_line(const OpenEdge& longer, const OpenEdge& shorter, float tolerance) {
  const float span = distance(longer.from, longer.to);
  const Vec3 direction = (longer.to - longer.from) / span;
  const Vec3 a = shorter.from - longer.from;
  const Vec3 b = shorter.to - longer.from;
  if (std::max(length_squared(cross(a, direction)), length_squared(cross(b, direction))) > square(tolerance))
    return false;
  const float start = std::max(std::min(dot(a, direction), dot(b, direction)), 0.F);
  const float end = std::min(std::max(dot(a, direction), dot(b, direction)), span);
  return end - start > 16 * tolerance;
}

Buckets group_overlapping(const std::vector<OpenEdge>& open) {
  std::vector<Box> boxes(open.size());
  for (std::size_t k = 0; k < open.size(); ++k)
    boxes[k] = {min(open[k].from, open[k].to), max(open[k].from, open[k].to)};
  const BoxTree tree(boxes, 4);
  const auto pairs = parallel_collect<std::pair<Index, Index>>(open.size(), 512, [&](Index k, auto& found) {
    const OpenEdge& edge = open[k];
    const float tolerance = on_line * boxes[k].magnitude();
    const Box near = boxes[k].grown(tolerance);
    const Vec3 span = edge.to - edge.from;
    const auto meets_line = [&](const Box& box) {
      return box.overlaps(near) && length_squared(cross(box.centre() - edge.from, span)) <=
                                       length_squared(span) * square(0.5F * length(box.size()) + tolerance);
    };
    tree.search(meets_line, [&](Index other) {
      if (other != k && length_squared(open[other].to - open[other].from) <= length_squared(span) &&
          overlaps_in_line(edge, open[other], tolerance))
        found.emplace_back(k, other);
      return true;
    });
  });
  Groups groups(open.size());
  for (const auto& [a, b] : pairs) groups.join(a, b);
  return {open.size(), open.size(), [&](Index k) { return groups.find(k); }};
}

void add_shared_line(Mesh& mesh, const Scene& scene, const PolygonEdges& edges, const std::vector<OpenEdge>& open,
                     std::span<const Index> members, std::vector<Edge>& result) {
  const OpenEdge& first = open[members[0]];
  const auto place = [&](Index vertex) {
    return std::pair(dot(Vec3d(scene.positions[vertex]) - Vec3d(first.from), Vec3d(first.to - first.from)), vertex);
  };
  std::vector<std::pair<double, Index>> order;
  for (const Index member : members) {
    const auto [from, to] = edges.ends(scene, open[member].corner);
    order.insert(order.end(), {place(from), place(to)});
  }
  std::sort(order.begin(), order.end());
  order.erase(std::unique(order.begin(), order.end()), order.end());
  const auto base = Index(mesh.stops.size());
  for (const auto& [along, vertex] : order) mesh.stops.push_back({vertex, Index(mesh.stops.size() + 1)});
  mesh.stops.back().next = no_index;
  const auto stop_of = [&](Index vertex) {
    return base + Index(std::lower_bound(order.begin(), order.end(), place(vertex)) - order.begin());
  };
  for (const Index member : members) {
    const auto [from, to] = edges.ends(scene, open[member].corner);
    result[open[member].corner] = {from, std::min(stop_of(from), stop_of(to)), std::max(stop_of(from), stop_of(to))};
  }
}

}  // namespace

std::vector<Edge> add_lines(Mesh& mesh, const Scene& scene, const PolygonEdges& edges) {
  std::vector<Edge> result(edges.polygon.size());
  std::vector<OpenEdge> open;
  for (Index corner = 0; corner < result.size(); ++corner) {
    const auto [from, to] = edges.ends(scene, corner);
    if (edges.twin[corner] == PolygonEdges::open) {
      open.push_back({corner, scene.positions[from], scene.positions[to]});
    } else {
      result[corner] = edges.leader[corner] == corner ? mesh.add_line(from, to) : result[edges.leader[corner]];
      result[corner].vertex = from;
    }
  }
  const Buckets lines = group_overlapping(open);
  for (Index k = 0; k < open.size(); ++k)
    if (!lines[k].empty()) add_shared_line(mesh, scene, edges, open, lines[k], result);
  return result;
}

}  // namespace lambent
