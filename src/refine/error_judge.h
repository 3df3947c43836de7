#pragma once

#include "refine/adaptive_mesh.h"
#include "refine/error_check.h"

namespace lambent {

/// Measures a solve's error with as few paths as it takes to tell whether the target is met.
class ErrorJudge {
 public:
  /// With `compares_passes`, every measurement uses the same paths.
  ErrorJudge(const Stage& stage, double target, bool compares_passes)
      : stage_(stage), target_(target), compares_passes_(compares_passes) {}

  /// When `hurried`, it traces no more than it must.
  Estimate measure(const AdaptiveMesh& mesh, const LitMesh& lit, bool hurried);

 private:
  void trace(const AdaptiveMesh& mesh, double most_rays);

  const Stage& stage_;
  double target_;
  bool compares_passes_;
  std::unique_ptr<ErrorCheck> check_;
  double allowed_rays_ = 0;  // For the latest check.
  std::uint64_t own_rays_ = 0;
};

}  // namespace lambent
