#include "refine/light_field.h"

#include <unordered_map>

#include "core/parallel.h"
#include "core/quantile.h"
#include "light/direct.h"

namespace lambent {
namespace {

// Light below a tenth of what the dimmer parts of the views show is lost in the picture.
constexpr float floor_share = 0.1F;
constexpr float dim_quantile = 0.25F;
// A vertex that colours fewer pixels makes do with the rows that there are.
constexpr float fewest_row_pixels = 0.3F;
// Rows in hidden places must not reach so far that they colour what is seen.
constexpr float most_pixel_stretch = 3;
// Every vertex aims at the same places on a light. Its error then varies smoothly, and the mesh does not chase noise.
constexpr std::uint64_t shared_pattern = 7;
// A row gathered for one vertex goes on to serve about this many.
constexpr float vertices_to_a_row = 20;
// One shadow ray will do for a vertex that shares its pixel with this many others, if no one can come closer.
constexpr float speck_pixels = 1.F / 25;
// When time has run out, vertices that colour fewer pixels than this share one value in each cluster.
constexpr float hurried_pixels = 1.5F;
constexpr std::size_t queries_between_reports = 65536;

float dim_radiance(const Stage& stage, const Radiosity& radiosity) {
  constexpr std::size_t count = 512;
  constexpr Index rays = 4;
  if (stage.glimpses.empty()) return 0;
  const auto radiances = parallel_collect<float>(count, 32, [&](std::size_t k, auto& found) {
    const Hit hit = stage.glimpses[stage.spread_glimpse(k, count)].hit;
    const Receiver receiver = receiver_at(stage.tracer, hit);
    Random random(k, 51);
    Rgb irradiance(0);
    for (Index r = 0; r < rays; ++r) {
      const Vec2 u = random.next2();
      irradiance += stage.sources.estimate(receiver, random.next(), u);
      irradiance += radiosity.arriving_at(receiver, u, random);
    }
    const float radiance =
        dot(stage.scene.material_of(polygon_at(stage.tracer, hit)).reflectance, irradiance) / (pi * rays);
    if (radiance > 0) found.push_back(radiance);
  });
  return quantile(radiances, dim_quantile, 0);
}

std::uint64_t seed_of(Vec3 position) {
  return hash_of(hash_of(std::bit_cast<Index>(position.x), std::bit_cast<Index>(position.y)),
                 std::bit_cast<Index>(position.z));
}

}  // namespace

LightField::LightField(const Exchange& exchange, std::span<const Rgb> cell_irradiance, bool reflects,
                       const Effort& effort, Budget& budget)
    : stage_(exchange.stage),
      effort_(effort),
      budget_(budget),
      radiosity_(stage_.sources, exchange.cells, exchange.rows, exchange.areas, cell_irradiance, reflects),
      indirect_(radiosity_, effort.indirect),
      floor_radiance_(floor_share * dim_radiance(stage_, radiosity_) + 1e-20F) {
  const auto site = [&](std::size_t k) {
    const Glimpse& glimpse = stage_.glimpses[k];
    return Site{receiver_at(stage_.tracer, glimpse.hit), stage_.regions.cluster[stage_.face_at(glimpse.hit)],
                glimpse.pixel_size, floor(polygon_at(stage_.tracer, glimpse.hit))};
  };

  indirect_.cover(stage_.glimpses.size(), site, false,
                  [&](float done) { return budget.report("gathering", 0.25 + 0.3 * done); });
}

Site LightField::site_of(const Query& query) const {
  const int side = int(query.piece_face % 2);
  const float pixel = stage_.survey.viewing.pixel_size(query.position);
  return {receiver_at(stage_.tracer, query.polygons, side, query.position, stage_.clearances[query.piece_face / 2]),
          stage_.regions.cluster[query.piece_face],
          std::clamp(1 / std::sqrt(query.density), 0.7F * pixel, most_pixel_stretch * pixel),
          floor(query.polygons[side]), vertices_to_a_row * std::min(effort_.fineness, 1.F) * query.pixels};
}

LightField::Parts LightField::gather_afresh(const Receiver& receiver, float rays, float direct_noise,
                                            std::uint64_t seed) const {
  const Rgb indirect = gather(radiosity_, receiver, rays, infinity, Crevices::followed_far, seed).irradiance;
  return {direct_irradiance(stage_.sources, receiver, {direct_noise, sum(indirect)}, seed), indirect};
}

float LightField::rough_direct(const Query& query) const {
  constexpr float tolerance = 0.16F;  // One packet for a sun.
  const Site site = site_of(query);
  return sum(direct_irradiance(stage_.sources, site.receiver, {tolerance, site.floor}, shared_pattern));
}

void LightField::add_rows_for(std::size_t count, const Queries& query) {
  const float fewest_pixels = fewest_row_pixels / std::pow(effort_.fineness, 3.F);
  const auto seen = parallel_collect<Index>(count, 2048, [&](Index k, auto& found) {
    if (query(k).pixels > fewest_pixels) found.push_back(k);
  });
  indirect_.cover(
      seen.size(), [&](std::size_t k) { return site_of(query(seen[k])); }, true, [&](float) { return keep_going(); });
}

Rgb LightField::irradiance_at(const Query& query, bool hurried) const {
  const Site site = site_of(query);
  const std::uint64_t seed = seed_of(query.position);
  const std::optional<Rgb> shared = indirect_.irradiance(site);
  const Rgb indirect = shared ? *shared : indirect_.gather_alone(site, seed);
  if (Random random(seed); query.pixels * effort_.fineness < speck_pixels && stage_.survey.viewpoints.empty())
    return indirect + stage_.sources.estimate(site.receiver, random);
  const DirectAccuracy accuracy{hurried ? 1 : effort_.direct_noise(query.pixels), sum(indirect) + site.floor};
  return indirect + direct_irradiance(stage_.sources, site.receiver, accuracy, shared_pattern);
}

void LightField::evaluate(const Queries& query, std::span<Rgb> irradiance) const {
  for (std::size_t first = 0; first < irradiance.size(); first += queries_between_reports) {
    const bool hurried = !keep_going();
    const std::size_t count = std::min(queries_between_reports, irradiance.size() - first);
    parallel_blocks(count, hurried ? 2048 : 64, [&](std::size_t begin, std::size_t end) {
      std::unordered_map<Index, Rgb> by_cluster;
      for (std::size_t k = first + begin; k < first + end; ++k) {
        const Query asked = query(k);
        if (hurried && asked.pixels < hurried_pixels) {
          const auto [shared, is_new] = by_cluster.try_emplace(stage_.regions.cluster[asked.piece_face]);
          irradiance[k] = is_new ? shared->second = irradiance_at(asked, hurried) : shared->second;
        } else {
          irradiance[k] = irradiance_at(asked, hurried);
        }
      }
    });
  }
}

}  // namespace lambent
