#include "measure/kriging.h"

#include <numeric>
#include <vector>

namespace lambent {
namespace {

// The variances expected of the cubic's terms, by degree.
constexpr std::array<double, 4> term_variances{1, 1, 1e-2, 1e-3};
// The bumps' variance is tried from this share of the noise up to 1, in these steps, until it is this much less likely,
// as a logarithm, than the best.
constexpr double least_bumps = 0.1, bumps_step = 6, unlikely = 6;

using Column = std::array<double, kriged_observations>;
using Matrix = std::array<Column, kriged_observations>;

double product(const Column& a, const Column& b, std::size_t count = kriged_observations) {
  return std::inner_product(a.begin(), a.begin() + count, b.begin(), 0.);
}

/// Matérn's, of order 3/2.
double correlation(double widths) {
  return (1 + std::numbers::sqrt3 * widths) * std::exp(-std::numbers::sqrt3 * widths);
}

class Covariances {
 public:
  Covariances(const std::array<Observation, kriged_observations>& around, double width) : around_(around) {
    for (std::size_t i = 0; i < around.size(); ++i) {
      with_centre_[i] = correlation(length(around[i].place) / width);
      for (std::size_t j = 0; j <= i; ++j) {
        const double t = dot(around[i].place, around[j].place);
        of_cubic_[i][j] = term_variances[0] + t * (term_variances[1] + t * (term_variances[2] + t * term_variances[3]));
        of_bumps_[i][j] = correlation(distance(around[i].place, around[j].place) / width);
      }
    }
  }

  /// The centre's value if the bumps have this variance, and the logarithm of how likely that is.
  std::pair<Observation, double> predict(double bumps) const {
    Matrix lower;  // Cholesky's factor, with its diagonal inverted. The columns are solved against it as it grows.
    Column values, centre;
    double likelihood = 0;
    for (std::size_t i = 0; i < around_.size(); ++i) {
      Column& row = lower[i];
      for (std::size_t j = 0; j < i; ++j)
        row[j] = (of_cubic_[i][j] + bumps * of_bumps_[i][j] - product(row, lower[j], j)) * lower[j][j];
      row[i] = 1 / std::sqrt(of_cubic_[i][i] + bumps + around_[i].variance - product(row, row, i));
      values[i] = (around_[i].value - product(row, values, i)) * row[i];
      centre[i] = (term_variances[0] + bumps * with_centre_[i] - product(row, centre, i)) * row[i];
      likelihood += std::log(row[i]) - values[i] * values[i] / 2;
    }
    return {{{}, product(values, centre), term_variances[0] + bumps - product(centre, centre)}, likelihood};
  }

 private:
  const std::array<Observation, kriged_observations>& around_;
  Matrix of_cubic_, of_bumps_;
  Column with_centre_;
};

}  // namespace

Observation krige(const std::array<Observation, kriged_observations>& around, double bump_width) {
  const Covariances covariances(around, bump_width);
  double precision = 0, best = -infinity;
  for (const Observation& observation : around) precision += 1 / observation.variance / kriged_observations;
  std::vector<std::pair<Observation, double>> guesses;
  double bumps = least_bumps / precision;
  do {
    best = std::max(best, guesses.emplace_back(covariances.predict(bumps)).second);
    bumps *= bumps_step;
  } while (bumps < bumps_step && guesses.back().second > best - unlikely);

  double total = 0, value = 0, squares = 0;
  for (const auto& [guess, likelihood] : guesses) {
    const double weight = std::exp(likelihood - best);
    total += weight;
    value += weight * guess.value;
    squares += weight * (guess.variance + guess.value * guess.value);
  }
  value /= total;
  return {{}, value, squares / total - value * value};
}

}  // namespace lambent
