#include "light/radiosity.h"

#include "core/parallel.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// A cell's mean misses the dark of a crevice in it, so it is trusted only from this many times its width away.
constexpr float near_share = 1.0F;
// One with fewer rays than this is noisy too, and must fill that much less of the hemisphere.
constexpr float noisy_rays = 20;
// After a bounce the paths have spread out, and the grain matters less.
constexpr float later_share = 0.3F;
constexpr Index outlook_rays = 32;
constexpr float roulette_weight = 0.25F;
// A path that keeps meeting cells that no walk reached is inside a solid, or somewhere else that hardly matters.
constexpr float unsampled_survival = 0.6F;
constexpr int longest_path = 64;

}  // namespace

Radiosity::Radiosity(const Sources& sources, const Cells& cells, const Rows& rows, std::span<const float> areas,
                     std::span<const Rgb> irradiance, bool reflects)
    : sources(sources), cells_(cells), reflects_(reflects), glows_(cells.count()), outlooks_(cells.count(), {-1}) {
  parallel_for(cells.count(), 256, [&](Index cell) {
    const RowSums& sums = rows.sums[cell];
    glows_[cell] = {
        irradiance[cell],
        sums.rays == 0 ? infinity : std::sqrt(areas[cell]) * std::max(near_share, noisy_rays / float(sums.rays))};
    if (sums.rays < outlook_rays) return;
    double total = sum(sums.sky);
    double squares = sums.sky_squares;
    for (const Link& link : rows.of(cell)) {
      const double brought = dot(link.reflectance(), irradiance[link.to]);
      total += brought;
      squares += brought * brought;
    }
    const double mean = total / sums.weight;
    squares *= sums.rays / std::pow(sums.weight, 2);
    outlooks_[cell] = {sum(sums.direct) / sums.weight, float(mean),
                       float(std::sqrt(std::max(squares - mean * mean, 0.)))};
  });
}

Rgb Radiosity::arriving(const Ray& first_ray, const Hit& first_hit, Random& random) const {
  const Tracer& tracer = sources.tracer;
  Ray ray = first_ray;
  Hit hit = first_hit;
  Rgb total(0);
  Rgb weight(1);
  for (int steps = 0, unsampled = 0; steps < longest_path; ++steps) {
    if (tracer.has_glass()) weight *= tracer.transmittance(ray, hit.distance);
    if (!hit) return total + weight * pi * tracer.scene.sky.gathered_radiance(ray.direction);
    if (!reflects_) break;
    const Vec3 position = ray.origin + hit.distance * ray.direction;
    weight *= reflectance_at(tracer.scene, polygon_at(tracer, hit), position);
    const Glow& glow = glows_[cells_.find(hit, position)];
    if (hit.distance > glow.trusted_from * (steps == 0 ? 1 : later_share)) return total + weight * glow.irradiance;
    unsampled = glow.trusted_from == infinity ? unsampled + 1 : 0;
    const float survival = std::min(max_component(weight) / roulette_weight, unsampled > 1 ? unsampled_survival : 1);
    if (random.next() >= survival) break;
    weight /= survival;
    const Receiver receiver = receiver_at(tracer, hit);
    const float pick = random.next();
    total += weight * sources.estimate(receiver, pick, random.next2());
    const float kind = random.next();
    const Guide::Bounce next = Guide(sources.hot_spots, receiver).bounce(kind, random.next2());
    ray = next.ray;
    weight *= next.weight;
    hit = tracer.intersect(ray);
  }
  return total;
}

std::optional<Radiosity::Outlook> Radiosity::outlook(Index cluster, Vec3 position) const {
  const Outlook& result = outlooks_[cells_.find(cluster, position)];
  return result.direct < 0 ? std::nullopt : std::optional(result);
}

}  // namespace lambent
