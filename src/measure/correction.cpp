#include "measure/correction.h"

#include "core/parallel.h"
#include "light/direct.h"
#include "measure/curve.h"
#include "measure/pools.h"

namespace lambent {
namespace {

constexpr float padding_share = 0.3F;
// Rays of each gather along a walk: fewer are less evenly spread, and more would be better spent on further walks.
constexpr Index walk_rays = 144;
// A gather that only chooses where to go needs fewer.
constexpr Index steering_rays = 16;
constexpr float walk_direct_noise = 0.02F;
// Even among perfect whites a walk ends.
constexpr float best_survival = 0.99F;
constexpr std::size_t first_sites = 768;
constexpr std::size_t most_first_sites_for_a_point = 128;
// A point's own sites set it apart when they differ from their pools by this many standard errors.
constexpr double apart_noises = 3;
// It then needs this many before their spread is known, and they alone can stand for it.
constexpr double fewest_own_sites = 16;
// A point gives up once it has this many, if it would need more than that many over the squared error.
constexpr double sites_to_give_up = 200, most_sites = 1;

/// A fresh gather at a place.
struct Regathered {
  Rgb irradiance;
  Sights next;  // One of the places that it saw.

  Regathered(const Meter& meter, const Sighting& place, Index rays, Random& random) {
    const Receiver receiver = receiver_at(meter.tracer, place.hit);
    GatherMode mode{.records = true};
    const Rgb gathered = lattice_mean(meter.hemisphere(receiver, random, mode), rays, random);
    irradiance =
        gathered + direct_irradiance(meter.sources, receiver, {walk_direct_noise, sum(gathered)}, random.bits());
    next = Sights(mode.sightings, rays, 1, random);
  }
};

/// The residual of the radiosity equation at a place, as reflected luminance.
float residual_at(const Meter& meter, const Sighting& place, Random& random) {
  return luminance(place.reflectance * (Regathered(meter, place, walk_rays, random).irradiance - place.irradiance));
}

/// The rest of the stored light's error there: the residuals of all that the place sees, and of all that those see.
float reflected_residuals(const Meter& meter, const Sighting& start, Random& random) {
  Rgb weight = start.reflectance;
  float total = 0;
  for (Regathered light(meter, start, steering_rays, random); !light.next.places.empty();) {
    const auto reflected = float(light.next.weight / (1 + padding_share));
    const float survival = std::min(reflected / std::max(luminance(light.irradiance), reflected), best_survival);
    if (random.next() >= survival) break;
    const Sighting place = light.next.places[0];
    weight *= place.reflectance * float(light.next.weight / (light.next.weight_of(place) * survival));
    light = {meter, place, walk_rays, random};
    total += luminance(weight * (light.irradiance - place.irradiance));
  }
  return total;
}

/// The stored light's error is the sum of two terms. The first is cheap and changes from place to place. The second is
/// dear, but reflection has smoothed it, so a few sites serve for all.
struct Term {
  float (*measure)(const Meter&, const Sighting&, Random&);
  Variation variation;
  double variance_share;  // Of what the terms before it left.
  int stream;
};
constexpr std::array<Term, 2> terms{
    {{residual_at, Variation::rough, 0.4, 93}, {reflected_residuals, Variation::smooth, 1, 97}}};

std::uint64_t key_of(const Meter& meter, const Hit& hit) {
  const Tracer& tracer = meter.tracer;
  const Triangle& triangle = tracer.surface.triangles[hit.triangle];
  const Vec3 normal = tracer.scene.polygons[triangle.polygons[front]].normal * (hit.side == front ? 1.F : -1.F);
  return curve_key(tracer.position_of(hit), normal, meter.bounds);
}

/// A point's relative error, from the pools that it sees, unless its own sites show that it sees something else: the
/// inside of a column lies beside the outside along the curve.
Correction relative_error(const Pools& pools, std::span<const std::uint64_t> keys, const Moments& own, bool is_odd) {
  const Correction pooled = pools.mean_over(keys), alone{own.mean(), own.variance() / std::max(own.count, 1.)};
  if (is_odd || (own.count >= sites_to_give_up && alone.variance < pooled.variance)) return alone;
  const double gap = own.mean() - pooled.illuminance;
  if (own.count == 0 || gap * gap * own.count <= apart_noises * apart_noises * pools.noise_over(keys)) return pooled;
  return own.count < fewest_own_sites ? Correction{pooled.illuminance, gap * gap} : alone;
}

/// The keys of each point's places, sorted.
using PlaceKeys = std::vector<std::vector<std::uint64_t>>;

std::vector<Correction> measure_term(const Meter& meter, const Term& term, std::span<const Sights> points,
                                     const PlaceKeys& keys, std::span<const double> variances, double error,
                                     const std::function<void()>& between_rounds) {
  std::vector<Correction> corrections(points.size());
  std::vector<Index> wanting, turns(points.size());
  for (Index k = 0; k < points.size(); ++k)
    if (!keys[k].empty()) wanting.push_back(k);
  const std::size_t at_first = wanting.size();
  std::vector<WalkSite> sites;
  std::vector<Moments> own(points.size());
  std::vector<bool> is_odd(points.size());
  std::size_t sites_made = 0;
  std::size_t batch = std::clamp(first_sites, wanting.size(), most_first_sites_for_a_point * wanting.size());
  for (Index round = 0; !wanting.empty(); ++round) {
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
      Random random(sites_made + k, term.stream);
      site.key = key_of(meter, place.hit);
      site.error = term.measure(meter, place, random) / sights.weight_of(place);
    });
    for (const WalkSite& site : std::span(sites).subspan(first)) own[site.point].add(site.error);
    std::ranges::stable_sort(sites, {}, &WalkSite::key);
    sites_made += batch;
    Pools pools(sites, term.variation);
    // A point in a cupboard has sites that lie beside others' along the curve, and would mislead them.
    for (const Index point : wanting)
      if (own[point].count >= fewest_own_sites && pools.is_unlike(own[point])) is_odd[point] = true;
    if (std::erase_if(sites, [&](const WalkSite& site) { return is_odd[site.point]; }) > 0 && !sites.empty())
      pools = {sites, term.variation};
    // A point that is done stays so: the later sites crowd into odd places, and say less about the rest.
    wanting = parallel_collect<Index>(wanting.size(), 64, [&](std::size_t k, auto& found) {
      const Index point = wanting[k];
      const Correction mean = relative_error(pools, keys[point], own[point], is_odd[point]);
      const double weight = points[point].weight;
      corrections[point] = {weight * mean.illuminance, weight * weight * mean.variance};
      const double shortfall = corrections[point].variance / variances[point], sites_so_far = own[point].count;
      const bool is_hopeless = sites_so_far > sites_to_give_up && shortfall * sites_so_far * error * error > most_sites;
      if (shortfall > 1 && !is_hopeless) found.push_back(point);
    });
    // Half as many again when all points want more, and fewer when a few do.
    const double share = std::sqrt(double(wanting.size()) / double(at_first));
    batch = std::max(most_first_sites_for_a_point, std::size_t(double(sites_made) * std::max(share / 2, 0.02)));
  }
  return corrections;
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
                                            std::span<const double> variances, double error,
                                            const std::function<void()>& between_rounds) {
  PlaceKeys keys(points.size());
  parallel_for(points.size(), 64, [&](std::size_t k) {
    for (const Sighting& place : points[k].places) keys[k].push_back(key_of(meter, place.hit));
    std::ranges::sort(keys[k]);
  });

  std::vector<Correction> totals(points.size());
  std::vector<double> allowed(points.size());
  for (const Term& term : terms) {
    for (std::size_t k = 0; k < points.size(); ++k)
      allowed[k] = term.variance_share * std::max(variances[k] - totals[k].variance, variances[k] / 2);
    const std::vector<Correction> parts = measure_term(meter, term, points, keys, allowed, error, between_rounds);
    for (std::size_t k = 0; k < points.size(); ++k) totals[k] += parts[k];
  }
  return totals;
}

}  // namespace lambent
