#pragma once

#include "light/path_tracer.h"
#include "refine/error_estimate.h"
#include "refine/importance.h"
#include "refine/light_field.h"
#include "refine/solution.h"

namespace lambent {

/// Measures a lit mesh's mean relative error at a few hundred of the viewers' pixels.
class ErrorCheck {
 public:
  /// Glimpses are picked by their `proneness` to error and weighted back, since a few places hold much of it.
  ErrorCheck(const Stage& stage, std::span<const float> proneness);

  /// Finds each point's light from about this many rays in all. The paths use nothing that the solver computed.
  void trace_paths(double rays);
  /// The same from the field that lights the mesh.
  void gather(const LightField& field, double rays, float direct_noise);

  /// Needs both.
  Estimate measure(const LitMesh& lit, const Importance& importance) const;

 private:
  struct Point {
    Index glimpse;
    float weight;
    Rgb reflectance;  // Over pi.
    float emission;
    SampledIrradiance traced, gathered;
    float direct;  // Of the gathered radiance.

    float radiance() const { return emission + dot(reflectance, gathered.mean); }
  };
  std::vector<float> view_medians() const;

  const Stage& stage_;
  std::vector<Point> points_;
  double rays_per_path_ = 0;
};

}  // namespace lambent
