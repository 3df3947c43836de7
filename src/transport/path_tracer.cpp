#include "transport/path_tracer.h"

#include "transport/walker.h"

namespace lambent {

Estimate trace_irradiance(const Transport& transport, const Receiver& receiver, Index paths, Rgb weights,
                          Random& random) {
  assert(paths > 1);
  constexpr Index batch = 256;
  Walker walker(transport, patient_roulette);
  const std::uint64_t shift = random.bits();
  double total = 0, squares = 0;
  for (Index first = 0; first < paths; first += batch) {
    walker.light.assign(std::min(batch, paths - first), Rgb(0));
    for (Index k = 0; k < walker.light.size(); ++k) walker.start(receiver, k, net_point(first + k, shift), random);
    walker.walk({}, random);
    for (const Rgb light : walker.light) {
      total += dot(light, weights);
      squares += std::pow(double(dot(light, weights)), 2);
    }
  }
  const double mean = total / paths;
  return {mean, std::max(squares / paths - mean * mean, 0.) / (paths - 1)};
}

Rgb trace_radiance(const Transport& transport, std::span<const Ray> rays, Random& random) {
  const Tracer& tracer = transport.tracer;
  Walker walker(transport, patient_roulette);
  std::vector<LightPath> paths;
  for (const Ray& ray : rays) paths.push_back({ray});
  std::vector<Arrival> arrivals(paths.size());
  transport.extend(paths, arrivals, Coherence::bundled);
  walker.light.assign(paths.size(), Rgb(0));
  const std::uint64_t shift = random.bits();
  Vec3d total(0);
  for (Index k = 0; k < paths.size(); ++k) {
    const Hit& hit = arrivals[k].hit;
    const Rgb emitted = hit ? emission_at(tracer, hit) : tracer.scene.sky.seen_radiance(normalize(rays[k].direction));
    total += tracer.glow(rays[k], hit.distance) + tracer.transmittance(rays[k], hit.distance) * emitted;
    if (hit) walker.start(transport.receiver_at(hit), k, net_point(k, shift), random);
  }
  walker.walk({}, random);
  for (Index k = 0; k < paths.size(); ++k) total += paths[k].weight * walker.light[k] / pi;
  return total / double(rays.size());
}

}  // namespace lambent
