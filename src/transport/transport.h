#pragma once

#include "transport/guide.h"
#include "transport/light_tree.h"

namespace lambent {

/// A ray on its way through the scene.
struct LightPath {
  Ray ray;
  Index owner = 0;  // Whose light it carries.
  Rgb weight{1};    // What irradiance at its end is multiplied by.
  float worth = 1;  // What Russian roulette goes by: the weight, but not lessened for having been aimed.
  bool has_bounced = false;
  std::uint8_t shadow_rays = 1;  // To take at the next surface.
};

/// The surface at which a path's ray ended, if any.
struct Arrival {
  Hit hit;
  Vec3 position;
  ClusterId cluster;
  float albedo;  // The largest channel of its reflectance.
};

/// A scene as light travels through it, with all that has been learned about sampling that light.
class Transport {
 public:
  /// `clusters` holds those of each triangle's front and back, numbered from 0. With none, each side is its own.
  explicit Transport(const Tracer& tracer, std::span<const std::array<ClusterId, 2>> clusters = {});

  /// The one step of every walk and gather, and the one place for a material's response. It traces each path's ray, and
  /// multiplies its weight by the glass on the way and then by the reflectance that it meets, or by pi times the sky's
  /// radiance.
  void extend(std::span<LightPath> paths, std::span<Arrival> arrivals, Coherence coherence) const;

  ClusterId cluster_at(const Hit& hit) const { return sides_[hit.triangle][hit.side].cluster; }
  Receiver receiver_at(const Hit& hit) const {
    Receiver receiver = lambent::receiver_at(tracer, hit);
    receiver.cluster = cluster_at(hit);
    return receiver;
  }

  const Tracer& tracer;
  const Lights lights;
  LightTree light_tree;
  Guide guide;
  Table<ClusterId, Box> cluster_bounds;

 private:
  struct Side {
    ClusterId cluster;
    Index material : 31;
    Index is_plain : 1;  // Its reflectance is the material's, all over.
  };
  std::vector<std::array<Side, 2>> sides_;
};

}  // namespace lambent
