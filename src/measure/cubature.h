#pragma once

#include <functional>
#include <vector>

#include "measure/lattice.h"

namespace lambent {

struct Integral {
  double value = 0, variance = 0;

  Integral& operator+=(const Integral& other) { return *this = {value + other.value, variance + other.variance}; }
};

/// Integrates over the unit square, a packet of neighbouring samples at a time.
class Cubature {
 public:
  using Integrand = std::function<Packet<float>(const Packet<Vec2>&)>;

  /// Takes an even pilot of at least `samples`.
  Cubature(Integrand integrand, double samples, Random& random);

  double pilot() const { return pilot_; }
  std::size_t pilot_samples() const { return pilot_samples_; }

  /// About how many samples that variance would take.
  double samples_for(double variance) const;

  /// The integral to this variance, or as near as about `most_samples` come. Samples that steer the refinement do not
  /// count toward the value: keeping those that happened to see nothing would lose the light of small bright spots.
  Integral integrate(double variance, double most_samples);

 private:
  struct Cell {
    Vec2 corner;
    float size;
    float integral;
    Vec2 roughness;  // What change along each axis adds to the variance of that, with one packet.

    float variance() const { return roughness.x + roughness.y; }
    /// In proportion to the packets that it should get.
    float demand() const;
    /// What its roughness is raised by for a neighbour's, which lies along that axis.
    Vec2 suspicion_of(const Cell& neighbour, Vec2 axis) const;
  };

  Cell probe(Vec2 corner, float size);
  void subdivide(double variance, std::size_t most_cells);
  /// How many packets there should be for each unit of the cells' demand, and that demand.
  std::pair<double, double> packets_per_demand(double variance) const;
  /// These sample afresh, and add to `spent`.
  Integral sample(Cell& cell, float packets, double& spent);
  /// Also gives the precision that it planned for, which is one over `variance` unless the packets ran out.
  std::pair<Integral, double> sample_all(double variance, double most_packets, double& spent);

  Integrand integrand_;
  Random& random_;
  std::vector<Cell> cells_;
  double pilot_ = 0;
  std::size_t pilot_samples_;
};

}  // namespace lambent
