#include "measure/correction.h"

#include "core/parallel.h"
#include "light/direct.h"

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
// Enough sites for their spread to be known.
constexpr std::size_t smallest_pool = 16;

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

/// Orders places by the way that they face and then along a Z curve, so that neighbours in the order are alike.
std::uint64_t curve_key(const Tracer& tracer, const Hit& hit, const Box& bounds) {
  constexpr int bits = 20;
  const Triangle& triangle = tracer.surface.triangles[hit.triangle];
  const Vec3 normal = tracer.scene.polygons[triangle.polygons[front]].normal * (hit.side == front ? 1.F : -1.F);
  const int axis = longest_axis(abs(normal));
  const glm::uvec3 cell(clamp((tracer.position_of(hit) - bounds.low) / max_component(bounds.size()), 0.F, 1.F) *
                        float((1 << bits) - 1));
  std::uint64_t key = 2 * axis + int(normal[axis] < 0);
  for (int bit = bits; bit-- > 0;)
    key = key << 3 | (cell.x >> bit & 1) << 2 | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1);
  return key;
}

/// A place whose error has been measured, relative to its weight.
struct Site {
  std::uint64_t key;
  Index point, turn;
  float error = 0;
};

/// Runs of sites along the curve, each standing for all the places up to the next.
class Pools {
 public:
  explicit Pools(std::span<const Site> sorted) {
    // Pools grow, so that each is better known, and also multiply, so that each is more local.
    const std::size_t size = std::max(smallest_pool, std::size_t(std::sqrt(double(sorted.size())) / 2));
    const std::size_t count = std::max<std::size_t>(sorted.size() / size, 1);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t first = k * sorted.size() / count, end = (k + 1) * sorted.size() / count;
      double total = 0, squares = 0;
      for (const Site& site : sorted.subspan(first, end - first)) total += site.error, squares += square(site.error);
      const auto n = double(end - first);
      const bool same_key = k > 0 && sorted[first].key == starts_.back();
      if (!same_key) starts_.push_back(k == 0 ? 0 : sorted[first].key), sums_.emplace_back(0);
      sums_.back() += Vec3d(n, total, squares);
    }
  }

  /// The mean over places with these sorted keys.
  Correction mean_over(std::span<const std::uint64_t> keys) const {
    Correction mean;
    for (auto from = keys.begin(); from != keys.end();) {
      const auto next = std::ranges::upper_bound(starts_, *from);
      const auto to = next == starts_.end() ? keys.end() : std::lower_bound(from, keys.end(), *next);
      const double share = double(to - from) / double(keys.size());
      const Vec3d sums = sums_[next - starts_.begin() - 1];
      const double n = sums.x, error = sums.y / n;
      mean.illuminance += share * error;
      mean.variance += share * share * std::max(sums.z / n - error * error, 0.) / std::max(n - 1, 1.);
      from = to;
    }
    return mean;
  }

 private:
  std::vector<std::uint64_t> starts_;
  std::vector<Vec3d> sums_;  // The number of sites, their errors and their errors' squares.
};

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
    for (const Sighting& place : points[k].places) keys[k].push_back(curve_key(meter.tracer, place.hit, bounds));
    std::ranges::sort(keys[k]);
  });

  std::vector<Correction> corrections(points.size());
  std::vector<Index> wanting, turns(points.size());
  for (Index k = 0; k < points.size(); ++k)
    if (!keys[k].empty()) wanting.push_back(k);
  const std::vector<Index> reflected_on = wanting;
  std::vector<Site> sites;
  std::size_t batch = std::min(first_sites, most_first_sites_for_a_point * wanting.size());
  for (Index round = 0; !wanting.empty() && sites.size() < most_sites; ++round) {
    between_rounds();
    const std::size_t first = sites.size();
    for (std::size_t k = 0; k < batch; ++k) {
      const Index point =
          wanting[std::size_t((double(k) + even_number(round, 0)) * double(wanting.size()) / double(batch))];
      sites.push_back({0, point, turns[point]++});
    }
    parallel_for(batch, 4, [&](std::size_t k) {
      Site& site = sites[first + k];
      const Sights& sights = points[site.point];
      const float along = even_number(site.turn, hash_of(site.point, 92));
      const Sighting& place = sights.places[std::size_t(along * double(sights.places.size()))];
      Random random(first + k, 93);
      site.key = curve_key(meter.tracer, place.hit, bounds);
      site.error = stored_error(meter, place, random) / sights.weight_of(place);
    });
    std::ranges::stable_sort(sites, {}, &Site::key);
    const Pools pools(sites);
    wanting = parallel_collect<Index>(reflected_on.size(), 64, [&](std::size_t k, auto& found) {
      const Index point = reflected_on[k];
      const Correction mean = pools.mean_over(keys[point]);
      const double weight = points[point].weight;
      corrections[point] = {weight * mean.illuminance, weight * weight * mean.variance};
      if (corrections[point].variance > variances[point]) found.push_back(point);
    });
    // Half as many again when all points want more, and fewer when a few do.
    const double share = std::sqrt(double(wanting.size()) / double(reflected_on.size()));
    batch = std::max(most_first_sites_for_a_point, std::size_t(double(sites.size()) * std::max(share / 2, 0.1)));
  }
  return corrections;
}

}  // namespace lambent
