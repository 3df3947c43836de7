#pragma once

#include <span>
#include <vector>

#include "core/vec.h"

namespace lambent {

struct Correction {
  double illuminance = 0;
  double variance = 0;

  Correction& operator+=(const Correction& other) {
    return *this = {illuminance + other.illuminance, variance + other.variance};
  }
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

/// What is expected of a quantity from pool to pool, until the sites show otherwise.
enum class Variation { rough, smooth };

/// Runs of sites along a curve, each standing for all the places up to the next. As far as the pools differ by no more
/// than their noise, each is drawn toward the mean of all (Fay and Herriot's estimator).
class Pools {
 public:
  Pools(std::span<const WalkSite> sorted, Variation variation);

  /// The mean over places with these sorted keys.
  Correction mean_over(std::span<const std::uint64_t> keys) const;
  /// Whether these sites are far from the usual ones, or far more scattered.
  bool is_unlike(const Moments& sites) const;
  /// The variance of one site among those places.
  double noise_over(std::span<const std::uint64_t> keys) const;

 private:
  struct Pool {
    Moments sites;
    bool is_odd = false;  // Such as the inside of a cupboard. It is taken as it is, and says nothing of the others.
  };
  void find_odd_pools();
  template <class Visit>
  void for_each_share(std::span<const std::uint64_t> keys, const Visit& visit) const;

  std::vector<std::uint64_t> starts_;
  std::vector<Pool> pools_;
  Moments all_;        // Of the pools that are not odd.
  double spread_ = 0;  // The variance of the pools' true means.
  double noise_ = 0;   // The mean variance of their measured ones about those.
};

}  // namespace lambent
