#include "refine/effort.h"

#include "core/tune.h"

namespace lambent {
namespace {

// Tolerances hold for an element of this many pixels. Smaller ones may err more, since less of the picture is wrong.
constexpr float reference_pixels = 1000;
// At a fineness of 1: the interpolation error, the noise of one gathered row, and that of a vertex's direct light.
const float split_error = tune("split", 0.012F);
const float row_noise = tune("rownoise", 0.016F);
const float vertex_noise = tune("dnoise", 0.005F);
constexpr float most_vertex_noise = 0.2F;
// An exponent of 1 would give the least mean error, but would leave the edges of shadows ragged.
const float size_exponent = tune("alpha", 0.6F);
// Nothing is gained by splitting an element of fewer pixels.
const float fewest_pixels = tune("minpx", 3);

}  // namespace

Effort::Effort(float fineness, const SolveSettings& settings)
    : fineness(fineness),
      row_scale(square(fineness)),
      unshot_tolerance(0.004F / fineness),
      indirect{1 / std::sqrt(fineness), row_noise / fineness, settings.gather_rays},
      
      split_tolerance(float(settings.split == SplitRule::interpolation && settings.tolerance ? *settings.tolerance : split_error / fineness)) {}

float Effort::direct_noise(float pixels) const {
  return std::min(vertex_noise / fineness * std::pow(std::max(reference_pixels / pixels, 1.F), tune("dexp", 0.3F)), most_vertex_noise);
}

float Effort::urgency(float error, float pixels) const {
  if (pixels * fineness < fewest_pixels) return 0;
  return error / split_tolerance * std::pow(pixels / reference_pixels, size_exponent);
}

}  // namespace lambent
