#pragma once

#include "light/emitter.h"
#include "light/receiver.h"
#include "light/sightings.h"

namespace lambent {

/// A scene's emitters and point lights, grouped by place, with a guess at what each group sends to a receiver.
class LightTree {
 public:
  struct Node {
    Vec3 centre;
    float radius;
    Vec3 aim;                // The intensity along it that leaves like a flat emitter's.
    float aimed;             // Its length.
    float scattered;         // The intensity that leaves in all directions.
    Index second = 0;        // The second child; the first is the next node.
    Index light = no_index;  // A leaf's emitter or, past their end, its point light.

    bool is_leaf() const { return light != no_index; }
    float power() const { return aimed + 4 * scattered; }  // Over pi.
    float clearance() const { return clearance_for(max_component(abs(centre)) + radius); }
  };

  explicit LightTree(const Tracer& tracer);

  /// Null unless the node is a leaf of that kind.
  const Emitter* emitter_at(Index node) const {
    return nodes[node].light < emitters_.size() ? &emitters_[nodes[node].light] : nullptr;
  }
  const PointLight* point_light_at(Index node) const {
    return nodes[node].is_leaf() && emitter_at(node) == nullptr
               ? &scene_.point_lights[nodes[node].light - emitters_.size()]
               : nullptr;
  }

  static constexpr std::size_t most_choices = 40;
  /// Writes nodes that between them hold every light that can reach the receiver: single lights where they matter,
  /// and whole branches where they do not. Returns how many.
  std::size_t choose(const Receiver& receiver, std::span<Index> choices) const;

  /// Moves to a leaf and returns its probability, which is 0 if no light of the branch can reach the receiver.
  float descend(Index& node, const Receiver& receiver, float pick) const;

  struct Try {
    Index face, leaf;
    bool seen;
  };
  /// From now on, `descend` favours the lights that these tries saw. The clusters, one for each side of each triangle,
  /// must outlive it.
  void learn(std::span<const Index> clusters, std::span<const Try> tries);

  std::vector<Node> nodes;

 private:
  float importance(Index node, const Receiver& receiver) const;

  const Scene& scene_;
  std::vector<Emitter> emitters_;
  Sightings sightings_;
};

}  // namespace lambent
