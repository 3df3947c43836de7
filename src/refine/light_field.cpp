#include "refine/light_field.h"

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

float LightField::rough_direct(const Query& query) const {
  constexpr float tolerance = 0.05F;
  const Site site = site_of(query);
  return sum(direct_irradiance(stage_.sources, site.receiver, {tolerance, site.floor}, shared_pattern));
}

void LightField::evaluate(const std::function<Query(std::size_t)>& query, std::span<Rgb> irradiance) {
  const auto keep_going = [&](float) { return budget_.report("lighting the mesh", 0); };
  // Glimpses pass over narrow crevices, but the mesh has vertices in them.
  const auto seen = parallel_collect<Index>(irradiance.size(), 2048, [&](Index k, auto& found) {
    if (query(k).pixels * std::pow(effort_.fineness, 3.F) > fewest_row_pixels) found.push_back(k);
  });
  indirect_.cover(
      seen.size(), [&](std::size_t k) { return site_of(query(seen[k])); }, true, keep_going);
  for (std::size_t first = 0; first < irradiance.size(); first += queries_between_reports) {
    const bool hurried = !keep_going(0);
    parallel_for(std::min(queries_between_reports, irradiance.size() - first), 64, [&](std::size_t k) {
      const Query asked = query(first + k);
      const Site site = site_of(asked);

      const bool is_speck = asked.pixels * effort_.fineness < speck_pixels;
      // One path costs less than finding which rows it can see.
      const std::optional<Rgb> shared = is_speck && hurried ? std::nullopt : indirect_.irradiance(site);
      const Rgb indirect = shared ? *shared : indirect_.gather_alone(site, seed_of(asked.position));
      if (is_speck && (hurried || stage_.survey.viewpoints.empty())) {
        Random random(seed_of(asked.position));
        const float pick = random.next();
        irradiance[first + k] = indirect + stage_.sources.estimate(site.receiver, pick, random.next2());
        return;
      }
      const DirectAccuracy accuracy{hurried ? 1 : effort_.direct_noise(asked.pixels), sum(indirect) + site.floor};
      irradiance[first + k] = indirect + direct_irradiance(stage_.sources, site.receiver, accuracy, shared_pattern);
    });
  }
}

}  // namespace lambent
