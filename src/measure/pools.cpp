#include "measure/pools.h"

#include "core/quantile.h"

namespace lambent {
namespace {

// Enough sites for their spread to be known.
constexpr std::size_t smallest_pool = 16;
// Pools that are together this many standard deviations from the mean of all are taken as they are.
constexpr double outlying_noises = 3;
// A pool is odd if its mean is this many times farther from the median than half of them are, or its sites are this
// many times more scattered.
constexpr double odd_gap = 7, odd_scatter = 6;
// Other sites are unlike the usual ones if they lie this many times farther from their mean.
constexpr double unlike_scatter = 4;

}  // namespace

Pools::Pools(std::span<const WalkSite> sorted, Variation variation) {
  // Pools grow, so that each is better known, and also multiply, so that each is more local.
  const std::size_t size = std::max(smallest_pool, std::size_t(std::sqrt(double(sorted.size())) / 2));
  const std::size_t count = std::max<std::size_t>(sorted.size() / size, 1);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = k * sorted.size() / count, end = (k + 1) * sorted.size() / count;
    if (k == 0 || sorted[first].key != starts_.back())
      starts_.push_back(k == 0 ? 0 : sorted[first].key), pools_.emplace_back();
    for (const WalkSite& site : sorted.subspan(first, end - first)) pools_.back().sites.add(site.error);
  }
  find_odd_pools();
  Moments means;
  for (const auto& [sites, is_odd] : pools_) {
    if (is_odd) continue;
    means.add(sites.mean());
    noise_ += sites.variance() / sites.count;
    all_ = {all_.count + sites.count, all_.total + sites.total, all_.squares + sites.squares};
  }
  noise_ /= std::max(means.count, 1.);
  // The spread is moved a standard error toward what is expected, so that chance seldom hides it or makes it up.
  const double excess = means.variance() - noise_, doubt = noise_ * std::sqrt(2 / std::max(means.count, 1.));
  spread_ = variation == Variation::rough ? std::max(excess, 0.) + doubt : std::max(excess - doubt, 0.);
}

void Pools::find_odd_pools() {
  const auto median = [&](const auto& value_of) {
    std::vector<float> values;
    values.reserve(pools_.size());
    for (const Pool& pool : pools_) values.push_back(float(value_of(pool.sites)));
    return double(quantile(values, 0.5F, 0));
  };
  const double middle = median([](const Moments& sites) { return sites.mean(); });
  const auto gap = [&](const Moments& sites) { return std::abs(sites.mean() - middle); };
  const auto scatter = [](const Moments& sites) { return std::sqrt(sites.variance()); };
  const double usual_gap = median(gap), usual_scatter = median(scatter);
  for (auto& [sites, is_odd] : pools_)
    is_odd = gap(sites) > odd_gap * usual_gap || scatter(sites) > odd_scatter * usual_scatter;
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
  Correction odd, usual;
  double usual_share = 0, overlap = 0;
  for_each_share(keys, [&](const Pool& pool, double share) {
    (pool.is_odd ? odd : usual) +=
        {share * pool.sites.mean(), share * share * pool.sites.variance() / pool.sites.count};
    usual_share += pool.is_odd ? 0 : share;
    overlap += pool.is_odd ? 0 : share * share;
  });
  const double gap = usual.illuminance - usual_share * all_.mean();
  if (gap * gap >= outlying_noises * outlying_noises * (overlap * spread_ + std::max(overlap * noise_, usual.variance)))
    return odd += usual;
  // All pools keep the same share. Their own variances rise with their means, so weights from those would be biased.
  const double kept = spread_ / (spread_ + noise_);
  return odd += {usual_share * all_.mean() + kept * gap,
                 kept * kept * usual.variance + (1 - kept) * (1 - kept) * overlap * spread_ +
                     (1 - kept * kept) * usual_share * usual_share * all_.variance() / all_.count};
}

bool Pools::is_unlike(const Moments& sites) const {
  return sites.variance() + std::pow(sites.mean() - all_.mean(), 2) > unlike_scatter * unlike_scatter * all_.variance();
}

double Pools::noise_over(std::span<const std::uint64_t> keys) const {
  double variance = 0;
  for_each_share(keys, [&](const Pool& pool, double share) {
    variance += share * (pool.sites.variance() + std::pow(pool.sites.mean() - all_.mean(), 2));
  });
  return variance;
}

}  // namespace lambent
