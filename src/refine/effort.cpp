#include "refine/effort.h"

namespace lambent {
namespace {

// Tolerances hold for an element of this many pixels. Smaller ones may err more, since less of the picture is wrong.
constexpr float reference_pixels = 1000;
// At a fineness of 1: the interpolation error, the noise of one gathered row, and that of a vertex's direct light.
constexpr float split_error = 0.012F;
constexpr float row_noise = 0.016F;
constexpr float vertex_noise = 0.005F;
constexpr float vertex_noise_exponent = 0.24F;
constexpr float most_vertex_noise = 0.2F;
// An exponent of 1 would give the least mean error, but would leave the edges of shadows ragged.
constexpr float size_exponent = 0.6F;
// Nothing is gained by splitting an element of fewer pixels.
constexpr float fewest_pixels = 3;

}  // namespace

Effort::Effort(float fineness, const SolveSettings& settings)
    : fineness(fineness),
      row_scale(square(fineness)),
      unshot_tolerance(0.004F / fineness),
      indirect{1 / std::sqrt(fineness), row_noise / fineness, settings.gather_rays},
      split_tolerance(float(settings.split == SplitRule::interpolation && settings.tolerance
                                ? *settings.tolerance
                                : split_error / fineness)) {}

float first_fineness(const Stage& stage, double error) {
  constexpr double nominal_error = 0.02;
  // Cluttered views have more of their pixels in crevices and on the edges of shadows.
  constexpr double usual_clusters = 120;
  const double clutter =
      stage.survey.viewpoints.empty() ? stage.clusters_seen / double(stage.scene.cameras.size()) / usual_clusters : 1;
  return float(nominal_error / error * std::clamp(std::pow(clutter, 0.18), 0.9, 1.35));
}

float Effort::direct_noise(float pixels) const {
  return std::min(vertex_noise * std::pow(std::max(reference_pixels / pixels, 1.F), vertex_noise_exponent),
                  most_vertex_noise) /
         fineness;
}

float Effort::urgency(float error, float pixels) const {
  if (pixels * fineness < fewest_pixels) return 0;
  return error / split_tolerance * std::pow(pixels / reference_pixels, size_exponent);
}

}  // namespace lambent
