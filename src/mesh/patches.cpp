#include "mesh/patches.h"

#include <fmt/core.h>

#include "core/error.h"
#include "mesh/lines.h"
#include "mesh/split.h"

namespace lambent {
namespace {

// An automatic patch's longest edge, as a share of its distance from the viewer. Coarse patches keep the tracer small.
constexpr float patch_angle = 0.6F;

template <class FactorOf>
Mesh mesh_of_polygons(const Scene& scene, const PolygonEdges& edges, const FactorOf& factor_of) {
  Mesh mesh{scene.positions, std::vector<bool>(scene.positions.size())};
  const std::vector<Edge> lines = add_lines(mesh, scene, edges);
  mesh.elements.reserve(scene.polygons.size() * 3 / 2);
  for (Index p = 0; p < scene.polygons.size(); ++p) {
    const Polygon& polygon = scene.polygons[p];
    add_polygon(mesh, std::span(lines).subspan(polygon.first_corner, polygon.corner_count), p, factor_of(polygon) > 1);
  }
  return mesh;
}

void subdivide(Mesh& mesh, Index element, int times, Allowance& allowance) {
  if (times <= 0 || !can_split(mesh.outline(element)) || !allowance.permits(0)) return;
  const Children children = split_in_four(mesh, element);
  for (int k = 0; k < children.count; ++k) subdivide(mesh, children[k], times - 1, allowance);
}

void subdivide_by_distance(Mesh& mesh, Index element, const Viewing& viewing, Allowance& allowance) {
  const Outline outline = mesh.outline(element);
  float longest = 0;
  for (int k = 0; k < outline.count; ++k) longest = std::max(longest, length(outline.edge(k)));
  if (longest <= patch_angle * viewing.typical_distance ||
      longest <= patch_angle * viewing.distance_to(outline.box()) || !can_split(outline) ||
      !allowance.permits(mesh.elements.size()))
    return;
  const Children children = split_by_shape(mesh, element);
  for (int k = 0; k < children.count; ++k) subdivide_by_distance(mesh, children[k], viewing, allowance);
}

}  // namespace

Mesh make_patches(const Scene& scene, const PolygonEdges& edges, const Viewing& viewing,
                  std::optional<int> default_factor, Allowance allowance) {
  const auto factor_of = [&](const Polygon& polygon) {
    const int factor = scene.objects[polygon.object].mesh_factor;
    return factor > 0 ? factor : default_factor.value_or(0);
  };
  double asked = 0;
  for (const Polygon& polygon : scene.polygons)
    if (factor_of(polygon) > 1)
      asked += std::max<double>(polygon.corner_count, 4) * std::pow(4.0, factor_of(polygon) - 2);
  if (asked > double(allowance.most_elements))
    throw Error(
        fmt::format("the mesh factors ask for {:.0f} patches and memory has room for {}; lower mesh_factor or "
                    "raise --memory",
                    asked, allowance.most_elements));

  Mesh mesh = mesh_of_polygons(scene, edges, factor_of);
  for (Index element = 0, count = Index(mesh.elements.size()); element < count; ++element) {
    const Polygon& polygon = scene.polygons[mesh.elements[element].polygons[0]];
    if (const int factor = factor_of(polygon); factor == 0) {
      subdivide_by_distance(mesh, element, viewing, allowance);
    } else {
      subdivide(mesh, element, factor - (polygon.corner_count > 4 ? 2 : 1), allowance);
    }
  }
  for (Element& element : mesh.elements) element.patch_edges = 0b1111;
  return mesh;
}

Mesh make_polygon_mesh(const Scene& scene, const PolygonEdges& edges) {
  return mesh_of_polygons(scene, edges, [](const Polygon&) { return 1; });
}

}  // namespace lambent
