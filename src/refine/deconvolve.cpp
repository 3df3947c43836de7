#include "refine/deconvolve.h"

#include <array>
#include <vector>

#include "core/parallel.h"
#include "core/vec.h"

namespace lambent {
namespace {

// The mixture's standard deviations double from this one, up to errors of 100%.
constexpr double narrowest = 1.0 / 4096;
constexpr int components = 13;
// Their shares follow a bell curve over the octaves. These are the places of its peak and the widths that are tried.
constexpr int peaks_per_octave = 4;
constexpr int peaks = 10 * peaks_per_octave;
constexpr std::array<double, 3> widths{0.6, 1.1, 1.6};
// Any component may hold a stray, such as a point on the edge of a shadow.
constexpr double stray_share = 2e-4;

struct Evidence {
  std::array<double, components> likelihood;
  std::array<double, components> magnitude;  // Expected, if the quantity is from that component.
};

Evidence weigh(const Measurement& measurement) {
  Evidence evidence{};
  for (int k = 0; k < components; ++k) {
    const double prior = std::pow(std::ldexp(narrowest, k), 2);
    const double total = prior + measurement.margin * measurement.margin;
    evidence.likelihood[k] = std::exp(-0.5 * measurement.value * measurement.value / total) / std::sqrt(total);
    // The mean of a folded normal.
    const double mean = std::abs(measurement.value) * prior / total;
    const double spread =
        std::numbers::sqrt2 * std::hypot(std::sqrt(prior / total) * measurement.margin, measurement.unseen) + 1e-12;
    evidence.magnitude[k] =
        spread * std::exp(-std::pow(mean / spread, 2)) * std::numbers::inv_sqrtpi + mean * std::erf(mean / spread);
  }
  return evidence;
}

struct Fit {
  double log_likelihood = 0;
  double mean = 0;
  double mean_square = 0;
};

Fit fit(std::span<const Evidence> sample, double peak, double width) {
  std::array<double, components> shares{};
  double whole = 0;
  for (int k = 0; k < components; ++k)
    whole += shares[k] = std::exp(-0.5 * std::pow((k - peak) / width, 2)) / width + stray_share;
  Fit result;
  for (const Evidence& evidence : sample) {
    double total = 0;
    double magnitude = 0;
    for (int k = 0; k < components; ++k) {
      total += shares[k] * evidence.likelihood[k];
      magnitude += shares[k] * evidence.likelihood[k] * evidence.magnitude[k];
    }
    result.log_likelihood += std::log(total / whole);
    result.mean += magnitude / total / double(sample.size());
    result.mean_square += std::pow(magnitude / total, 2) / double(sample.size());
  }
  return result;
}

}  // namespace

Estimate mean_magnitude(std::span<const Measurement> measurements) {
  std::vector<Evidence> evidence;
  evidence.reserve(measurements.size());
  // An exact zero, as on a black or unlit surface, says nothing about the spread of the rest.
  for (const Measurement& measurement : measurements)
    if (measurement.value != 0 || measurement.margin != 0) evidence.push_back(weigh(measurement));
  if (evidence.empty()) return {};
  const double share = double(evidence.size()) / double(measurements.size());
  std::vector<Fit> fits(peaks * widths.size());
  parallel_for(fits.size(), 8, [&](std::size_t k) {
    fits[k] = fit(evidence, double(k % peaks) / peaks_per_octave, widths[k / peaks]);
  });

  const double best = std::ranges::max(fits, {}, &Fit::log_likelihood).log_likelihood;
  Vec3d sums(0);
  for (const Fit& one : fits) {
    const double sampling_variance = (one.mean_square - one.mean * one.mean) / double(evidence.size());
    // The prior is flat in the mean itself. Flat in its logarithm would let noise argue for no error at all.
    sums +=
        std::exp(one.log_likelihood - best) * one.mean * Vec3d(1, one.mean, one.mean * one.mean + sampling_variance);
  }
  const double mean = sums.y / sums.x;
  return {share * mean, share * std::sqrt(std::max(sums.z / sums.x - mean * mean, 0.))};
}

}  // namespace lambent
