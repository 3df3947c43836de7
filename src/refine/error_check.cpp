#include "refine/error_check.h"

#include "core/parallel.h"
#include "core/quantile.h"
#include "refine/assemble.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

constexpr std::size_t point_count = 256;
constexpr int pilot_side = 5;
// Noise of this share of the target at each point still leaves the mean over all points well known.
constexpr double noise_share = 0.5;
// A point met a rare path if its variance is this many times what that share of the points stay below.
constexpr float rare_factor = 4;
constexpr float usual_quantile = 0.85F;
// A pixel's error is relative to its value plus this share of its view's median.
constexpr float median_share = 0.1F;

}  // namespace

ErrorCheck::ErrorCheck(const Stage& stage, std::span<const float> proneness, double target, double most_rays)
    : stage_(stage), points_(stage.glimpses.empty() ? 0 : point_count) {
  const Tracer& tracer = stage.tracer;
  const auto trace = [&](std::size_t k, int side) {
    Point& point = points_[k];
    point.truth = trace_irradiance(stage.sources, receiver_at(tracer, stage.glimpses[point.glimpse].hit), side,
                                   point.reflectance, hash_of(k, 71));
  };
  if (points_.empty()) return;
  std::vector<double> so_far(proneness.size());
  for (std::size_t k = 0; k < so_far.size(); ++k)
    so_far[k] = (k > 0 ? so_far[k - 1] : 0) + proneness[k] * stage.glimpses[k].pixels;
  const double mean_proneness = so_far.back() / (stage.pixels_so_far.back() + stage.sky_pixels);
  const std::uint64_t rays_before = tracer.rays_traced();
  parallel_for(points_.size(), 4, [&](std::size_t k) {
    const Index glimpse = spread_pick(so_far, k, points_.size());
    const Hit& hit = stage.glimpses[glimpse].hit;
    points_[k] = {glimpse, float(mean_proneness / proneness[glimpse]),
                  reflectance_at(stage.scene, polygon_at(tracer, hit), tracer.position_of(hit)) / pi,
                  emission_at(tracer, hit)};
    trace(k, pilot_side);
  });
  set_scales();

  // Every point gets as many paths, and none keeps its pilot's: choosing by its own luck would bias it.
  const double enough = std::pow(noise() / (noise_share * target), 2);
  const double allowed = most_rays / double(tracer.rays_traced() - rays_before);
  const int side = pilot_side + 1 + int(pilot_side * std::max(std::sqrt(std::min(enough, allowed)) - 1, 0.0));
  parallel_for(points_.size(), 1, [&](std::size_t k) { trace(k, side); });
  set_scales();
}

std::vector<float> ErrorCheck::variances() const {
  std::vector<float> result;
  result.reserve(points_.size());
  for (const Point& point : points_) result.push_back(point.truth.variance * square(point.weight / point.scale));
  return result;
}

double ErrorCheck::noise() const {
  const std::vector<float> all = variances();
  return all.empty() ? 0 : std::sqrt(std::accumulate(all.begin(), all.end(), 0.) / double(all.size()));
}

void ErrorCheck::set_scales() {
  std::vector<std::vector<float>> lit(stage_.scene.cameras.size() + 1);
  for (const Point& point : points_)
    if (point.radiance() > 0) lit[stage_.glimpses[point.glimpse].view].push_back(point.radiance());
  for (Point& point : points_)
    point.scale =
        point.radiance() + median_share * quantile(lit[stage_.glimpses[point.glimpse].view], 0.5F, 0) + 1e-15F;
}

Estimate ErrorCheck::measure(const LitMesh& lit, const Importance& importance) const {
  if (points_.empty()) return {};
  // Where rare paths carry much light, most points miss them, and come out too dark with too little doubt.
  const std::vector<float> all = variances();
  const float usual = rare_factor * quantile(all, usual_quantile, 0);
  double missed = 0;
  for (const float variance : all) missed += std::max(variance - usual, 0.F) / double(all.size());
  std::vector<Estimate> errors;
  errors.reserve(points_.size());
  for (const Point& point : points_) {
    const Rgb shown = shown_irradiance(lit, importance.glimpses[point.glimpse]);
    const float error =
        point.weight * std::clamp(dot(shown - point.truth.mean, point.reflectance) / point.scale, -1.F, 1.F);
    errors.push_back({error, std::sqrt(all[errors.size()] + (error > 0 ? missed : 0))});
  }
  return mean_magnitude(errors);
}

}  // namespace lambent
