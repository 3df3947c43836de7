#include "light/path_tracer.h"

#include "scene/appearance.h"

namespace lambent {
namespace {

// Paths that carry less than this are thinned by roulette.
constexpr float roulette_weight = 0.55F;
// Even a perfect white loses this many, so that every path ends.
constexpr float best_survival = 0.995F;

// At each bounce, a side path is aimed at the hot spots this often.
constexpr float aiming_rate = 0.5F;

/// One path's irradiance. Its weights never grow, as they would if its own rays were aimed.
Rgb follow(const Sources& sources, std::span<const HotSpot> spots, Receiver receiver, Vec2 u, Random& random) {
  const Tracer& tracer = sources.tracer;
  Rgb total(0);
  Rgb weight(1);
  // Adds the sky or passes to the surface that the ray meets, and returns what that reflects.
  const auto cast = [&](const Ray& ray, const Guide& guide, Receiver& next) {
    const Hit hit = tracer.intersect(ray);
    const Rgb passed = tracer.transmittance(ray, hit.distance) * guide.weight(ray.direction, aiming_rate);
    if (!hit) total += weight * passed * pi * tracer.scene.sky.gathered_radiance(ray.direction);
    if (!hit) return Rgb(0);
    next = receiver_at(tracer, hit);
    return passed * reflectance_at(tracer.scene, polygon_at(tracer, hit), next.origin);
  };
  for (;; u = random.next2()) {
    total += weight * sources.estimate(receiver, random.next(), u);
    const Guide guide(spots, receiver);
    Receiver next;
    if (const float pick = random.next() / aiming_rate; guide.sees_spots() && pick < 1) {
      const Rgb reflected = cast({receiver.origin, guide.aim(pick, random.next2())}, guide, next);
      if (sum(reflected) > 0) total += weight * reflected * follow(sources, {}, next, random.next2(), random);
    }
    weight *= cast(bounce(receiver, u), guide, next);
    const float survival = std::min(max_component(weight) / roulette_weight, best_survival);
    if (random.next() >= survival) return total;
    weight /= survival;
    receiver = next;
  }
}

}  // namespace

Rgb trace_irradiance(const Sources& sources, const Receiver& receiver, Vec2 u, Random& random) {
  return follow(sources, sources.hot_spots, receiver, u, random);
}

Rgb trace_radiance(const Sources& sources, const Ray& ray, Vec2 u, Random& random) {
  const Tracer& tracer = sources.tracer;
  const Hit hit = tracer.intersect(ray);
  const Rgb passed = tracer.transmittance(ray, hit.distance);
  const Rgb glow = tracer.glow(ray, hit.distance);
  if (!hit) return glow + passed * tracer.scene.sky.seen_radiance(normalize(ray.direction));
  const Rgb reflectance = reflectance_at(tracer.scene, polygon_at(tracer, hit), tracer.position_of(hit));
  return glow + passed * (emission_at(tracer, hit) +
                          reflectance / pi * trace_irradiance(sources, receiver_at(tracer, hit), u, random));
}

SampledIrradiance trace_irradiance(const Sources& sources, const Receiver& receiver, int side, Rgb weights,
                                   std::uint64_t seed) {
  Random random(seed, side);
  Vec3d total(0);
  double squares = 0;
  for (int stratum = 0; stratum < side * side; ++stratum) {
    const Vec2 corner(stratum % side, stratum / side);
    const auto path = [&] {
      return trace_irradiance(sources, receiver, min((corner + random.next2()) / float(side), 1 - 1e-7F), random);
    };
    const Rgb first = path();
    const Rgb second = path();
    total += first + second;
    squares += square(dot(first - second, weights));
  }
  const double paths = 2.0 * side * side;
  return {total / paths, float(squares / (paths * paths))};
}

}  // namespace lambent
