#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/sampling.h"
#include "trace/tracer.h"

namespace lambent {

template <class Value>
using Packet = std::array<Value, packet_size>;

/// A packet is a square of this many samples by this many.
constexpr int packet_side = 4;

/// One random point in each of the 16 strata of a square.
Packet<Vec2> jittered_packet(Vec2 corner, float size, Random& random);

struct Integral {
  Rgb value{0};
  double variance = 0;  // Of its luminance.
};

/// Integrates over the unit square, a packet of neighbouring samples at a time.
class Cubature {
 public:
  using Integrand = std::function<Packet<Rgb>(const Packet<Vec2>&)>;

  /// Takes an even pilot of at least `samples`.
  Cubature(Integrand integrand, double samples, Random& random);

  const Integral& pilot() const { return pilot_; }

  /// The integral to this variance, or as near as about `most_samples` come. Samples that steer the refinement do not
  /// count toward the value: keeping those that happened to see nothing would lose the light of small bright spots.
  Integral integrate(double variance, double most_samples);

 private:
  struct Cell {
    Vec2 corner;
    float size;
    float variance;  // With one packet.
  };

  Integral sample(Vec2 corner, float size);
  void subdivide(double variance, std::size_t most_cells);
  /// Samples every cell afresh, each as finely as it needs, and adds to `packets`.
  Integral sample_all(double variance, double most_packets, double& packets);

  Integrand integrand_;
  Random& random_;
  std::vector<Cell> cells_;
  Integral pilot_;
};

/// The mean over a randomly shifted golden lattice of this many samples, a multiple of 16. It is less noisy than a
/// pilot, but cannot tell its noise.
Rgb lattice_mean(const Cubature::Integrand& integrand, Index samples, Random& random);

}  // namespace lambent
