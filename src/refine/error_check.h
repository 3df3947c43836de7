#pragma once

#include "light/path_tracer.h"
#include "refine/deconvolve.h"
#include "refine/importance.h"
#include "refine/solution.h"

namespace lambent {

/// Measures a lit mesh's mean relative error against paths traced from a few hundred of the viewers' pixels. The paths
/// use nothing that the solver computed. They are traced once, and serve every pass.
class ErrorCheck {
 public:
  /// Traces until its own noise is below `target`, or it has used about `most_rays`. Glimpses are picked by their
  /// `proneness` to error and weighted back, since a few places hold much of it.
  ErrorCheck(const Stage& stage, std::span<const float> proneness, double target, double most_rays);

  Estimate measure(const LitMesh& lit, const Importance& importance) const;

  /// The root mean square of the points' relative noise.
  double noise() const;

 private:
  struct Point {
    Index glimpse;
    float weight;
    Rgb reflectance;  // Over pi, and through any glass before it.
    Rgb emission;
    TracedIrradiance truth;
    float scale;  // What an error is relative to.

    float radiance() const { return sum(emission + reflectance * truth.mean); }
  };
  void set_scales();
  std::vector<float> variances() const;

  const Stage& stage_;
  std::vector<Point> points_;
};

}  // namespace lambent
