#pragma once

#include "refine/adaptive_mesh.h"
#include "refine/error_check.h"

namespace lambent {

/// Measures a solve's error with as few rays as it takes to tell whether the target is met.
class ErrorJudge {
 public:
  /// With `compares_passes`, every measurement of one field uses the same rays.
  ErrorJudge(const Stage& stage, double target, bool compares_passes)
      : stage_(stage), target_(target), compares_passes_(compares_passes) {}

  /// Call it when the mesh is lit by a new field.
  void forget_field() { has_gathered_ = false; }

  /// When `hurried`, it traces no more than it must.
  Estimate measure(const AdaptiveMesh& mesh, const LightField& field, const LitMesh& lit, bool hurried);

 private:
  const Stage& stage_;
  double target_;
  bool compares_passes_;
  std::optional<ErrorCheck> check_;
  bool has_gathered_ = false;
  double path_rays_ = -1;  // In the paths that the check holds.
  std::uint64_t own_rays_ = 0;
};

}  // namespace lambent
