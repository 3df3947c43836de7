#include "mesh/regions.h"

#include "core/groups.h"
#include "core/parallel.h"
#include "core/sampling.h"
#include "scene/edges.h"

namespace lambent {
namespace {

// A cluster's size, as a share of its distance from the viewer. The solver divides those that turn out to matter.
constexpr float cluster_angle = 0.15F;

/// Equal for sides in one cell of a grid whose normals fall in the same one of 26 directions.
std::uint64_t cluster_key(Vec3 centre, Vec3 normal, const Viewing& viewing) {
  const int level = std::ilogb(viewing.distance_to({centre, centre}) / viewing.typical_distance);
  // The offset keeps faces at round coordinates off the cells' walls.
  const Vec3 cell = floor(centre / std::ldexp(cluster_angle * viewing.typical_distance, level) + 0.37F);
  const Vec3 heading = floor(normal / max_component(abs(normal)) * 1.2F + 0.5F);
  std::uint64_t key = level;
  for (int axis = 0; axis < 3; ++axis)
    key = mix_bits(key + std::uint64_t(3 * std::int64_t(cell[axis]) + int(heading[axis])));
  return key;
}

}  // namespace

Regions find_regions(const Scene& scene, const Mesh& mesh, const ElementSurface& pieces, const Viewing& viewing) {
  const std::size_t sides = 2 * mesh.elements.size();
  std::vector<std::uint64_t> keys(sides);
  parallel_for(sides, 4096, [&](Index side) {
    const Vec3 normal = scene.polygons[mesh.elements[side / 2].polygons[front]].normal;
    keys[side] = cluster_key(mesh.outline(side / 2).centre(), side % 2 == front ? normal : -normal, viewing);
  });
  const auto ends = [&](Index half_edge) {
    const auto& vertices = pieces.surface.triangles[half_edge / 3].vertices;
    return std::pair(vertices[half_edge % 3], vertices[(half_edge + 1) % 3]);
  };
  Groups clusters(sides);
  Groups shells(sides);
  for_each_edge(mesh.positions.size(), 3 * pieces.surface.triangles.size(), ends, [&](std::span<const Index> edge) {
    const auto [from, to] = ends(edge[0]);
    if (edge.size() != 2 || (mesh.on_contact[from] && mesh.on_contact[to])) return;
    const Index flipped = ends(edge[1]).first == from ? 1 : 0;
    for (const Index side : {front, back}) {
      const Index a = 2 * pieces.elements[edge[0] / 3] + side;
      const Index b = 2 * pieces.elements[edge[1] / 3] + (side ^ flipped);
      shells.join(a, b);
      if (keys[a] == keys[b]) clusters.join(a, b);
    }
  });
  Regions regions;
  std::tie(regions.cluster, regions.cluster_count) = std::move(clusters).numbered();
  std::tie(regions.shell, regions.shell_count) = std::move(shells).numbered();
  return regions;
}

}  // namespace lambent
