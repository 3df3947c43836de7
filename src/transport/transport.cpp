#include "transport/transport.h"

#include "core/parallel.h"
#include "scene/appearance.h"

namespace lambent {

Transport::Transport(const Tracer& tracer, std::span<const std::array<ClusterId, 2>> clusters)
    : tracer(tracer), lights(tracer), light_tree(lights), sides_(tracer.triangle_count) {
  const Scene& scene = tracer.scene;
  for (Index triangle = 0; triangle < sides_.size(); ++triangle) {
    const Box box = box_around(tracer.surface.corners(triangle));
    for (const int side : {front, back}) {
      const ClusterId cluster = clusters.empty() ? ClusterId(2 * triangle + side) : clusters[triangle][side];
      const Index material = scene.polygons[tracer.surface.triangles[triangle].polygons[side]].material;
      sides_[triangle][side] = {
          cluster, material, scene.materials[material].reflectance_texture == no_index && scene.corner_colours.empty()};
      if (Index(cluster) >= cluster_bounds.size()) cluster_bounds.resize(Index(cluster) + 1);
      cluster_bounds[cluster].add(box);
    }
  }
}

void Transport::extend(std::span<LightPath> paths, std::span<Arrival> arrivals, Coherence coherence) const {
  constexpr std::size_t batch = 64;
  std::array<Ray, batch> rays;
  std::array<Hit, batch> hits;
  for (std::size_t first = 0; first < paths.size(); first += batch) {
    const std::size_t count = std::min(batch, paths.size() - first);
    for (std::size_t k = 0; k < count; ++k) rays[k] = paths[first + k].ray;
    tracer.intersect(std::span(rays).first(count), hits, coherence);
    for (std::size_t k = 0; k < count; ++k)
      if (hits[k]) __builtin_prefetch(&sides_[hits[k].triangle]);
    for (std::size_t k = 0; k < count; ++k) {
      LightPath& path = paths[first + k];
      Arrival& arrival = arrivals[first + k];
      const Hit& hit = arrival.hit = hits[k];
      Rgb response = tracer.transmittance(rays[k], hit.distance);
      if (hit) {
        const Side side = sides_[hit.triangle][hit.side];
        arrival.position = rays[k].at(hit.distance);
        arrival.cluster = side.cluster;
        const Rgb reflectance = side.is_plain
                                    ? tracer.scene.materials[side.material].reflectance
                                    : varying_reflectance_at(tracer.scene, polygon_at(tracer, hit), arrival.position);
        arrival.albedo = max_component(reflectance);
        response *= reflectance;
      } else {
        response *= pi * lights.sky_radiance(rays[k].direction);
      }
      path.weight *= response;
      path.worth *= max_component(response);
    }
  }
}

}  // namespace lambent
