#pragma once

#include "refine/adaptive_mesh.h"
#include "refine/error_estimate.h"

namespace lambent {

/// Measures a lit mesh's mean relative error at a few hundred of the viewers' pixels, with as few rays as it takes to
/// tell whether the target is met.
class ErrorCheck {
 public:
  /// Importance samples are picked by the mesh's proneness to error and weighted back, since a few places hold much of
  /// it. `cells` should be a second solution, which differs from the mesh's by a draw from its noise.
  ErrorCheck(const Problem& problem, const AdaptiveMesh& mesh, CellLight cells, double target);

  /// It starts with about `rays`, and goes on to `most_rays` while the verdict is in doubt and `keep_going` agrees.
  /// Rays are kept from call to call.
  ErrorEstimate measure(const LitMesh& lit, double rays, double most_rays, const KeepGoing& keep_going);

 private:
  struct Point {
    Index sample;
    float weight;
    Rgb reflectance;  // Over pi.
    float emission;
    std::array<Rgb, 2> gathered{};
    Rgb reflected{0};
    Estimate traced;

    float radiance() const { return emission + dot(reflectance, gathered[0] + gathered[1]) / 2; }
  };
  void gather(double rays);
  void trace_paths(double rays);
  ErrorEstimate compare(const LitMesh& lit) const;

  const Problem& problem_;
  const Importance& importance_;
  CellLight cells_;
  double target_;
  std::vector<Point> points_;
  double gather_rays_ = 0, path_rays_ = 0;
};

}  // namespace lambent
