#pragma once

#include "radiosity/cell_light.h"
#include "radiosity/learning.h"
#include "transport/estimate.h"

namespace lambent {

/// Illuminance from the sky and from reflection.
struct GatheredLight {
  double value = 0;
  double gather_variance = 0;  // Which more rays from the point would lower.
  double cell_variance = 0;    // Which only more walks would.
  float nearest = infinity;    // The distance to the nearest surface that it saw.
};

/// A solution of the radiosity equation for some sensors alone, which knows its own noise.
class Meter {
 public:
  /// The sensors must outlive it. Meters with different seeds err independently.
  Meter(Transport& transport, std::span<const Receiver> sensors, std::uint64_t seed, const KeepGoing& keep_going);

  /// Solves again with about this many visits in all.
  void solve(std::size_t visits, const KeepGoing& keep_going);
  std::size_t visits() const { return learned_.walks.visits.size(); }

  /// From two gathers that share about this many rays.
  GatheredLight gather(const Receiver& sensor, double rays, Random& random) const;

 private:
  /// Draws from the noise in a cell's light, each of them consistent from cell to cell.
  using Noises = std::array<Rgb, 4>;

  const Transport& transport_;
  Learned learned_;
  std::optional<CellLight> cells_;
  Table<CellId, Noises> noises_;
};

}  // namespace lambent
