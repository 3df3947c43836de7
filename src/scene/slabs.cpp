#include "scene/slabs.h"

#include <glm/exponential.hpp>
#include <map>

#include "core/quantile.h"
#include "scene/area_samples.h"
#include "scene/painting.h"
#include "scene/shells.h"

namespace lambent {
namespace {

constexpr float thickest_slab = 0.05F;  // Metres. Triple glazing, drawn as one block, is 36 to 48 mm.
constexpr Index thickness_samples = 15;
// Of a coordinate, some tens of its rounding steps. Faces closer than this coincide.
constexpr float coincident_share = 2e-6F;

/// The glass, and the faces whose every vertex is on glass, as those of an opaque rim are.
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
bool is_slab(const Scene& scene, const Shell& shell, std::span<const Index> glass) {
  if (std::ranges::any_of(shell.border, [&](Index polygon) { return scene.material_of(polygon).is_glass(); }))
    return false;
  double area = 0;
  for (const Index polygon : shell.polygons) area += polygon_area(scene, polygon);
  const float thickness = thickness_of(scene, glass);
  return thickness <= 1.001F * thickest_slab && thickness * shell.bending < area;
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
  for (const Shell& shell : find_shells(scene, glass_and_rims(scene))) {
    std::vector<Index> glass = shell.polygons;
    std::erase_if(glass, [&](Index polygon) { return !scene.material_of(polygon).is_glass(); });
    if (is_slab(scene, shell, glass)) in_slabs.insert(in_slabs.end(), glass.begin(), glass.end());
  }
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
