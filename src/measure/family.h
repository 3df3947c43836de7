#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/vec.h"

namespace lambent {

struct Moments {
  double count = 0, total = 0, squares = 0;

  void add(double value) { ++count, total += value, squares += value * value; }
  double mean() const { return total / std::max(count, 1.); }
  /// The sum of squared differences from the mean.
  double scatter() const { return std::max(squares - total * mean(), 0.); }
};

/// What is known of one stratum's mean.
struct Belief {
  double mean;
  double variance;  // If its family's mean were exact.
  double borrowed;  // The share of the mean that is its family's.
  double noise;     // The variance of one sample.
};

/// Strata whose means are thought alike, so that one with few samples can borrow from the others (Fay and Herriot's
/// estimator). The samples are relative errors.
class Family {
 public:
  Family() = default;
  /// From the strata that have samples. As far as those cannot tell the spread, it is the guess, or a usual share of
  /// all their variance.
  explicit Family(std::vector<Moments> strata, std::optional<double> guessed_spread = std::nullopt);

  /// `least_spread` is for a stratum that is already known to be unlike the others.
  Belief belief(const Moments& stratum, double least_spread = 0) const;

  double mean = 0, variance = 0;  // Of the mean over all strata.
  double noise = 0;               // The variance of a sample about its stratum's mean.
  double spread = 0;              // The variance of the strata's true means.

 private:
  void fit(std::span<const Moments> strata, std::optional<double> guessed_spread);
};

}  // namespace lambent
