#include "measure/view_methods.h"

namespace lambent {
namespace {

constexpr int most_balancings = 200;

/// Each pair's two estimates become one, weighted by the densities of their rays.
void make_reciprocal(std::span<const double> densities, ViewFactors& result) {
  const auto& areas = result.areas;
  for (std::size_t a = 0; a < areas.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (densities[a] == 0 || densities[b] == 0) continue;
      const double exchange = std::lerp(areas[a] * result.at(a, b), areas[b] * result.at(b, a),
                                        densities[b] / (densities[a] + densities[b]));
      result.at(a, b) = exchange / areas[a];
      result.at(b, a) = exchange / areas[b];
    }
  }
}

/// Makes the rows sum to 1 by least squares, keeping reciprocity. A factor gives way in proportion to its variance, so
/// the noise in a large room's row stays out of the rows of the small things in it, which have far denser rays.
void close_rows(std::vector<double> densities, ViewFactors& result) {
  const std::size_t count = densities.size();
  densities.push_back(0);
  std::vector<double> pulls(count + 1);
  const auto give = [&](std::size_t from, std::size_t to) {
    return result.at(from, to) / (densities[from] + densities[to]);
  };
  const auto closed = [&](std::size_t from, std::size_t to) {
    return std::max(result.at(from, to) + give(from, to) * (pulls[from] + pulls[to]), 0.);
  };
  double worst = 1;
  for (int step = 0; step < most_balancings && worst > 1e-9; ++step) {
    worst = 0;
    for (std::size_t from = 0; from < count; ++from) {
      if (densities[from] == 0) continue;
      double total = 0, slope = give(from, from);
      for (std::size_t to = 0; to <= count; ++to) {
        total += closed(from, to);
        slope += give(from, to);
      }
      worst = std::max(worst, std::abs(total - 1));
      pulls[from] += (1 - total) / slope;
    }
  }
  for (std::size_t from = 0; from < count; ++from)
    for (std::size_t to = 0; to <= count && densities[from] > 0; ++to) result.at(from, to) = closed(from, to);
}

}  // namespace

void balance_view_factors(const std::vector<double>& densities, ViewFactors& result) {
  make_reciprocal(densities, result);
  close_rows(densities, result);
}

}  // namespace lambent
