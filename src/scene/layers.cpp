#include "scene/layers.h"

#include <cassert>

namespace lambent {
namespace {

struct Layer {
  Index material;
  bool reversed;
};

/// Reversal keeps the first corner, and so the diagonals of the polygon's fan.
Index corner_of(const Polygon& polygon, Index k, bool reversed) {
  return polygon.first_corner + (reversed ? (polygon.corner_count - k) % polygon.corner_count : k);
}

}  // namespace

void add_layers(Scene& scene, std::span<const Finish> finishes) {
  assert(scene.materials.size() == finishes.size());
  std::vector<std::vector<Layer>> layers(finishes.size());
  for (Index k = 0; k < finishes.size(); ++k) {
    const auto add = [&](Index material) {
      // The later of two coincident faces is the surface, so the back goes first.
      if (finishes[k].emits_from_back && scene.materials[material].emits()) layers[k].push_back({material, true});
      layers[k].push_back({material, false});
    };
    add(k);
    if (const std::optional<Material>& pane = finishes[k].pane) {
      scene.materials.push_back(*pane);
      add(scene.materials.size() - 1);
    }
  }
  if (std::ranges::all_of(layers, [](const auto& some) { return some.size() == 1; })) return;

  std::vector<Polygon> polygons;
  std::vector<Index> sources;  // For each new corner, the old one.
  std::vector<Vec3> normals;
  for (const Polygon& polygon : scene.polygons) {
    for (const auto [material, reversed] : layers[polygon.material]) {
      const float sign = reversed ? -1 : 1;
      polygons.push_back({Index(sources.size()), polygon.corner_count, material, polygon.object, sign * polygon.normal,
                          polygon.smooth});
      for (Index k = 0; k < polygon.corner_count; ++k) {
        sources.push_back(corner_of(polygon, k, reversed));
        normals.push_back(sign * scene.corner_normals[sources.back()]);
      }
    }
  }
  const auto follow = [&]<class Value>(std::vector<Value>& values) {
    std::vector<Value> laid(values.empty() ? 0 : sources.size());
    for (std::size_t k = 0; k < laid.size(); ++k) laid[k] = values[sources[k]];
    values = std::move(laid);
  };
  follow(scene.corner_positions);
  follow(scene.corner_uvs);
  follow(scene.corner_colours);
  scene.corner_normals = std::move(normals);
  scene.polygons = std::move(polygons);
}

bool is_added_back(const Scene& scene, Index polygon) {
  if (polygon + 1 == scene.polygons.size() || !scene.material_of(polygon).emits()) return false;
  const Polygon &own = scene.polygons[polygon], &next = scene.polygons[polygon + 1];
  if (own.material != next.material || own.object != next.object || own.corner_count != next.corner_count) return false;
  for (Index k = 0; k < own.corner_count; ++k)
    if (scene.corner_positions[corner_of(own, k, true)] != scene.corner_positions[next.first_corner + k]) return false;
  return true;
}

}  // namespace lambent
