#pragma once

#include "measure/anchors.h"
#include "measure/strata.h"

namespace lambent {

/// A margin is this many standard errors.
constexpr double margin_noises = 3;

/// What is asked of every point.
struct Demand {
  double error;
  double typical;      // The lower quartile of the points' illuminances.
  std::size_t places;  // How many stand for a point's reflected light.

  /// A point this much darker than the others is shut in somewhere, and no number of rays would give its few stray
  /// paths a relative margin.
  bool is_dark(double illuminance) const;
  /// What the margin is relative to.
  double scale_at(double illuminance) const;
  double variance_at(double illuminance) const;
  /// The standard error allowed to direct light, as a share of all the light.
  double direct_noise() const;
};

/// One point's own gather, in two steps. Its pilot tells what the correction needs, and the rest waits to learn how
/// much variance that has left.
class PointGather {
 public:
  PointGather(const Meter& meter, const Receiver& receiver, const Demand& demand, std::uint64_t seed)
      : meter_(meter), demand_(demand), receiver_(receiver), random_(seed, 91) {}
  PointGather(const PointGather&) = delete;
  PointGather& operator=(const PointGather&) = delete;

  Viewer look();
  /// All the point's light. `viewer` is what `look` returned.
  Integral finish(const Viewer& viewer, const Integral& correction);

  /// Once it has finished, and if it found light that others can borrow.
  std::optional<Anchor> anchor;

 private:
  double roughly() const { return direct_.value + (cubature_ ? cubature_->pilot() : 0); }
  double rays_to_look(double illuminance) const;
  void take_pilot(double rays);
  bool is_sealed(double paths);

  const Meter& meter_;
  const Demand& demand_;
  Receiver receiver_;
  Random random_;
  GatherMode mode_;
  std::optional<Cubature> cubature_;  // None for a point that is sealed in.
  Integral direct_;
};

}  // namespace lambent
