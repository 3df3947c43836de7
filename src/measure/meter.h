#pragma once

#include "light/sources.h"
#include "measure/cubature.h"
#include "refine/solution.h"

namespace lambent {

/// A gathering ray that met a side with light stored on it.
struct Sighting {
  Hit hit;
  Rgb reflectance;  // Times the tint of any glass on the way.
  Rgb irradiance;   // As stored.
};

/// How a gather goes about its work. It may change between packets.
struct GatherMode {
  bool records = false;
  std::vector<Sighting> sightings;  // Added to while it records.
  float path_share = 1;             // Of the rays that meet unlit sides, those that go on.
};

/// Gathers light at points from a lit mesh, which must outlive it, as must the scene.
class Meter {
 public:
  Meter(const Scene& scene, const LitMesh& mesh);

  /// Its mean over the unit square is the irradiance from the sky and from reflection. A ray that meets an unlit side
  /// goes on as a path.
  Cubature::Integrand hemisphere(const Receiver& receiver, Random& random, GatherMode& mode) const;

  /// Irradiance straight from the sources, with a standard error of `noise` times its luminance plus `background`.
  Integral direct(const Receiver& receiver, double noise, double background, Random& random) const;

  const LitMesh& mesh;
  const Box bounds;
  const Tracer tracer;
  const Sources sources;
  /// The luminance that the hemisphere's integrand seldom exceeds.
  const float brightest;
};

}  // namespace lambent
