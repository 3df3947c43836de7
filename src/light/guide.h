#pragma once

#include "light/receiver.h"

namespace lambent {

/// A small place that a lamp lights far more brightly than the rest of its room, such as a shade or the wall behind it.
struct HotSpot {
  Vec3 centre;
  float radius;
  float power;
};

/// Aims some of a receiver's rays at hot spots, which cosine-weighted rays would seldom find. Rays of both kinds are
/// weighted by the balance heuristic, so nothing is biased.
class Guide {
 public:
  Guide(std::span<const HotSpot> spots, const Receiver& receiver);

  bool sees_spots() const { return count_ > 0; }

  Vec3 aim(float pick, Vec2 u) const;

  /// What a ray of either kind counts for, as a share of a plain ray with no guide, if `rate` are aimed for each plain
  /// one.
  float weight(Vec3 direction, float rate) const;

  struct Bounce {
    Ray ray;
    float weight;
  };
  /// One ray, of the kind that `pick` chooses.
  Bounce bounce(float pick, Vec2 u) const;

  static constexpr float usual_rate = 0.6F;

 private:
  struct Cone {
    Vec3 axis;
    float depth;  // One less the cosine of its half angle.
    float probability;
  };
  const Receiver& receiver_;
  std::array<Cone, 10> cones_;
  int count_ = 0;
};

}  // namespace lambent
