#pragma once

#include <functional>

#include "light/hot_spots.h"

namespace lambent {

/// A shadow ray, and the irradiance that it estimates if nothing blocks it.
struct LightSample {
  Ray ray;
  Rgb irradiance{0};
};

/// Emitters and point lights in a tree, and the suns. A source is a node of the tree or, past its end, a sun.
class Sources {
 public:
  explicit Sources(const Tracer& tracer) : tracer(tracer), lights(tracer) {}

  /// Tries the lights from these hits, so that later samples favour those that are not hidden. The clusters, one for
  /// each side of each triangle, must outlive it.
  void learn_visibility(std::span<const Index> clusters, std::size_t count,
                        const std::function<Hit(std::size_t)>& hit_at);

  using Choices = std::array<Index, 96>;

  /// Sources that between them hold every light that can reach the receiver. Returns how many.
  std::size_t choose(const Receiver& receiver, Choices& choices) const;

  /// The irradiance with nothing in the way, where a closed form gives it.
  std::optional<Rgb> unblocked_irradiance(Index source, const Receiver& receiver) const;
  bool is_point(Index source) const;
  bool is_sun(Index source) const { return source >= first_sun(); }

  /// `pick` chooses a light of the branch and `u` a place on it. With `is_even` no small part of a light that is near
  /// can weigh much, which is dearer.
  LightSample sample(Index source, const Receiver& receiver, float pick, Vec2 u, bool is_even = false) const;

  /// The same for each `u`, with even weights. Among many lights the choice of one matters most, so there `u.x` makes
  /// it.
  void sample(Index source, const Receiver& receiver, std::span<const Vec2, packet_size> u, Random& random,
              std::span<LightSample, packet_size> samples) const;

  /// An unbiased estimate of direct irradiance from one ray toward the tree and one toward the suns.
  Rgb estimate(const Receiver& receiver, float pick, Vec2 u) const;
  Rgb estimate(const Receiver& receiver, Random& random) const {
    const float pick = random.next();
    return estimate(receiver, pick, random.next2());
  }

  /// A ray toward the middle of one of the lights, chosen by its strength on a receiver that faces it.
  std::optional<Ray> toward_a_light(Vec3 point, float pick) const;

  const Tracer& tracer;
  LightTree lights;
  std::vector<HotSpot> hot_spots;

 private:
  static constexpr Index any_sun = no_index;  // Stands for all of them, where there are too many to choose each.

  Index first_sun() const { return Index(lights.nodes.size()); }
  const Sun& sun_at(Index source) const { return tracer.scene.suns[source - first_sun()]; }
  float pick_sun(Index& source, const Receiver& receiver, float pick) const;
  LightSample sample_light(Index source, const Receiver& receiver, Vec2 u, bool bounded) const;
};

}  // namespace lambent
