#pragma once

#include <span>
#include <vector>

#include "core/vec.h"

namespace lambent {

struct Correction {
  double illuminance = 0;
  double variance = 0;
};

/// A place whose stored light's error has been measured, relative to its weight.
struct WalkSite {
  std::uint64_t key;
  Index point, turn;
  float error = 0;
};

struct Moments {
  double count = 0, total = 0, squares = 0;

  void add(double value) { ++count, total += value, squares += value * value; }
  double mean() const { return total / std::max(count, 1.); }
  double variance() const { return std::max(squares - total * mean(), 0.) / std::max(count - 1, 1.); }
};

/// Runs of sites along a curve, each standing for all the places up to the next. As far as the pools differ by no more
/// than their noise, each is drawn toward the mean of all (Fay and Herriot's estimator).
class Pools {
 public:
  explicit Pools(std::span<const WalkSite> sorted);

  /// The mean over places with these sorted keys.
  Correction mean_over(std::span<const std::uint64_t> keys) const;
  /// The variance of one site among those places.
  double noise_over(std::span<const std::uint64_t> keys) const;

 private:
  template <class Visit>
  void for_each_share(std::span<const std::uint64_t> keys, const Visit& visit) const;

  std::vector<std::uint64_t> starts_;
  std::vector<Moments> pools_;
  Moments all_;
  double spread_ = 0;  // The variance of the pools' true means.
  double noise_ = 0;   // The mean variance of their measured ones about those.
};

}  // namespace lambent
