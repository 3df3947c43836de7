#include "measure/pools.h"

namespace lambent {
namespace {

// Enough sites for their spread to be known.
constexpr std::size_t smallest_pool = 16;
// Pools that are together this many standard deviations from the mean of all are taken as they are.
constexpr double outlying_noises = 2;

}  // namespace

Pools::Pools(std::span<const WalkSite> sorted) {
  // Pools grow, so that each is better known, and also multiply, so that each is more local.
  const std::size_t size = std::max(smallest_pool, std::size_t(std::sqrt(double(sorted.size())) / 2));
  const std::size_t count = std::max<std::size_t>(sorted.size() / size, 1);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = k * sorted.size() / count, end = (k + 1) * sorted.size() / count;
    if (k == 0 || sorted[first].key != starts_.back())
      starts_.push_back(k == 0 ? 0 : sorted[first].key), pools_.emplace_back();
    for (const WalkSite& site : sorted.subspan(first, end - first)) pools_.back().add(site.error), all_.add(site.error);
  }
  Moments means;
  for (const Moments& pool : pools_) {
    means.add(pool.mean());
    noise_ += pool.variance() / pool.count / double(pools_.size());
  }
  // The spread is taken a standard error high, so that chance seldom hides it.
  spread_ = std::max(means.variance() - noise_, 0.) + noise_ * std::sqrt(2 / means.count);
}

template <class Visit>
void Pools::for_each_share(std::span<const std::uint64_t> keys, const Visit& visit) const {
  for (auto from = keys.begin(); from != keys.end();) {
    const auto next = std::ranges::upper_bound(starts_, *from);
    const auto to = next == starts_.end() ? keys.end() : std::lower_bound(from, keys.end(), *next);
    visit(pools_[next - starts_.begin() - 1], double(to - from) / double(keys.size()));
    from = to;
  }
}

Correction Pools::mean_over(std::span<const std::uint64_t> keys) const {
  Correction plain;
  double overlap = 0;
  for_each_share(keys, [&](const Moments& pool, double share) {
    plain.illuminance += share * pool.mean();
    plain.variance += share * share * pool.variance() / pool.count;
    overlap += share * share;
  });
  const double gap = plain.illuminance - all_.mean();
  if (gap * gap >= outlying_noises * outlying_noises * overlap * (spread_ + noise_) || spread_ == 0) return plain;
  // All pools keep the same share. Their own variances rise with their means, so weights from those would be biased.
  const double kept = spread_ / (spread_ + noise_);
  return {all_.mean() + kept * gap, kept * kept * plain.variance + (1 - kept) * (1 - kept) * overlap * spread_ +
                                        (1 - kept * kept) * all_.variance() / all_.count};
}

double Pools::noise_over(std::span<const std::uint64_t> keys) const {
  double variance = 0;
  for_each_share(keys, [&](const Moments& pool, double share) {
    variance += share * (pool.variance() + std::pow(pool.mean() - all_.mean(), 2));
  });
  return variance;
}

}  // namespace lambent
