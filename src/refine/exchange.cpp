#include "refine/exchange.h"

namespace lambent {
namespace {

// At a fineness of 1: the rays for the simplest scene, and for each cluster that is seen.
constexpr float fewest_rays = 250000;
constexpr float rays_per_cluster = 500;
// These keep the noise in the total power near 0.3%, as far as is affordable.
constexpr float rays_per_variation = 100000;
constexpr float most_variation = 40;
// More rays in a cell would carry light into crevices, and fewer would gain nothing for the longer survey.
constexpr float rays_per_cell = 30;
constexpr float visits_per_cell = 4;
// An image of fewer pixels than this needs fewer rays.
constexpr float full_image_pixels = 500000;

std::size_t rays_wanted(const Stage& stage, const Effort& effort, const Budget& budget) {
  if (stage.glimpses.empty()) return 0;
  const double total = stage.pixels_so_far.back();
  const float variation = std::min(stage.first_bounce_variation, most_variation);
  const double base =
      (fewest_rays + rays_per_variation * variation) * std::clamp(std::sqrt(total / full_image_pixels), 0.4, 1.0);
  return std::size_t(std::clamp(effort.row_scale * (base + rays_per_cluster * stage.clusters_seen), 1e4,
                                std::max(1e4, double(budget.most_row_rays()))));
}

Cells make_cells(const Stage& stage, const Effort& effort, std::size_t ray_count) {
  const auto visit_count =
      std::size_t(float(ray_count) * visits_per_cell / (rays_per_cell * std::max(effort.fineness, 0.3F)));
  const auto visits = survey_walks(stage.sources, stage.triangle_clusters, stage.walk_start(), visit_count);
  return {stage.triangle_clusters, stage.regions.cluster_count, visits, Index(1.4F * visits_per_cell)};
}

}  // namespace

Exchange::Exchange(const Stage& stage, const Effort& effort, Budget& budget)
    : stage(stage),
      ray_count(rays_wanted(stage, effort, budget)),
      cells(make_cells(stage, effort, ray_count)),
      areas(cells.areas(stage.triangles.surface)),
      rows(sample_rows(stage.sources, cells, stage.walk_start(), ray_count,
                       [&](float done) { return budget.report("form factors", 0.1 + 0.15 * done); })) {}

}  // namespace lambent
