#include "refine/error_check.h"

#include "core/parallel.h"
#include "core/quantile.h"
#include "refine/assemble.h"
#include "scene/appearance.h"

namespace lambent {
namespace {

constexpr std::size_t point_count = 512;
constexpr int pilot_side = 2;
// A point's gather is made this many times, which tells its noise.
constexpr int repeats = 3;
// The median of so few repeats' noises is a sixth too low, so the squares of these sum to more than 1.
constexpr double own_noise_weight = 0.8, usual_noise_weight = 0.7;
// With those that go on from crevices, and the shadow rays.
constexpr double rays_per_gathering_ray = 2;
// A pixel's error is relative to its value plus this share of its view's median.
constexpr float median_share = 0.1F;

}  // namespace

ErrorCheck::ErrorCheck(const Stage& stage, std::span<const float> proneness)
    : stage_(stage), points_(stage.glimpses.empty() ? 0 : point_count) {
  if (points_.empty()) return;
  const Tracer& tracer = stage.tracer;
  std::vector<double> so_far(proneness.size());
  double all_pixels = stage.sky_pixels;
  for (std::size_t k = 0; k < so_far.size(); ++k) {
    const float pixels = stage.glimpses[k].concern * stage.glimpses[k].pixels;
    so_far[k] = (k > 0 ? so_far[k - 1] : 0) + proneness[k] * pixels;
    all_pixels += pixels;
  }
  const double mean_proneness = so_far.back() / all_pixels;
  const std::uint64_t rays_before = tracer.rays_traced();
  parallel_for(points_.size(), 8, [&](std::size_t k) {
    const Index glimpse = spread_pick(so_far, k, points_.size());
    const Hit& hit = stage.glimpses[glimpse].hit;
    const Rgb reflectance = reflectance_at(stage.scene, polygon_at(tracer, hit), tracer.position_of(hit)) / pi;
    points_[k] = {glimpse, float(mean_proneness / proneness[glimpse]), reflectance, sum(emission_at(tracer, hit)),
                  trace_irradiance(stage.sources, receiver_at(tracer, hit), pilot_side, reflectance, hash_of(k, 71))};
  });
  rays_per_path_ = double(tracer.rays_traced() - rays_before) / (2 * pilot_side * pilot_side * point_count);
}

// Every point gets as many paths, and none keeps its earlier ones: choosing by their luck would bias it.
void ErrorCheck::trace_paths(double rays) {
  parallel_for(points_.size(), 1, [&](std::size_t k) {
    const int side = std::max(pilot_side + 1, int(std::lround(std::sqrt(rays / rays_per_path_ / (2 * point_count)))));
    Point& point = points_[k];
    point.traced = trace_irradiance(stage_.sources, receiver_at(stage_.tracer, stage_.glimpses[point.glimpse].hit),
                                    side, point.reflectance, hash_of(k, 71));
  });
}

void ErrorCheck::gather(const LightField& field, double rays, float direct_noise) {
  parallel_for(points_.size(), 1, [&](std::size_t k) {
    Point& point = points_[k];
    const Receiver receiver = receiver_at(stage_.tracer, stage_.glimpses[point.glimpse].hit);
    std::array<Rgb, repeats> totals{};
    point.gathered = {};
    point.direct = 0;
    for (int turn = 0; turn < repeats; ++turn) {
      const auto [direct, indirect] =
          field.gather_afresh(receiver, float(rays / (rays_per_gathering_ray * repeats * point_count)), direct_noise,
                              hash_of(k, 72 + turn));
      totals[turn] = direct + indirect;
      point.gathered.mean += totals[turn] / float(repeats);
      point.direct += dot(point.reflectance, direct) / repeats;
    }
    for (const Rgb total : totals)
      point.gathered.variance +=
          square(dot(total - point.gathered.mean, point.reflectance)) / (repeats * (repeats - 1));
  });
}

std::vector<float> ErrorCheck::view_medians() const {
  std::vector<std::vector<float>> lit(stage_.scene.cameras.size() + 1);
  for (const Point& point : points_)
    if (point.radiance() > 0) lit[stage_.glimpses[point.glimpse].view].push_back(point.radiance());
  std::vector<float> medians(lit.size());
  std::ranges::transform(lit, medians.begin(), [](const auto& values) { return quantile(values, 0.5F, 0); });
  return medians;
}

Estimate ErrorCheck::measure(const LitMesh& lit, const Importance& importance) const {
  if (points_.empty()) return {};
  const std::vector<float> medians = view_medians();
  std::vector<Comparison> comparisons;
  std::vector<float> noises;
  for (const Point& point : points_) {
    const float traced = point.emission + dot(point.reflectance, point.traced.mean);
    const float level = point.radiance() + median_share * medians[stage_.glimpses[point.glimpse].view];
    const float scale = level > 0 ? level : traced + 1e-15F;
    const Rgb gap =
        point.reflectance * (shown_irradiance(lit, importance.glimpses[point.glimpse]) - point.gathered.mean);
    const float noise = noises.emplace_back(std::sqrt(point.gathered.variance) / scale);
    comparisons.push_back(
        {point.weight,
         {std::copysign(sum(abs(gap)), sum(gap)) / scale, noise},
         {(point.radiance() - traced) / scale, std::hypot(std::sqrt(point.traced.variance) / scale, noise)},
         (point.radiance() - point.emission - point.direct) / scale});
  }
  // A few repeats can agree by chance, so each point's noise is blended with the usual one.
  const float usual_noise = quantile(noises, 0.5F, 0);
  for (Comparison& comparison : comparisons)
    if (comparison.mesh_error.margin > 0)
      comparison.mesh_error.margin =
          std::hypot(own_noise_weight * comparison.mesh_error.margin, usual_noise_weight * usual_noise);
  return estimate_error(comparisons);
}

}  // namespace lambent
