#pragma once

#include <utility>

#include "core/sampling.h"
#include "trace/tracer.h"

namespace lambent {

/// The cosine and sine of a share of a full turn, from 0 to 1, to within 1e-6.
inline Vec2 heading_of(float turn) {
  const float a = pi * (turn - 0.5F), a2 = a * a;
  const float sine =
      a * (1 + a2 * (-1.F / 6 + a2 * (1.F / 120 + a2 * (-1.F / 5040 + a2 * (1.F / 362880 - a2 * (1.F / 39916800))))));
  const float cosine =
      1 + a2 * (-0.5F + a2 * (1.F / 24 + a2 * (-1.F / 720 + a2 * (1.F / 40320 - a2 * (1.F / 3628800)))));
  return {sine * sine - cosine * cosine, -2 * sine * cosine};
}

/// A golden-ratio lattice in the unit square, shifted at random. Read as radius squared and turn, it is Vogel's spiral,
/// which measures the area within an edge with about half the variance of a jittered grid.
class Lattice {
 public:
  /// A lattice of this many points is visited ring by ring and round each ring, so that a packet's rays are neighbours.
  static constexpr Index fewest_coherent = 1024;

  /// A coherent one is rounded to whole rings.
  Lattice(Index count, Random& random) : count_(count), shift_(random.next()), turn_(random.bits()) {
    // In a ring of one Fibonacci number of points, neighbours lie the one before apart. This size makes packets square.
    if (count >= fewest_coherent) {
      while (square(float(ring_)) < 50 * float(count)) step_ = std::exchange(ring_, ring_ + step_);
      count_ = (count + ring_ / 2) / ring_ * ring_;
    }
    spacing_ = 1 / float(count_);
  }

  Index size() const { return count_; }
  Coherence coherence() const { return ring_ > 1 ? Coherence::bundled : Coherence::scattered; }

  Vec2 operator[](Index k) const {
    if (ring_ > 1) k += Index(std::uint64_t(k % ring_) * step_ % ring_) - k % ring_;
    return {std::min((float(k) + shift_) * spacing_, 1 - 1e-7F), even_number(k, turn_)};
  }

 private:
  Index count_, ring_ = 1, step_ = 1;
  float shift_, spacing_;
  std::uint64_t turn_;
};

/// The point of the unit disc at this radius squared and turn.
inline Vec2 polar_point(Vec2 u) { return std::sqrt(u.x) * heading_of(u.y); }

}  // namespace lambent
