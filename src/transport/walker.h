#pragma once

#include <functional>

#include "transport/transport.h"

namespace lambent {

/// Russian roulette: a path goes on for certain while it is worth `window` or more, but never with more than `most`.
struct Roulette {
  float window, most;

  float survival(const LightPath& path) const { return std::min(path.worth / window, most); }
};

/// Paths that should go on nearly to their end. Even among perfect whites, they do end.
constexpr Roulette patient_roulette{0.5F, 0.995F};

/// Follows a batch of paths together, one bounce at a time. At each surface a path takes one shadow ray and goes on in
/// one guided direction. Gathers, the matrix's walks, the path tracer and particles differ only in their `Visit`.
class Walker {
 public:
  /// Sees the paths where their rays have ended. It may change their owners and weights, and a weight of 0 ends one.
  using Visit = std::function<void(std::span<LightPath>, std::span<const Arrival>)>;

  /// What the walker's paths carry. Particles carry flux from the lights, and neither seek light nor follow the guide.
  enum class Carries { importance, flux };

  Walker(const Transport& transport, Roulette roulette, Carries carries = Carries::importance)
      : transport_(transport), roulette_(roulette), carries_(carries) {}

  /// Starts a path along a ray.
  void add(const LightPath& path) { paths_.push_back(path); }
  /// Starts one at a receiver, with its direct light. `u` places both its shadow ray and its direction.
  void start(const Receiver& receiver, Index owner, Vec2 u, Random& random);

  /// Follows all paths to their ends. `coherence` is that of their first rays.
  void walk(const Visit& visit, Random& random, Coherence coherence = Coherence::scattered);

  /// The irradiance that each owner's paths have found, from the lights and from the sky. The caller sizes it.
  std::vector<Rgb> light;
  Index sky_rays = 0;  // Further directions that are tried for the sky alone. Paths must then begin with `start`.
  /// What the sky counts for when a path's own ray meets it.
  float sky_share() const { return 1 / float(1 + sky_rays); }

 private:
  void scatter(const Receiver& receiver, LightPath path, Vec2 light_place, Vec2 direction, Random& random);

  const Transport& transport_;
  Roulette roulette_;
  Carries carries_;
  std::vector<LightPath> paths_, arrived_, skies_;
  std::vector<Arrival> arrivals_;
  std::vector<std::pair<LightSample, Index>> shadows_;
};

/// The directions in which a walk leaves a receiver.
Directions walk_directions(const Guide& guide, const Receiver& receiver);

}  // namespace lambent
