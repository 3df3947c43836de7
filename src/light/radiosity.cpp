#include "light/radiosity.h"

#include "core/parallel.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

// A cell's mean misses the dark of a crevice in it, so it is trusted only from this many times its width away.
constexpr float near_share = 0.8F;
// One with fewer rays than the first of these is noisy too, and must fill that much less of the hemisphere. One with
// fewer than the second must look that much narrower.
constexpr float noisy_rays = 40, scant_rays = 8;
// Times that, for each way with crevices.
constexpr std::array<float, 3> widths_for{0, 1, 2.5F};
// After a bounce the paths have spread out, and the grain matters less.
constexpr float later_share = 0.3F;
constexpr Index outlook_rays = 32;
constexpr float roulette_weight = 0.5F;
// A path that keeps meeting cells that no walk reached is inside a solid, or somewhere else that hardly matters.
constexpr float unsampled_survival = 0.6F;
constexpr int longest_path = 64;
constexpr Index cells_in_an_outlook = 5;

Radiosity::Outlook outlook_of(const Rows& rows, std::span<const Rgb> irradiance, Index first, Index last) {
  double rays = 0, weight = 0, direct = 0, total = 0, squares = 0;
  for (Index cell = first; cell < last; ++cell) {
    const RowSums& sums = rows.sums[cell];
    rays += sums.rays;
    weight += sums.weight;
    direct += sum(sums.direct);
    total += sum(sums.sky);
    squares += sums.sky_squares;
    for (const Link& link : rows.of(cell)) {
      const double brought = dot(link.reflectance(), irradiance[link.to]);
      total += brought;
      squares += brought * brought;
    }
  }
  if (rays < outlook_rays) return {-1};
  const double mean = total / weight;
  return {float(direct / weight), float(mean),
          float(std::sqrt(std::max(squares * rays / (weight * weight) - mean * mean, 0.)))};
}

}  // namespace

Radiosity::Radiosity(const Sources& sources, const Cells& cells, const Rows& rows, std::span<const float> areas,
                     std::span<const Rgb> irradiance, bool reflects)
    : sources(sources), cells_(cells), reflects_(reflects), glows_(cells.count()), outlooks_(cells.count(), {-1}) {
  parallel_for(cells.count(), 1024, [&](Index cell) {
    const auto rays = float(rows.sums[cell].stays);
    const float widths = std::max({near_share, std::sqrt(noisy_rays / rays), scant_rays / rays});
    glows_[cell] = {irradiance[cell], rays == 0 ? infinity : std::sqrt(areas[cell]) * widths};
  });
  parallel_for(cells.cluster_count(), 64, [&](Index cluster) {
    // Cells that are numbered in a row lie side by side.
    const auto [first, last] = cells.of_cluster(cluster);
    const Index runs = std::max<Index>((last - first) / cells_in_an_outlook, 1);
    for (Index run = 0; run < runs; ++run) {
      const auto bound = [&, first = first, last = last](std::uint64_t k) {
        return Index(first + k * (last - first) / runs);
      };
      std::fill(outlooks_.begin() + bound(run), outlooks_.begin() + bound(run + 1),
                outlook_of(rows, irradiance, bound(run), bound(run + 1)));
    }
  });
}

void Radiosity::arriving(std::span<const Ray> first_rays, std::span<const Hit> first_hits, std::span<Rgb> light,
                         Crevices crevices, Random& random) const {
  struct Path {
    Rgb weight;
    std::uint16_t slot, unsampled;
  };
  const Tracer& tracer = sources.tracer;
  Batch<Path> paths;
  Batch<Index> cells;
  Batch<Ray> later_rays;
  Batch<Hit> later_hits;
  std::span<const Ray> rays = first_rays;
  std::span<const Hit> hits = first_hits;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    paths[k] = {Rgb(1), std::uint16_t(k), 0};
    light[k] = Rgb(0);
  }
  for (int steps = 0; steps < longest_path && !rays.empty(); ++steps) {
    // Each of these loops waits on memory, and a short loop lets the waits overlap.
    cells_.find(rays, hits, cells);
    for (std::size_t k = 0; k < rays.size(); ++k) {
      if (tracer.has_glass()) paths[k].weight *= tracer.transmittance(rays[k], hits[k].distance);
      if (!hits[k]) continue;
      __builtin_prefetch(&glows_[cells[k]]);
      paths[k].weight *= reflectance_at(tracer.scene, polygon_at(tracer, hits[k]), rays[k].at(hits[k].distance));
    }
    const float trust = widths_for[int(crevices)] * (steps == 0 ? 1 : later_share);
    std::size_t going = 0;
    for (std::size_t k = 0; k < rays.size(); ++k) {
      auto [weight, slot, unsampled] = paths[k];
      if (!hits[k]) light[slot] += weight * pi * tracer.scene.sky.gathered_radiance(rays[k].direction);
      if (!hits[k] || !reflects_) continue;
      const Glow& glow = glows_[cells[k]];
      if (trust == 0 || hits[k].distance > trust * glow.trusted_from) {
        light[slot] += weight * glow.irradiance;
        continue;
      }
      unsampled = glow.trusted_from == infinity ? unsampled + 1 : 0;
      const float survival = std::min(max_component(weight) / roulette_weight, unsampled > 1 ? unsampled_survival : 1);
      if (random.next() >= survival) continue;
      weight /= survival;
      const Receiver receiver = receiver_at(tracer, hits[k]);
      light[slot] += weight * sources.estimate(receiver, random);
      const Guide::Bounce next = Guide(sources.hot_spots, receiver).bounce(random);
      later_rays[going] = next.ray;
      paths[going++] = {weight * next.weight, slot, unsampled};
    }
    rays = std::span(later_rays).first(going);
    hits = later_hits;
    tracer.intersect(rays, later_hits, Coherence::scattered);
  }
}

Rgb Radiosity::arriving_at(const Receiver& receiver, Vec2 u, Random& random) const {
  const auto [ray, weight] = Guide(sources.hot_spots, receiver).bounce(random.next(), u);
  const Hit hit = sources.tracer.intersect(ray);
  Rgb light;
  arriving({&ray, 1}, {&hit, 1}, {&light, 1}, Crevices::followed, random);
  return weight * light;
}

std::optional<Radiosity::Outlook> Radiosity::outlook(Index cluster, Vec3 position) const {
  const Outlook& result = outlooks_[cells_.find(cluster, position)];
  return result.direct < 0 ? std::nullopt : std::optional(result);
}

}  // namespace lambent
