#include "light/indirect.h"

#include "core/buckets.h"
#include "core/parallel.h"
#include "light/plane_fit.h"

namespace lambent {
namespace {

// A row is used out to this many times its spacing, so that a receiver averages about a dozen.
constexpr float reach_in_spacings = 2.3F;
// A minor site counts as covered from this many spacings away.
constexpr float minor_reach = 1.15F;
// Normals 25 degrees apart count as one spacing apart.
constexpr float normal_weight = 1 / (1 - 0.906F);
// Height above the surface counts this much more than distance along it, squared.
constexpr float height_weight = 8;
// Spacing in pixels is this over the square root of how fast the light bends, for each pixel.
constexpr float spacing_scale = 2.1F;
// A near surface bends the light by this much even if it looks like its surroundings from here.
constexpr float closeness_bend = 2;
// A site feels this many pixels around it for small things that the rows nearby may have missed.
constexpr float feeling_pixels = 40;
// The accuracy's noise is for a row that serves this many pixels. One that serves fewer may be noisier, by this power.
constexpr float reference_pixels = 400;
constexpr float noise_exponent = 0.4F;
// A row is not stretched beyond this share of the widest spacing.
constexpr float longest_stretched = 0.4F;
// A place that serves almost no pixels is not worth a whole packet.
constexpr float lone_rays_per_pixel = 2;
constexpr float most_lone_rays = 64;
// A row's weight grows with its rays by this power, a little less than one over its variance would.
constexpr float confidence_exponent = 0.85F;
constexpr float pilot_rays = 32, worth_a_pilot = 3 * pilot_rays;
// The bounds on spacing, in pixels.
constexpr float closest_pixels = 1.5F;
constexpr float farthest_pixels = 90;
// Direct light hides errors in indirect light, but may be shadowed nearby: it counts for at most this many times as
// much.
constexpr float direct_credit = 1.5F;
// The spread of rays about their mean, where the cell cannot tell.
constexpr float usual_spread = 0.9F;
constexpr float corner_spread = 0.8F;
// A receiver whose rows weigh less than this is at the very rim of their reach.
constexpr float least_weight = 0.12F;
// A row that was made for pixels this many times larger knows nothing of the place.
constexpr float coarsest_row = 6;
constexpr float most_rise_pixels = 8;
constexpr std::size_t most_neighbours = 96;

}  // namespace

float IndirectLight::Place::separation(const Receiver& receiver, float unit) const {
  const Vec3 offset = receiver.origin - origin;
  const float height = 0.5F * dot(offset, normal + receiver.normal);
  const float distance_squared = length_squared(offset) - square(dot(offset, grain)) + height_weight * square(height);
  return distance_squared / square(unit) + normal_weight * (1 - dot(normal, receiver.normal));
}

Ray IndirectLight::Place::line_of_sight(const Receiver& receiver, float pixel) const {
  const float bulge = distance(origin, receiver.origin) * (0.3F * distance(normal, receiver.normal) + 0.004F);
  // A row inside a thin plate must not look out over its lid.
  const float rise = std::min(bulge, 0.3F * headroom);
  // Nor may a receiver indoors rise through the roof to see a row on the far horizon.
  const Vec3 from = receiver.origin + std::min(rise, most_rise_pixels * pixel) * receiver.normal;
  return {from, origin + rise * normal - from, 1};
}

template <class Visit>
void IndirectLight::for_each_near(const Receiver& receiver, const Visit& visit) const {
  bool going = true;
  for (auto layer = layers_.begin(); going && layer != layers_.end(); ++layer) {
    layer->tree.search([&](const Box& box) { return box.contains(receiver.origin); },
                       [&](Index k) {
                         const Place& place = layer->places[k];
                         const float apart = place.separation(receiver, place.spacing);
                         return going = apart >= square(reach_in_spacings) || visit(layer->rows[k], apart);
                       });
  }
}

float IndirectLight::spacing_for(const Site& site, float bend) const {
  // This gives the least error over all pixels for a given number of rows.
  const float ideal = spacing_scale / std::sqrt(site.pixel * std::sqrt(bend));
  return accuracy_.spacing * site.pixel * std::clamp(ideal, closest_pixels, farthest_pixels);
}

IndirectLight::Row IndirectLight::gather_row(const Site& site, float farthest, std::uint64_t seed) const {
  const auto outlook = radiosity_.outlook(site.cluster, site.receiver.origin);
  const auto visible_light = [&](float gathered) {
    return gathered + std::min(outlook ? outlook->direct : 0, direct_credit * gathered) + site.floor;
  };
  float spread = outlook ? outlook->spread / visible_light(outlook->gathered) : usual_spread;
  // Beside a wall, rays go on as paths and are noisier than the cell's.
  if (farthest < spacing_for(site, 0)) spread = std::max(spread, corner_spread);
  // Stratified noise falls about as the rays to the power 2/3.
  const auto rays_for = [&](float area) {
    const float pixels = std::min(area / square(site.pixel), site.most_pixels);
    const float noise = accuracy_.noise * std::pow(reference_pixels / pixels, noise_exponent);
    return accuracy_.rays ? float(*accuracy_.rays) : std::pow(spread / noise, 1.5F);
  };
  const auto gather_with = [&](float rays, Crevices crevices) {
    const Gathered gathered =
        gather(radiosity_, site.receiver, rays, spacing_for(site, infinity), crevices, hash_of(seed, int(crevices)));
    const float bend =
        gathered.curvature / visible_light(sum(gathered.irradiance)) + closeness_bend * gathered.closeness;
    const float spacing = std::min(spacing_for(site, bend), farthest);
    const float stretch = std::max(std::min(gathered.stretch, longest_stretched * spacing_for(site, 0) / spacing), 1.F);
    const Place place{site.receiver.origin, spacing, site.receiver.normal, gathered.headroom,
                      gathered.grain * std::sqrt(1 - 1 / square(stretch))};
    return Row{place, site.pixel, gathered.irradiance, gathered.turning, std::pow(gathered.rays, confidence_exponent)};
  };
  // A row deserves rays by how many pixels it will serve, which a cheap one tells.
  const float most = rays_for(3 * square(farthest));
  if (most <= worth_a_pilot || accuracy_.rays) return gather_with(most, Crevices::followed);
  const Place pilot = gather_with(pilot_rays, Crevices::ignored).place;
  return gather_with(rays_for(square(pilot.spacing) * pilot.stretch()), Crevices::followed);
}

Rgb IndirectLight::gather_alone(const Site& site, std::uint64_t seed) const {
  const auto rays = Index(std::clamp(lone_rays_per_pixel * site.most_pixels, 1.F, most_lone_rays));
  if (rays >= packet_size)
    return gather(radiosity_, site.receiver, float(rays), site.pixel, Crevices::followed, seed).irradiance;
  Random random(seed, 23);
  Rgb total(0);
  for (Index k = 0; k < rays; ++k) total += radiosity_.arriving_at(site.receiver, even_point(k, seed), random);
  return total / float(rays);
}

float IndirectLight::felt_spacing(const Site& site, std::uint64_t seed) const {
  const float closeness = feel_closeness(radiosity_.sources.tracer, site.receiver, spacing_for(site, infinity),
                                         feeling_pixels * site.pixel, seed);
  return spacing_for(site, closeness_bend * closeness);
}

bool IndirectLight::is_covered(const Site& site, float reach, float farthest) const {
  bool covered = false;
  for_each_near(site.receiver, [&](const Row& row, float apart) {
    const Place& place = row.place;
    // A row that was made for a more distant view covers less for this one.
    if (apart * std::max(row.pixel / site.pixel, 1.F) > square(reach) || row.pixel > coarsest_row * site.pixel)
      return true;
    if (farthest < place.spacing && place.separation(site.receiver, farthest) > 1) return true;
    covered = !radiosity_.sources.tracer.blocked(place.line_of_sight(site.receiver, site.pixel));
    return !covered;
  });
  return covered;
}

void IndirectLight::add(std::vector<Row> rows) {
  while (!layers_.empty() && 6 * rows.size() > layers_.back().rows.size()) {
    rows.insert(rows.end(), layers_.back().rows.begin(), layers_.back().rows.end());
    layers_.pop_back();
  }
  if (rows.empty()) return;
  std::vector<Box> boxes;
  boxes.reserve(rows.size());
  for (const Row& row : rows) {
    const Place& place = row.place;
    // Wide along the surface, and as high as a curved surface within reach can bend away.
    const Vec3 half =
        reach_in_spacings * place.spacing *
        sqrt(1.F - 0.8F * place.normal * place.normal + square(place.stretch()) * place.grain * place.grain);
    boxes.push_back({place.origin - half, place.origin + half});
  }
  Layer& layer = layers_.emplace_back();
  layer.tree = BoxTree(boxes, 6);
  layer.rows.reserve(rows.size());
  for (Index& item : layer.tree.items) {
    layer.rows.push_back(rows[item]);
    layer.places.push_back(rows[item].place);
    item = Index(layer.rows.size() - 1);
  }
}

void IndirectLight::cover(std::size_t count, const std::function<Site(std::size_t)>& site, bool minor,
                          const std::function<bool(float)>& keep_going) {
  // Sites are tried in random rounds of growing size, so that few in one round are close enough to be redundant.
  constexpr float growth = 1.7F;
  constexpr float first_round = 400;
  const auto rounds = Index(1 + std::log(std::max(float(count) / first_round, 1.F)) / std::log(growth));
  const Buckets by_round(rounds, count, [&](Index k) {
    return rounds - 1 - Index(std::min(-std::log(Random(k, 22).next() + 1e-9F) / std::log(growth), float(rounds - 1)));
  });
  const bool is_first = rounds_ == 0;
  for (Index round = 0; round < rounds; ++round) {
    const bool hurried = !keep_going(square(float(round) / float(rounds)));
    const auto sites = by_round[round];
    ++rounds_;
    const auto made = parallel_collect<std::pair<Row, Index>>(sites.size(), 32, [&](std::size_t k, auto& rows) {
      Site place = site(sites[k]);
      if (hurried) std::tie(place.pixel, place.most_pixels) = std::pair(4 * place.pixel, 0.1F);
      const std::uint64_t seed = hash_of(rounds_, k);
      const float farthest = hurried ? spacing_for(place, 0) : felt_spacing(place, seed);
      if (!is_covered(place, minor || hurried ? minor_reach : 1, farthest))
        rows.emplace_back(gather_row(place, farthest, seed), sites[k]);
    });
    std::vector<Row> rows;
    for (const auto& [row, index] : made) {
      rows.push_back(row);
      if (is_first) first_sites.push_back(index);
    }
    add(std::move(rows));
  }
}

std::optional<Rgb> IndirectLight::irradiance(const Site& site) const {
  const Receiver& receiver = site.receiver;
  std::array<std::pair<const Row*, float>, most_neighbours> near;
  std::size_t count = 0;
  for_each_near(receiver, [&](const Row& row, float apart) {
    if (row.pixel > coarsest_row * site.pixel) return true;
    near[count++] = {&row, square(1 - apart / square(reach_in_spacings))};
    return count < most_neighbours;
  });
  if (count == 0) return std::nullopt;

  // Rows that were spaced closely know the place better.
  float finest = infinity;
  for (const auto& [row, closeness] : std::span(near.data(), count)) finest = std::min(finest, row->place.spacing);
  const Frame frame(receiver.normal);
  PlaneFit fit;
  float support = 0;
  const auto use = [&](const Row& row, float closeness) {
    const Rgb turned = row.irradiance + row.turning * (receiver.normal - row.place.normal);
    const float relative = finest / row.place.spacing;
    fit.add(frame.flatten(row.place.origin - receiver.origin) / finest, max(turned, 0.3F * row.irradiance),
            closeness * relative * row.confidence, 1 / relative);
    support += closeness;
  };
  std::array<Ray, packet_size> rays;
  for (std::size_t first = 0; first < count; first += packet_size) {
    const auto some = std::span(near).subspan(first, std::min<std::size_t>(packet_size, count - first));
    for (std::size_t k = 0; k < some.size(); ++k) rays[k] = some[k].first->place.line_of_sight(receiver, site.pixel);
    const std::uint32_t blocked = radiosity_.sources.tracer.blocked({rays.data(), some.size()}, Coherence::scattered);
    for (std::size_t k = 0; k < some.size(); ++k)
      if ((blocked >> k & 1) == 0) use(*some[k].first, some[k].second);
  }
  return support < least_weight ? std::nullopt : std::optional(fit.at_origin());
}

}  // namespace lambent
