#include "scene/slabs.h"

#include <glm/exponential.hpp>
#include <map>

#include "core/groups.h"
#include "core/quantile.h"
#include "scene/area_samples.h"
#include "scene/edges.h"
#include "scene/painting.h"

namespace lambent {
namespace {

constexpr float thickest_slab = 0.05F;  // Metres. Triple glazing, drawn as one block, is 36 to 48 mm.
constexpr Index thickness_samples = 15;
// Of a coordinate, some tens of its rounding steps. Faces closer than this coincide.
constexpr float coincident_share = 2e-6F;

/// Glass that is joined along edges, with any opaque rim that closes it.
struct Shell {
  std::vector<Index> glass;
  double area = 0;
  double bending = 0;  // The sum over its edges of length times angle.
  bool is_open = false;
};

/// The glass, and the faces whose every vertex is on glass.
std::vector<Index> glass_and_rims(const Scene& scene) {
  std::vector<bool> on_glass(scene.positions.size());
  for (const Polygon& polygon : scene.polygons)
    if (scene.materials[polygon.material].is_glass())
      for (const Index vertex : scene.vertices_of(polygon)) on_glass[vertex] = true;
  std::vector<Index> found;
  for (Index polygon = 0; polygon < scene.polygons.size(); ++polygon)
    if (std::ranges::all_of(scene.vertices_of(scene.polygons[polygon]), [&](Index vertex) { return on_glass[vertex]; }))
      found.push_back(polygon);
  return found;
}

std::vector<Shell> find_shells(const Scene& scene) {
  const std::vector<Index> faces = glass_and_rims(scene);
  std::vector<std::pair<Index, Index>> ends;  // Of each half-edge.
  std::vector<Index> owners;                  // Into `faces`.
  for (Index face = 0; face < faces.size(); ++face) {
    const auto vertices = scene.vertices_of(scene.polygons[faces[face]]);
    for (std::size_t k = 0; k < vertices.size(); ++k)
      ends.emplace_back(vertices[k], vertices[(k + 1) % vertices.size()]);
    owners.resize(ends.size(), face);
  }
  Groups groups(faces.size());
  std::vector<float> bending(faces.size());
  std::vector<bool> has_free_edge(faces.size());
  const auto normal_at = [&](Index half_edge) { return scene.polygons[faces[owners[half_edge]]].normal; };
  const auto ends_of = [&](Index half_edge) { return ends[half_edge]; };
  for_each_edge(scene.positions.size(), ends.size(), ends_of, [&](std::span<const Index> edge) {
    float cosine = 1;  // Of planes, not of normals, since a model's faces may be wound either way.
    for (const Index half_edge : edge) {
      groups.join(owners[edge[0]], owners[half_edge]);
      cosine = std::min(cosine, std::abs(dot(normal_at(edge[0]), normal_at(half_edge))));
    }
    const float span = distance(scene.positions[ends[edge[0]].first], scene.positions[ends[edge[0]].second]);
    for (const Index half_edge : edge) bending[owners[half_edge]] += 0.5F * span * std::acos(cosine);
    if (edge.size() == 1) has_free_edge[owners[edge[0]]] = true;
  });
  const auto [shell_of, count] = std::move(groups).numbered();
  std::vector<Shell> shells(count);
  for (Index face = 0; face < faces.size(); ++face) {
    Shell& shell = shells[shell_of[face]];
    shell.area += polygon_area(scene, faces[face]);
    shell.bending += bending[face];
    if (!scene.material_of(faces[face]).is_glass()) continue;
    shell.glass.push_back(faces[face]);
    shell.is_open |= has_free_edge[face];
  }
  return shells;
}

/// How far a polygon lies along a line, in either direction. Infinite if the line misses it.
float distance_along(const Scene& scene, const Polygon& polygon, Vec3 origin, Vec3 direction) {
  const auto vertices = scene.vertices_of(polygon);
  const float slope = dot(direction, polygon.normal);
  if (slope == 0) return infinity;
  const float reach = dot(scene.positions[vertices[0]] - origin, polygon.normal) / slope;
  const Vec3 point = origin + reach * direction;
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    const Vec3 from = scene.positions[vertices[k]], to = scene.positions[vertices[(k + 1) % vertices.size()]];
    if (!(dot(cross(to - from, point - from), polygon.normal) >= 0)) return infinity;
  }
  return std::abs(reach);
}

/// The median distance from the glass to more of it, at right angles.
float thickness_of(const Scene& scene, std::span<const Index> glass) {
  Box bounds;
  for (const Index polygon : glass)
    for (const Index vertex : scene.vertices_of(scene.polygons[polygon])) bounds.add(scene.positions[vertex]);
  std::vector<float> distances;
  for (const auto& [own, position] : AreaSamples(scene, glass, thickness_samples).points) {
    float& nearest = distances.emplace_back(infinity);
    for (const Index other : glass) {
      const float gap = distance_along(scene, scene.polygons[other], position, scene.polygons[own].normal);
      if (other != own && gap > coincident_share * bounds.magnitude()) nearest = std::min(nearest, gap);
    }
  }
  return quantile(distances, 0.5F, infinity);
}

/// Thickness times bending over area is about 2 pi d / w for a square slab of width w and thickness d, but 2 for a tube
/// and 4 for a ball. Those may be a lamp's glass, whose light crosses one face only.
bool is_slab(const Scene& scene, const Shell& shell) {
  if (shell.is_open || shell.glass.empty()) return false;
  const float thickness = thickness_of(scene, shell.glass);
  return thickness <= 1.001F * thickest_slab && thickness * shell.bending < shell.area;
}

}  // namespace

void make_slabs_single_panes(Scene& scene) {
  if (std::ranges::none_of(scene.materials, &Material::is_glass)) return;
  std::map<Index, Index> halved_materials, halved_textures;
  const auto halved_texture = [&](Index whole) {
    const auto [known, is_new] = halved_textures.try_emplace(whole, scene.textures.size());
    if (is_new)
      scene.textures.push_back(
          painted_like(scene.textures[whole], [&](Vec2 uv) { return sqrt(scene.textures[whole].sample(uv)); }));
    return known->second;
  };
  std::vector<Index> in_slabs, uses(scene.materials.size());
  for (const Polygon& polygon : scene.polygons) ++uses[polygon.material];
  for (const Shell& shell : find_shells(scene))
    if (is_slab(scene, shell)) in_slabs.insert(in_slabs.end(), shell.glass.begin(), shell.glass.end());
  for (const Index polygon : in_slabs) --uses[scene.polygons[polygon].material];
  for (const Index polygon : in_slabs) {
    Index& material = scene.polygons[polygon].material;
    // A material is copied only if single sheets use it too.
    const auto [known, is_new] =
        halved_materials.try_emplace(material, uses[material] > 0 ? Index(scene.materials.size()) : material);
    if (is_new) {
      if (uses[material] > 0) scene.materials.push_back(scene.materials[material]);
      Material& half = scene.materials[known->second];
      half.transmittance = sqrt(half.transmittance);
      if (half.transmittance_texture != no_index)
        half.transmittance_texture = halved_texture(half.transmittance_texture);
    }
    material = known->second;
  }
}

}  // namespace lambent
