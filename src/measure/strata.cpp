#include "measure/strata.h"

#include <glm/ext/vector_int3_sized.hpp>
#include <utility>

#include "core/parallel.h"
#include "core/quantile.h"

namespace lambent {
namespace {

// A stratum's side is a power of two, and at most this share of its distance.
constexpr float stratum_reach = 0.5F;
// What is nearer than this share of the median distance fills too little of the view to need smaller strata.
constexpr float nearest_share = 0.2F;
// A family spans this many doublings of brightness, and of size.
constexpr int family_doublings = 2;
constexpr int family_shift = 44;
// Errors in light that is dimmer than this share of the brightest are taken relative to that.
constexpr float dimmest_share = 1e-6F;
// The second term's spread, as a share of the first's. Its own sites are seldom enough to tell it.
constexpr double reflected_spread = 0.35;
// Packets along each side of a gather for more places, which takes one for every two rays.
constexpr int least_side = 4, most_side = 32, places_in_a_packet = packet_size / 2;

float dimmest_light(const Meter& meter) { return dimmest_share * meter.brightest + 1e-20F; }

/// What the error at a place is relative to.
double scale_of(const Meter& meter, const Sighting& place) {
  return dot(Vec3d(place.reflectance * luminance_weights), Vec3d(place.irradiance + dimmest_light(meter)));
}

}  // namespace

Strata::Strata(const Meter& meter, std::span<const Viewer> viewers, SiteRecords& records)
    : views(viewers.size()), meter_(meter), viewers_(viewers), records_(records) {
  std::vector<KeyedPlaces> keyed(viewers.size());
  parallel_for(viewers.size(), 16, [&](Index k) {
    std::vector<float> distances;
    for (const Sighting& place : viewers[k].sights.places) distances.push_back(place.hit.distance);
    views[k].nearest = std::max(nearest_share * quantile(distances, 0.5F, 0), 1e-7F);
    keyed[k] = key_places(k, viewers[k].sights);
  });
  for (Index k = 0; k < viewers.size(); ++k) add_view(k, keyed[k]);
  estimate();
}

Strata::~Strata() {
  for (const Kin& kin : kins)
    std::erase_if(kin.record->errors,
                  [](const auto& entry) { return entry.second[0].count + entry.second[1].count == 0; });
}

Strata::KeyedPlaces Strata::key_places(Index viewer, const Sights& sights) const {
  const Tracer& tracer = meter_.tracer;
  KeyedPlaces keyed;
  keyed.reserve(sights.places.size());
  for (const Sighting& place : sights.places) {
    const Hit& hit = place.hit;
    const int level = std::ilogb(stratum_reach * std::max(hit.distance, views[viewer].nearest));
    // Walls lie at round coordinates, and the strata's borders should not.
    const glm::i64vec3 cell = floor(tracer.position_of(hit) * std::ldexp(1.F, -level) + 1 / pi);
    const Vec3 normal = tracer.scene.polygons[tracer.surface.triangles[hit.triangle].polygons[front]].normal;
    const int axis = longest_axis(abs(normal)), facing = 2 * axis + int((normal[axis] < 0) == (hit.side == front));
    const int brightness = std::min(std::ilogb(1 + luminance(place.irradiance) / dimmest_light(meter_)), 255);
    const StratumKey family = viewers_[viewer].gloom << 16 | Index(brightness / family_doublings) << 8 |
                              Index(level + 128) / family_doublings;
    const std::uint64_t where = hash_of(hash_of(cell.x, cell.y), hash_of(cell.z, 8 * level + facing));
    keyed.emplace_back(family << family_shift | where >> (64 - family_shift), &place);
  }
  std::ranges::sort(keyed);
  return keyed;
}

Index Strata::find_stratum(StratumKey key) {
  const auto [stratum, is_new] = stratum_index_.try_emplace(key, Index(strata.size()));
  if (!is_new) return stratum->second;
  const auto family = Index(key >> family_shift);
  const auto [kin, is_first] = kin_index_.try_emplace(family, Index(kins.size()));
  if (is_first) kins.push_back({&records_.families[family]});
  kins[kin->second].strata.push_back(stratum->second);
  strata.push_back({kin->second, &kins[kin->second].record->errors[key]});
  return stratum->second;
}

void Strata::add_view(Index viewer, const KeyedPlaces& keyed) {
  const Sights& sights = viewers_[viewer].sights;
  for (auto next = keyed.begin(); next != keyed.end();) {
    const auto first = next;
    const Index index = find_stratum(first->first);
    Stratum& stratum = strata[index];
    double weight = 0;
    for (; next != keyed.end() && next->first == first->first; ++next) {
      stratum.places.push_back(next->second);
      weight += scale_of(meter_, *next->second) / sights.weight_of(*next->second);
    }
    views[viewer].shares.push_back({index, float(weight * sights.weight / double(keyed.size()))});
    if (const float share = float(next - first) / float(keyed.size()); share > stratum.largest_share)
      std::tie(stratum.largest_share, stratum.largest_viewer) = std::pair(share, viewer);
  }
}

void Strata::estimate() {
  parallel_for(kins.size(), 1, [&](std::size_t k) {
    auto& [record, members, family] = kins[k];
    ByTerm<std::vector<Moments>> sampled;
    for (const auto& [key, errors] : record->errors)
      for (int term = 0; term < residual_terms; ++term)
        if (errors[term].count > 0) sampled[term].push_back(errors[term]);
    family[0] = Family(std::move(sampled[0]));
    family[1] = Family(std::move(sampled[1]), reflected_spread * family[0].spread);
    for (const Index index : members) {
      Stratum& stratum = strata[index];
      stratum.belief[0] = family[0].belief((*stratum.errors)[0]);
      stratum.belief[1] = family[1].belief((*stratum.errors)[1],
                                           reflected_spread * std::pow(stratum.belief[0].mean - family[0].mean, 2));
    }
  });
  parallel_for(views.size(), 64, [&](std::size_t k) {
    Integral total;
    for (const auto [stratum, illuminance] : views[k].shares)
      for (const Belief& belief : strata[stratum].belief)
        total += {illuminance * belief.mean, std::pow(illuminance, 2) * belief.variance};
    for_each_family(views[k], [&](Index kin, int term, double illuminance) {
      total.variance += illuminance * illuminance * kins[kin].family[term].variance;
    });
    views[k].correction = total;
  });
}

/// A stratum that is short of places gets more from a fresh gather by the viewer that it matters most to.
void Strata::find_places(std::span<const ByTerm<Index>> counts) {
  std::map<Index, float> wanted;
  std::vector<bool> is_short(strata.size());
  for (Index k = 0; k < strata.size(); ++k) {
    const float missing = float(counts[k][0] + counts[k][1]) - float(strata[k].places.size());
    if (missing <= 0) continue;
    is_short[k] = true;
    float& places = wanted[strata[k].largest_viewer];
    places = std::max(places, 2 * missing / strata[k].largest_share);
  }
  const std::vector<std::pair<Index, float>> asked(wanted.begin(), wanted.end());
  const std::size_t first = later_sights_.size();
  later_sights_.resize(first + asked.size());
  std::vector<KeyedPlaces> keyed(asked.size());
  parallel_for(asked.size(), 1, [&](std::size_t k) {
    const auto [viewer, places] = asked[k];
    Random random(records_.seeds_used + k, 99);
    const int side = std::clamp(int(std::sqrt(places / places_in_a_packet)) + 1, least_side, most_side);
    later_sights_[first + k] =
        EvenGather(meter_, viewers_[viewer].receiver, side, std::size_t(places_in_a_packet) * side * side, random,
                   meter_.sources.hot_spots)
            .sights;
    keyed[k] = key_places(viewer, later_sights_[first + k]);
  });
  records_.seeds_used += asked.size();
  for (const KeyedPlaces& places : keyed)
    for (const auto& [key, place] : places)
      if (const auto found = stratum_index_.find(key); found != stratum_index_.end() && is_short[found->second])
        strata[found->second].places.push_back(place);
}

std::size_t Strata::add_sites(std::span<const ByTerm<Index>> counts) {
  find_places(counts);
  struct Site {
    Index stratum;
    int term;
    const Sighting* place;
    Residual residual;
  };
  std::vector<Site> sites;
  Random random(records_.seeds_used++, 92);
  for (Index k = 0; k < strata.size(); ++k) {
    auto& places = strata[k].places;
    for (int term = 0; term < residual_terms; ++term) {
      for (Index made = 0; made < counts[k][term] && !places.empty(); ++made) {
        std::swap(places[random.bits() % places.size()], places.back());
        sites.push_back({k, term, places.back()});
        places.pop_back();
      }
    }
  }
  parallel_for(sites.size(), 4, [&](std::size_t k) {
    Random own(records_.seeds_used + k, 93);
    sites[k].residual = (sites[k].term == 0 ? own_residual : reflected_residuals)(meter_, *sites[k].place, own);
  });
  records_.seeds_used += sites.size();
  for (const auto& [stratum, term, place, residual] : sites) {
    (*strata[stratum].errors)[term].add(residual.value / scale_of(meter_, *place));
    kins[strata[stratum].kin].record->costs[term].add(residual.gathers);
  }
  estimate();
  return sites.size();
}

}  // namespace lambent
