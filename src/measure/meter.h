#pragma once

#include "light/sources.h"
#include "measure/cubature.h"
#include "measure/light_map.h"
#include "mesh/viewing.h"

namespace lambent {

/// A gathering ray that met a side with light stored on it.
struct Sighting {
  Hit hit;
  Rgb reflectance;  // Times the tint of any glass on the way, and the ray's weight.
  Rgb irradiance;   // As stored.
};

/// How a gather goes about its work. It may change between packets.
struct GatherMode {
  bool records = false;
  std::vector<Sighting> sightings;  // Added to while it records.
  Coherence coherence = Coherence::bundled;
  const Guide* guide = nullptr;  // Weights the rays, where it aims as many again as are plain.
  float path_share = 1;          // Of the rays that meet unlit sides, those that go on.
  float nearest = infinity;      // Is lowered to the distance of any nearer hit.
};

/// Gathers light at points from a lit mesh, which may be empty. That must outlive it, as must the scene.
class Meter {
 public:
  Meter(const Scene& scene, const LitMesh& mesh);

  /// Finds the hot spots that are worth aiming at from what these receivers see.
  void scout_from(std::span<const Receiver> receivers);

  /// Its mean over the unit square is the irradiance from the sky and from reflection. A ray that meets an unlit side
  /// goes on as a path.
  Packet<Rgb> hemisphere(const Receiver& receiver, const Packet<Vec2>& u, GatherMode& mode, Random& random) const;

  /// The values along rays in any directions.
  Packet<Rgb> along(Vec3 origin, const Packet<Vec3>& directions, GatherMode& mode, Random& random) const;

  /// The hemisphere's luminances. The arguments must outlive it.
  Cubature::Integrand luminances(const Receiver& receiver, GatherMode& mode, Random& random) const;

  /// Illuminance straight from the sources, with a standard error of `noise` times its sum with `background`.
  Integral direct(const Receiver& receiver, double noise, double background, Random& random) const;

  const Box bounds;
  const Viewing viewing;
  const LightMap stored;
  const Surface surface;
  const Tracer tracer;
  Sources sources;
  /// The luminance that the hemisphere's integrand seldom exceeds.
  const float brightest;
};

}  // namespace lambent
