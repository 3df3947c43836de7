#include "measure/meter.h"

#include "core/quantile.h"
#include "light/path_tracer.h"
#include "light/scouts.h"
#include "refine/settled.h"
#include "refine/survey.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// A hit's light is looked up this share of the way back, or rounding could put it behind a wall that it lies beside.
constexpr float short_of_hit = 1e-5F;
constexpr Index brightness_samples = 4096, scouting_rays = 1024;
// The brightest vertices lie right beside lamps, and reflect too little in all to be worth seeking.
constexpr float bright_quantile = 0.99F;

float find_brightest(const Scene& scene, const LitMesh& mesh) {
  float sky = 0;
  std::vector<float> reflected;
  for (Index k = 0; k < brightness_samples; ++k) {
    sky = std::max(sky, pi * luminance(scene.sky.gathered_radiance(square_to_sphere(even_point(k, 0)))));
    if (mesh.visible_triangles == 0) continue;
    const auto triangle = Index(std::uint64_t(k) * mesh.visible_triangles / brightness_samples);
    for (const int side : {front, back}) {
      const Rgb reflectance = scene.material_of(mesh.surface.triangles[triangle].polygons[side]).reflectance;
      reflected.push_back(luminance(reflectance * mesh.irradiance_at(triangle, side, 0, 0)));
    }
  }
  return std::max(sky, quantile(reflected, bright_quantile, 0));
}

}  // namespace

Meter::Meter(const Scene& scene, const LitMesh& mesh)
    : bounds(box_around(scene.positions)),
      viewing(survey_scene(scene, Coverage::anywhere).viewing),
      stored(scene, mesh),
      surface(bare_surface(scene, viewing, mesh)),
      tracer(scene, surface, BuildEffort::thorough),
      sources(tracer),
      brightest(find_brightest(scene, mesh)) {}

void Meter::scout_from(std::span<const Receiver> receivers) {
  std::vector<Hit> seen;
  for (Index k = 0; k < scouting_rays; ++k)
    if (const Hit hit = tracer.intersect(bounce(receivers[k * receivers.size() / scouting_rays], even_point(k, 0))))
      seen.push_back(hit);
  if (seen.empty()) return;
  sources.hot_spots = find_hot_spots(tracer, sources.lights, viewing.typical_distance);
  scout_hot_spots(
      sources, [&](std::size_t k, std::size_t count) { return seen[k * seen.size() / count]; },
      viewing.typical_distance);
}

Packet<Rgb> Meter::hemisphere(const Receiver& receiver, const Packet<Vec2>& u, GatherMode& mode, Random& random) const {
  const Frame frame(receiver.normal);
  Packet<Vec3> directions;
  for (int k = 0; k < packet_size; ++k) directions[k] = frame.cosine_direction(u[k]);
  return along(receiver.origin, directions, mode, random);
}

Packet<Rgb> Meter::along(Vec3 origin, const Packet<Vec3>& directions, GatherMode& mode, Random& random) const {
  Packet<Ray> rays;
  for (int k = 0; k < packet_size; ++k) rays[k] = {origin, directions[k]};
  Packet<Hit> hits;
  tracer.intersect(rays, hits, mode.coherence);
  Packet<Index> faces;
  for (int k = 0; k < packet_size; ++k) {
    if (!hits[k]) continue;
    const Triangle& triangle = surface.triangles[hits[k].triangle];
    faces[k] = 2 * triangle.polygons[hits[k].side] + (shows_front(triangle, hits[k].side) ? front : back);
    __builtin_prefetch(&tracer.scene.polygons[faces[k] / 2]);
    stored.prepare(faces[k]);
  }
  Packet<LightMap::Place> places;
  Packet<int> ray_of;
  std::size_t count = 0;
  Packet<Rgb> values;
  for (int k = 0; k < packet_size; ++k) {
    const Hit& hit = hits[k];
    const Rgb tint = tracer.transmittance(rays[k], hit.distance) *
                     (mode.guide != nullptr ? mode.guide->weight(directions[k], 1) : 1);
    if (!hit) {
      values[k] = tint * pi * tracer.scene.sky.gathered_radiance(rays[k].direction);
      continue;
    }
    mode.nearest = std::min(mode.nearest, hit.distance);
    const Vec3 position = rays[k].at(hit.distance * (1 - short_of_hit));
    values[k] = tint * reflectance_at(tracer.scene, faces[k] / 2, position);
    places[count] = {faces[k], position, hit.distance};
    ray_of[count] = k;
    count += std::size_t(sum(values[k]) > 0);
  }
  stored.look_up({places.data(), count});
  for (std::size_t k = 0; k < count; ++k) {
    const Hit& hit = hits[ray_of[k]];
    Rgb& value = values[ray_of[k]];
    if (const Rgb irradiance = places[k].irradiance; sum(irradiance) >= 0) {
      if (mode.records) mode.sightings.push_back({hit, value, irradiance});
      value *= irradiance;
    } else if (random.next() < mode.path_share) {
      value *= trace_irradiance(sources, receiver_at(tracer, hit), random.next2(), random) / mode.path_share;
    } else {
      value = Rgb(0);
    }
  }
  return values;
}

Cubature::Integrand Meter::luminances(const Receiver& receiver, GatherMode& mode, Random& random) const {
  return [&](const Packet<Vec2>& u) {
    Packet<float> values;
    std::ranges::transform(hemisphere(receiver, u, mode, random), values.begin(), luminance);
    return values;
  };
}

}  // namespace lambent
