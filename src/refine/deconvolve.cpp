#include "refine/deconvolve.h"

#include <array>
#include <vector>

#include "core/parallel.h"
#include "core/sampling.h"

namespace lambent {
namespace {

// The mixture's standard deviations double from this one, up to errors of 100%.
constexpr double narrowest = 1.0 / 2048;
constexpr int components = 12;
constexpr int iterations = 60;
constexpr int resamplings = 12;

struct Evidence {
  std::array<float, components> likelihood;
  std::array<float, components> magnitude;  // Expected, if the quantity is from that component.
};

Evidence weigh(const Estimate& measurement) {
  Evidence evidence{};
  for (int k = 0; k < components; ++k) {
    const double prior = std::pow(std::ldexp(narrowest, k), 2);
    const double total = prior + measurement.margin * measurement.margin;
    evidence.likelihood[k] = float(std::exp(-0.5 * measurement.value * measurement.value / total) / std::sqrt(total));
    // The mean of a folded normal.
    const double mean = std::abs(measurement.value) * prior / total;
    const double spread = std::sqrt(2 * prior / total) * measurement.margin + 1e-12;
    evidence.magnitude[k] = float(spread * std::exp(-std::pow(mean / spread, 2)) * std::numbers::inv_sqrtpi + mean * std::erf(mean / spread));
  }
  return evidence;
}

double fit(const std::vector<const Evidence*>& sample) {
  std::array<float, components> shares{};
  shares.fill(1);
  double magnitude = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::array<float, components> next{};
    magnitude = 0;
    for (const Evidence* evidence : sample) {
      float total = 1e-30F;
      for (int k = 0; k < components; ++k) total += shares[k] * evidence->likelihood[k];
      for (int k = 0; k < components; ++k) {
        const float belief = shares[k] * evidence->likelihood[k] / total;
        next[k] += belief;
        magnitude += belief * evidence->magnitude[k];
      }
    }
    shares = next;
  }
  return magnitude / double(sample.size());
}

}  // namespace

Estimate mean_magnitude(std::span<const Estimate> measurements) {
  std::vector<Evidence> evidence;
  evidence.reserve(measurements.size());
  for (const Estimate& measurement : measurements) evidence.push_back(weigh(measurement));
  std::array<double, resamplings + 1> fits{};
  parallel_for(fits.size(), 1, [&](std::size_t round) {
    Random random(round, 72);
    std::vector<const Evidence*> sample(evidence.size());
    for (std::size_t k = 0; k < sample.size(); ++k) sample[k] = &evidence[round == 0 ? k : random.bits() % sample.size()];
    fits[round] = fit(sample);
  });
  double squares = 0;
  for (const double value : fits) squares += std::pow(value - fits[0], 2);
  return {fits[0], std::sqrt(squares / resamplings)};
}

}  // namespace lambent
