#pragma once

#include "core/settings.h"
#include "light/rows.h"

namespace lambent {

/// The progressive solver. In each step, every cell passes on all of its unshot light along the sampled rows
/// (Bekaert's stochastic Jacobi iteration, with the rays kept, so that a bright room needs no more of them).
class Shooting {
 public:
  Shooting(const Rows& rows, std::span<const float> areas);

  /// Shoots one more bounce. Once the light still unshot is within `tolerance` of the total, or is decaying at a steady
  /// rate, adds the rest of its geometric series and returns false. Throws `Error` if the light never dies away.
  bool shoot(float tolerance);

  /// As fractions of the power that first arrives on the sampled cells.
  EnergyLedger ledger() const;

  std::vector<Rgb> irradiance;

 private:
  const Rows& rows_;
  std::span<const float> areas_;
  std::vector<Rgb> unshot_;
  double decay_ = 0;
  int steps_ = 0;
};

}  // namespace lambent
