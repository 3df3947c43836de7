#include "refine/error_estimate.h"

#include <vector>

#include "core/vec.h"

namespace lambent {
namespace {

// Until the paths tell otherwise, the cells are expected to err by this share of what the mesh does, within a factor of
// two or so: both follow from one fineness.
constexpr double expected_share = 0.5;
constexpr int steps_in_an_octave = 4, fewest_octaves = -4, most_octaves = 9;
// Mesh errors above this are on the edges of shadows, and say nothing about the cells.
constexpr double largest_usual_error = 0.05;
constexpr double least_expected = 1e-4;
// A point stands apart when its paths disagree by this many standard errors.
constexpr double apart_noises = 3.5;
// Even direct light is not taken on trust.
constexpr double least_share = 0.2;

double squared(double x) { return x * x; }
double exposure(const Comparison& point) { return std::max(point.indirect_share, least_share); }

/// The cells' relative error.
struct CellError {
  Estimate bias;
  Estimate spread;  // About that, from point to point.
};

/// Its terms are unbiased whatever the shape of the noise, which rare bright paths make far from Gaussian.
template <class Term, class Scale>
Estimate ratio_of_sums(std::span<const Comparison> points, const Term& term, const Scale& scale) {
  double terms = 0, scales = 1e-30, squares = 0;
  for (const Comparison& point : points) {
    terms += point.weight * term(point);
    scales += point.weight * scale(point);
  }
  for (const Comparison& point : points)
    squares += squared(point.weight * (term(point) - terms / scales * scale(point)));
  return {terms / scales, std::sqrt(squares) / scales + 1e-9};
}

CellError measure_cells(std::span<const Comparison> points, double expected) {
  const Estimate bias = ratio_of_sums(
      points, [](const Comparison& point) { return point.cell_error.value; }, exposure);
  const Estimate variance = ratio_of_sums(
      points,
      [&](const Comparison& point) {
        return squared(point.cell_error.value - bias.value * exposure(point)) - squared(point.cell_error.margin);
      },
      [](const Comparison& point) { return squared(exposure(point)); });

  // Each size of spread is weighed by how likely it was, and by how well it explains those two.
  Vec3d sums(1e-300, 0, 0);
  for (int step = fewest_octaves * steps_in_an_octave; step <= most_octaves * steps_in_an_octave; ++step) {
    const double octaves = double(step) / steps_in_an_octave, spread = expected * std::exp2(octaves);
    const double doubt = squared(variance.margin) + squared(squared(spread) / 4);
    const double likelihood =
        std::exp(-0.5 * squared(std::max(variance.value, 0.) - squared(spread)) / doubt) / std::sqrt(doubt);
    sums += likelihood / squared(1 + squared(octaves)) * Vec3d(1, spread, squared(spread));
  }
  const double spread = sums.y / sums.x;
  // A bias that stands out of its noise is believed; one that does not is taken to be about as large as the spread.
  const double likely = std::max(squared(spread), squared(bias.value) - 3 * squared(bias.margin));
  const double kept = likely / (likely + squared(bias.margin));
  return {{kept * bias.value, std::sqrt(kept) * bias.margin},
          {spread, std::sqrt(std::max(sums.z / sums.x - squared(spread), 0.))}};
}

}  // namespace

Estimate estimate_error(std::span<const Comparison> points) {
  double usual_error = 0, usual_variance = 0;
  for (const Comparison& point : points) {
    usual_error +=
        point.weight * std::min(std::abs(point.mesh_error.value), largest_usual_error) / double(points.size());
    usual_variance += point.weight * squared(point.cell_error.margin) / double(points.size());
  }
  // A point that happened to miss the rare paths has too little doubt of its own.
  const auto variance = [&](const Comparison& point) {
    return std::max(squared(point.cell_error.margin), usual_variance);
  };
  const double expected = std::max(expected_share * usual_error, least_expected);
  const auto stands_apart = [&](const Comparison& point) {
    return squared(point.cell_error.value) > squared(apart_noises) * (variance(point) + squared(expected));
  };
  std::vector<Comparison> usual(points.begin(), points.end());
  std::erase_if(usual, stands_apart);
  const CellError cells = measure_cells(usual, expected);

  const auto mean_with = [&](double bias, double spread) {
    std::vector<Measurement> errors;
    for (const Comparison& point : points) {
      const double prior = squared(spread * exposure(point)), shared = bias * exposure(point);
      const double own = stands_apart(point) ? 1 : prior / (prior + variance(point) + 1e-30);
      const double error = point.mesh_error.value + shared + own * (point.cell_error.value - shared);
      errors.push_back({point.weight * std::clamp(error, -1., 1.), point.weight * point.mesh_error.margin,
                        point.weight * std::sqrt((1 - own) * prior)});
    }
    return mean_magnitude(errors);
  };
  const auto [bias, spread] = cells;
  const Estimate mean = mean_with(bias.value, std::hypot(spread.value, bias.margin));
  const double high =
      mean_with(bias.value + std::copysign(bias.margin, bias.value), spread.value + spread.margin).value;
  return {mean.value, std::hypot(mean.margin, high - mean.value)};
}

}  // namespace lambent
