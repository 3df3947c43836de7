#include "light/radiosity.h"

#include "core/parallel.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// A ray that reaches a cell with fewer rays goes on as a path, since its noise averages out and the cell's would not.
constexpr Index trusted_rays = 16;
constexpr Index outlook_rays = 32;
constexpr float roulette_weight = 0.25F;
constexpr int longest_path = 64;

}  // namespace

Radiosity::Radiosity(const Sources& sources, const Cells& cells, const Rows& rows, std::span<const Rgb> irradiance, bool reflects)
    : sources(sources), cells_(cells), reflects_(reflects), irradiance_(cells.count(), Rgb(-1)), outlooks_(cells.count(), {-1}) {
  parallel_for(cells.count(), 256, [&](Index cell) {
    const RowSums& sums = rows.sums[cell];
    if (sums.rays >= trusted_rays) irradiance_[cell] = irradiance[cell];
    if (sums.rays < outlook_rays) return;
    double total = sum(sums.sky);
    double squares = sums.sky_squares;
    for (const Link& link : rows.of(cell)) {
      const double brought = dot(link.reflectance(), irradiance[link.to]);
      total += brought;
      squares += brought * brought;
    }
    const double mean = total / sums.rays;
    outlooks_[cell] = {sum(sums.direct) / float(sums.rays), float(mean), float(std::sqrt(std::max(squares / sums.rays - mean * mean, 0.)))};
  });
}

Rgb Radiosity::arriving(const Ray& first_ray, const Hit& first_hit, Random& random) const {
  const Tracer& tracer = sources.tracer;
  Ray ray = first_ray;
  Hit hit = first_hit;
  Rgb total(0);
  Rgb weight(1);
  for (int steps = 0; steps < longest_path; ++steps) {
    if (tracer.has_glass()) weight *= tracer.transmittance(ray, hit.distance);
    if (!hit) return total + weight * pi * tracer.scene.sky.gathered_radiance(ray.direction);
    if (!reflects_) break;
    const Vec3 position = ray.origin + hit.distance * ray.direction;
    weight *= reflectance_at(tracer.scene, polygon_at(tracer, hit), position);
    if (const Rgb irradiance = irradiance_[cells_.find(hit, position)]; irradiance.x >= 0) return total + weight * irradiance;
    const float survival = std::min(max_component(weight) / roulette_weight, 1.F);
    if (random.next() >= survival) break;
    weight /= survival;
    const Receiver receiver = receiver_at(tracer, hit);
    const float pick = random.next();
    total += weight * sources.estimate(receiver, pick, random.next2());
    ray = {receiver.origin, Frame(receiver.normal).cosine_direction(random.next2())};
    hit = tracer.intersect(ray);
  }
  return total;
}

std::optional<Radiosity::Outlook> Radiosity::outlook(Index cluster, Vec3 position) const {
  const Outlook& result = outlooks_[cells_.find(cluster, position)];
  return result.direct < 0 ? std::nullopt : std::optional(result);
}

}  // namespace lambent
