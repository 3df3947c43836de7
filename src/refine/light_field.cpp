#include "refine/light_field.h"

#include "core/parallel.h"
#include "core/quantile.h"
#include "core/tune.h"
#include "light/direct.h"

namespace lambent {
namespace {

// Light below a tenth of what the dimmer parts of the views show is lost in the picture.
constexpr float floor_share = 0.1F;
constexpr float dim_quantile = 0.25F;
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
      const Ray ray{receiver.origin, Frame(receiver.normal).cosine_direction(u)};
      irradiance += stage.sources.estimate(receiver, random.next(), u);
      irradiance += radiosity.arriving(ray, stage.tracer.intersect(ray), random);
    }
    const float radiance = dot(stage.scene.material_of(polygon_at(stage.tracer, hit)).reflectance, irradiance) / (pi * rays);
    if (radiance > 0) found.push_back(radiance);
  });
  return quantile(radiances, dim_quantile, 0);
}

std::uint64_t seed_of(Vec3 position) {
  return hash_of(hash_of(std::bit_cast<Index>(position.x), std::bit_cast<Index>(position.y)), std::bit_cast<Index>(position.z));
}

}  // namespace

LightField::LightField(const Exchange& exchange, std::span<const Rgb> cell_irradiance, bool reflects, const Effort& effort, Budget& budget)
    : stage_(exchange.stage),
      effort_(effort),
      budget_(budget),
      radiosity_(stage_.sources, exchange.cells, exchange.rows, cell_irradiance, reflects),
      indirect_(radiosity_, effort.indirect),
      floor_radiance_(floor_share * dim_radiance(stage_, radiosity_) + 1e-20F) {
  const auto site = [&](std::size_t k) {
    const Glimpse& glimpse = stage_.glimpses[k];
    return Site{receiver_at(stage_.tracer, glimpse.hit), stage_.regions.cluster[stage_.face_at(glimpse.hit)], glimpse.pixel_size,
                floor(polygon_at(stage_.tracer, glimpse.hit))};
  };
  indirect_.cover(stage_.glimpses.size(), site, false, [&](float done) { return budget.report("gathering", 0.25 + 0.3 * done); });
  TRACE("rows gathered %zu of %zu glimpses, rays %.1fM", indirect_.first_sites.size(), stage_.glimpses.size(), stage_.tracer.rays_traced() / 1e6);
}

Site LightField::site_of(const Query& query) const {
  const int side = int(query.piece_face % 2);
  return {receiver_at(stage_.tracer, query.polygons, side, query.position, stage_.clearances[query.piece_face / 2]),
          stage_.regions.cluster[query.piece_face], 1 / std::sqrt(query.density), floor(query.polygons[side])};
}

void LightField::evaluate(const std::function<Query(std::size_t)>& query, std::span<Rgb> irradiance) {
  const auto complete = [&](const Query& asked, const Site& site, Rgb indirect) {
    const float noise = budget_.stopped() ? 1 : effort_.direct_noise(asked.pixels);
    const DirectAccuracy accuracy{noise, sum(indirect) + site.floor, effort_.most_shadow_rays};
    return indirect + direct_irradiance(stage_.sources, site.receiver, accuracy, tune("seeded", 1) > 0 ? seed_of(asked.position) : 0);
  };
  std::vector<Index> far_from_rows;
  for (std::size_t first = 0; first < irradiance.size(); first += queries_between_reports) {
    budget_.report("lighting the mesh", 0);
    const auto missed = parallel_collect<Index>(std::min(queries_between_reports, irradiance.size() - first), 64, [&](std::size_t k, auto& found) {
      const Query asked = query(first + k);
      const Site site = site_of(asked);
      if (const auto indirect = indirect_.irradiance(site.receiver)) {
        irradiance[first + k] = complete(asked, site, *indirect);
      } else {
        found.push_back(Index(first + k));
      }
    });
    far_from_rows.insert(far_from_rows.end(), missed.begin(), missed.end());
  }
  TRACE("  %zu queries, %zu missed, rays %.1fM", irradiance.size(), far_from_rows.size(), stage_.tracer.rays_traced() / 1e6);
  indirect_.cover(far_from_rows.size(), [&](std::size_t k) { return site_of(query(far_from_rows[k])); }, true,
                  [&](float) { return budget_.report("lighting the mesh", 0); });
  parallel_for(far_from_rows.size(), 32, [&](std::size_t k) {
    const Query asked = query(far_from_rows[k]);
    const Site site = site_of(asked);
    const auto indirect = indirect_.irradiance(site.receiver);
    irradiance[far_from_rows[k]] = complete(asked, site, indirect ? *indirect : indirect_.gather_alone(site, seed_of(asked.position)));
  });
}

}  // namespace lambent
