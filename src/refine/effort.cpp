#include "refine/effort.h"

#include "transport/tuning.h"

namespace lambent {
namespace {

// Tolerances hold for an element of this many pixels. Smaller ones may err more, since less of the picture is wrong.
constexpr float reference_pixels = 1000;

}  // namespace

Effort::Effort(float fineness, const SolveSettings& settings, float share)
    : fineness(fineness),
      cell_fineness(float(0.02 / settings.error) * std::min(share, std::sqrt(share))),
      unshot_tolerance(tuned::unshot_tolerance / fineness),
      cache{1 / std::sqrt(fineness), tuned::record_noise / fineness, settings.gather_rays},
      split_tolerance(float(settings.split == SplitRule::interpolation && settings.tolerance
                                ? *settings.tolerance
                                : tuned::split_error / fineness)) {}

std::size_t Effort::visits(const Problem& problem, float variation) const {
  const double usual = tuned::fewest_visits + tuned::visits_per_cluster * problem.clusters_seen +
                       tuned::visits_per_variation * variation;
  const double most = tuned::most_visits * std::max(cell_fineness, square(cell_fineness) / 2);
  return std::size_t(std::max(std::min(square(cell_fineness) * usual, most), 1e4));
}

float first_fineness(const Problem& problem, double error) {
  constexpr double nominal_error = 0.02;
  // Cluttered views have more of their pixels in crevices and on the edges of shadows.
  const double clutter = problem.survey.viewpoints.empty()
                             ? problem.clusters_seen / double(problem.scene.cameras.size()) / tuned::usual_clusters
                             : 1;
  return float(nominal_error / error * std::clamp(std::pow(clutter, tuned::clutter_exponent), 0.9, 1.35));
}

float Effort::direct_noise(float pixels) const {
  return std::min(tuned::vertex_noise * std::pow(std::max(reference_pixels / pixels, 1.F), tuned::vertex_exponent),
                  0.5F) /
         fineness;
}

float Effort::urgency(float error, float pixels) const {
  if (pixels * fineness < tuned::fewest_split_pixels) return 0;
  return error / split_tolerance * std::pow(pixels / reference_pixels, tuned::size_exponent);
}

}  // namespace lambent
