#pragma once

#include "light/receiver.h"

namespace lambent {

/// A small place from which much of a room's light comes, such as a lamp's shade, a patch of sun or a window.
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

  Bounce bounce(Random& random) const {
    const float pick = random.next();
    return bounce(pick, random.next2());
  }
  /// What `bounce` gives a ray in this direction.
  float bounce_weight(Vec3 direction) const {
    return sees_spots() ? (1 + usual_rate) * weight(direction, usual_rate) : 1;
  }

  static constexpr float usual_rate = 0.6F;
  /// Plain rays find a spot well enough once the sine of its half angle is above this.
  static constexpr float widest_sine = 0.7F;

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
