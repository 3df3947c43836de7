#pragma once

#include <functional>

#include "core/sampling.h"
#include "light/emitter.h"
#include "light/guide.h"
#include "light/receiver.h"
#include "light/sightings.h"

namespace lambent {

/// A shadow ray, and the irradiance that it estimates if nothing blocks it.
struct LightSample {
  Ray ray;
  Rgb irradiance{0};
};

/// Emitters and point lights in a tree, and the suns. A source is a node of the tree or, past its end, a sun.
class Sources {
 public:
  explicit Sources(const Tracer& tracer);

  /// Tries the lights from these hits, so that later samples favour those that are not hidden. The clusters, one for
  /// each side of each triangle, must outlive it.
  void learn_visibility(std::span<const Index> clusters, std::size_t count,
                        const std::function<Hit(std::size_t)>& hit_at);

  /// Finds where the lamps' light lands thickly, in a room of about this size.
  void find_hot_spots(float room_size);

  struct Choice {
    Index source;
    float importance;
  };
  static constexpr std::size_t most_choices = 96;
  using Choices = std::array<Choice, most_choices>;

  /// Sources that between them hold every light that can reach the receiver: single lights where they matter, and
  /// whole branches where they do not. Returns how many.
  std::size_t choose(const Receiver& receiver, Choices& choices) const;

  /// The irradiance with nothing in the way, where a closed form gives it.
  std::optional<Rgb> unblocked_irradiance(Index source, const Receiver& receiver) const;
  bool is_point(Index source) const;
  bool is_sun(Index source) const { return source >= nodes_.size(); }

  /// `pick` chooses a light of the branch and `u` a place on it.
  LightSample sample(Index source, const Receiver& receiver, float pick, Vec2 u) const;

  /// An unbiased estimate of direct irradiance from one ray toward the tree and one toward the suns.
  Rgb estimate(const Receiver& receiver, float pick, Vec2 u) const;

  /// A ray toward the middle of one of the lights, chosen by its strength on a receiver that faces it.
  std::optional<Ray> toward_a_light(Vec3 point, float pick) const;

  const Tracer& tracer;
  std::vector<HotSpot> hot_spots;

 private:
  struct Node {
    Vec3 centre;
    float radius;
    Vec3 aim;                // The intensity along it that leaves like a flat emitter's.
    float aimed;             // Its length.
    float scattered;         // The intensity that leaves in all directions.
    Index second = 0;        // The second child; the first is the next node.
    Index light = no_index;  // A leaf's emitter or, past their end, its point light.

    float power() const { return aimed + 4 * scattered; }  // Over pi.
  };
  /// A ray that leaves one of the branch's lights, and its share of their power, which is 1 on average.
  std::pair<Ray, float> emit(Index node, Vec2 u, Random& random) const;
  float importance(Index node, const Receiver& receiver) const;
  /// Moves to a leaf and returns its probability, which is 0 if no light of the branch can reach the receiver.
  float descend(Index& node, const Receiver& receiver, float pick) const;
  float pick_sun(Index& source, const Receiver& receiver, float pick) const;
  LightSample sample_light(Index source, const Receiver& receiver, Vec2 u, bool bounded) const;

  std::vector<Emitter> emitters_;
  std::vector<Node> nodes_;
  Sightings sightings_;
};

}  // namespace lambent
