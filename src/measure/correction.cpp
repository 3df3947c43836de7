#include "measure/correction.h"

#include "core/parallel.h"
#include "light/direct.h"
#include "measure/curve.h"
#include "measure/pools.h"

namespace lambent {
namespace {

constexpr float padding_share = 0.3F;
// Rays of each gather along a walk: fewer are less evenly spread, and more would be better spent on further walks.
constexpr double walk_rays = 576;
constexpr DirectAccuracy walk_accuracy{0.01F, 0};
// Even among perfect whites a walk ends.
constexpr float best_survival = 0.99F;
constexpr std::size_t first_sites = 768;
constexpr std::size_t most_first_sites_for_a_point = 128;
// A point's own sites set it apart when they differ from their pools by this many standard errors.
constexpr double apart_noises = 3;
// It then needs this many before their spread is known, and they alone can stand for it.
constexpr double fewest_own_sites = 16;

/// The true reflected luminance at a place less the stored one. That is the residual of the radiosity equation there,
/// plus the reflection of the same difference at all that it sees, so a walk that sums residuals has no bias.
float stored_error(const Meter& meter, Sighting place, Random& random) {
  Rgb weight = place.reflectance;
  float total = 0;
  GatherMode mode{.records = true};
  for (;;) {
    const Receiver receiver = receiver_at(meter.tracer, place.hit);
    mode.sightings.clear();
    const Rgb gathered = Cubature(meter.hemisphere(receiver, random, mode), walk_rays, random).pilot().value;
    DirectAccuracy accuracy = walk_accuracy;
    accuracy.background = sum(gathered);
    const Rgb direct = direct_irradiance(meter.sources, receiver, accuracy, random.bits());
    total += luminance(weight * (gathered + direct - place.irradiance));

    const Sights next(mode.sightings, std::size_t(walk_rays), 1, random);
    if (next.places.empty()) return total;
    const auto reflected = float(next.weight / (1 + padding_share));
    const float survival = std::min(reflected / std::max(luminance(gathered + direct), reflected), best_survival);
    if (random.next() >= survival) return total;
    place = next.places[0];
    weight *= place.reflectance * float(next.weight / (next.weight_of(place) * survival));
  }
}

std::uint64_t key_of(const Tracer& tracer, const Hit& hit, const Box& bounds) {
  const Triangle& triangle = tracer.surface.triangles[hit.triangle];
  const Vec3 normal = tracer.scene.polygons[triangle.polygons[front]].normal * (hit.side == front ? 1.F : -1.F);
  return curve_key(tracer.position_of(hit), normal, bounds);
}

/// A point's relative error, from the pools that it sees, unless its own sites show that it sees something else: the
/// inside of a column lies beside the outside along the curve.
Correction relative_error(const Pools& pools, std::span<const std::uint64_t> keys, const Moments& own) {
  const Correction pooled = pools.mean_over(keys);
  const double gap = own.mean() - pooled.illuminance;
  if (own.count == 0 || gap * gap * own.count <= apart_noises * apart_noises * pools.noise_over(keys)) return pooled;
  if (own.count < fewest_own_sites) return {pooled.illuminance, gap * gap};
  return {own.mean(), own.variance() / own.count};
}

}  // namespace

Sights::Sights(std::span<const Sighting> seen, std::size_t rays, std::size_t count, Random& random) {
  double total = 0;
  for (const Sighting& place : seen) total += weight_of(place);
  if (!(total > 0)) return;
  padding = float(padding_share * total / double(seen.size()));
  total *= 1 + padding_share;
  weight = total / double(rays);
  const double step = total / double(count);
  double ahead = random.next() * step;
  for (const Sighting& place : seen)
    for (ahead -= weight_of(place); ahead < 0 && places.size() < count; ahead += step) places.push_back(place);
}

std::vector<Correction> measure_corrections(const Meter& meter, std::span<const Sights> points,
                                            std::span<const double> variances, std::size_t most_sites,
                                            const std::function<void()>& between_rounds) {
  Box bounds;
  for (const Vec3 position : meter.mesh.surface.positions) bounds.add(position);
  std::vector<std::vector<std::uint64_t>> keys(points.size());
  parallel_for(points.size(), 64, [&](std::size_t k) {
    for (const Sighting& place : points[k].places) keys[k].push_back(key_of(meter.tracer, place.hit, bounds));
    std::ranges::sort(keys[k]);
  });

  std::vector<Correction> corrections(points.size());
  std::vector<Index> wanting, turns(points.size());
  for (Index k = 0; k < points.size(); ++k)
    if (!keys[k].empty()) wanting.push_back(k);
  const std::vector<Index> reflected_on = wanting;
  std::vector<WalkSite> sites;
  std::vector<Moments> own(points.size());
  std::size_t batch = std::clamp(first_sites, wanting.size(), most_first_sites_for_a_point * wanting.size());
  for (Index round = 0; !wanting.empty() && sites.size() < most_sites + points.size(); ++round) {
    between_rounds();
    const std::size_t first = sites.size();
    for (std::size_t k = 0; k < batch; ++k) {
      const Index point =
          wanting[std::size_t((double(k) + even_number(round, 0)) * double(wanting.size()) / double(batch))];
      sites.push_back({0, point, turns[point]++});
    }
    parallel_for(batch, 4, [&](std::size_t k) {
      WalkSite& site = sites[first + k];
      const Sights& sights = points[site.point];
      const float along = even_number(site.turn, hash_of(site.point, 92));
      const Sighting& place = sights.places[std::size_t(along * double(sights.places.size()))];
      Random random(first + k, 93);
      site.key = key_of(meter.tracer, place.hit, bounds);
      site.error = stored_error(meter, place, random) / sights.weight_of(place);
    });
    for (const WalkSite& site : std::span(sites).subspan(first)) own[site.point].add(site.error);
    std::ranges::stable_sort(sites, {}, &WalkSite::key);
    const Pools pools(sites);
    wanting = parallel_collect<Index>(reflected_on.size(), 64, [&](std::size_t k, auto& found) {
      const Index point = reflected_on[k];
      const Correction mean = relative_error(pools, keys[point], own[point]);
      const double weight = points[point].weight;
      corrections[point] = {weight * mean.illuminance, weight * weight * mean.variance};
      if (corrections[point].variance > variances[point]) found.push_back(point);
    });
    // Half as many again when all points want more, and fewer when a few do.
    const double share = std::sqrt(double(wanting.size()) / double(reflected_on.size()));
    batch = std::max(most_first_sites_for_a_point, std::size_t(double(sites.size()) * std::max(share / 2, 0.02)));
  }
  return corrections;
}

}  // namespace lambent
