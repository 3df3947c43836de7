#include "measure/family.h"

namespace lambent {
namespace {

// One imagined sample lies this far from the mean, so that a few that happen to agree do not settle it.
constexpr double imagined_error = 0.3;
// A variance that is borrowed counts as this many samples.
constexpr double borrowed_samples = 8;
constexpr double usual_spread_share = 0.06;
// The standard error of a guessed spread, and the least that the samples can make of it, as shares of the guess.
constexpr double guess_doubt = 1.5, least_of_guess = 0.25;
// A stratum that is more than this many standard deviations from its family's mean is no true member.
constexpr double outlying_noises = 3;
constexpr int most_refits = 3;

}  // namespace

Family::Family(std::vector<Moments> strata, std::optional<double> guessed_spread) {
  // One wild sample does not make an outlier. Those are mostly on the bright side, and dropping them would be a bias.
  const auto is_outlying = [&](const Moments& stratum) {
    if (stratum.count < 3) return false;
    const double own_noise = std::max(noise, stratum.scatter() / (stratum.count - 1));
    return std::abs(stratum.mean() - mean) > outlying_noises * std::sqrt(spread + own_noise / stratum.count);
  };
  fit(strata, guessed_spread);
  for (int refit = 0; refit < most_refits && std::erase_if(strata, is_outlying) > 0; ++refit)
    fit(strata, guessed_spread);
}

void Family::fit(std::span<const Moments> strata, std::optional<double> guessed_spread) {
  Moments all;
  double within = 0, squared_counts = 0;
  for (const Moments& stratum : strata) {
    all = {all.count + stratum.count, all.total + stratum.total, all.squares + stratum.squares};
    within += stratum.scatter();
    squared_counts += stratum.count * stratum.count;
  }
  const auto sampled = double(strata.size());
  const double overall = (all.scatter() + imagined_error * imagined_error) / std::max(all.count, 1.);
  const double repeats = all.count - sampled;
  noise = (within + borrowed_samples * overall) / (repeats + borrowed_samples);
  const double guess = guessed_spread.value_or(usual_spread_share * overall);
  spread = guess;
  if (sampled > 1 && repeats > 0) {
    const double leverage = all.count - squared_counts / all.count;
    const double measured = (all.scatter() - within - (sampled - 1) * noise) / leverage;
    const double doubt = 2 * sampled * all.count / repeats * std::pow(noise / leverage, 2);
    const double trust = 1 / (1 + doubt / std::pow(guess_doubt * std::max(guess, measured / 2), 2));
    spread = std::max(std::lerp(guess, measured, trust), least_of_guess * guess * std::sqrt(1 - trust));
  }
  double precision = 0, total = 0;
  for (const Moments& stratum : strata) {
    const double weight = 1 / (spread + noise / stratum.count);
    precision += weight;
    total += weight * stratum.mean();
  }
  variance = strata.empty() ? overall : 1 / precision;
  mean = total * variance;
}

Belief Family::belief(const Moments& stratum, double least_spread) const {
  const double count = stratum.count, gap = stratum.mean() - mean;
  double expected = std::max(spread, least_spread);
  if (count == 0) return {mean, expected, 1, noise};
  double own_noise = (stratum.scatter() + borrowed_samples * noise) / (count - 1 + borrowed_samples);
  if (gap * gap > outlying_noises * outlying_noises * (expected + noise / count)) {
    // It is taken as it is, and so is its noise. Until several samples agree, one of them may just be wild.
    expected = gap * gap;
    own_noise = std::max(own_noise, (stratum.scatter() + std::pow(gap / count, 2)) / std::max(count - 1, 1.));
  }
  // A stratum's own noise rises with its mean, so a share that came from that would be biased.
  const double borrowed = noise / (noise + count * expected);
  return {stratum.mean() - borrowed * gap,
          borrowed * borrowed * expected + (1 - borrowed) * (1 - borrowed) * own_noise / count, borrowed, own_noise};
}

}  // namespace lambent
