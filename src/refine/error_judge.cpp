#include "refine/error_judge.h"

#include <utility>

namespace lambent {
namespace {

// The rays of the paths, and again of the gathers, as a share of the solver's.
constexpr double usual_share = 0.03;
// A quick solve gets up to this larger share, since fewer rays than this tell little.
constexpr double quick_share = 0.3, telling_rays = 1.2e6;
// Rays that serve every pass are traced after the first, when the solver has done this much less.
constexpr double early_factor = 4;
// While the verdict is in doubt by more than this share of the target, the paths are traced again with so many times
// the rays, up to that share of the solver's.
constexpr double tolerable_margin = 0.12, growth = 3, most_share = 1.5;
// Of the target.
constexpr double direct_noise_share = 0.1;

}  // namespace

Estimate ErrorJudge::measure(const AdaptiveMesh& mesh, const LightField& field, const LitMesh& lit, bool hurried) {
  const std::uint64_t before = stage_.tracer.rays_traced();
  const double solved = double(before - own_rays_) * (compares_passes_ ? early_factor : 1);
  const double rays = hurried ? 0 : std::max(usual_share * solved, std::min(quick_share * solved, telling_rays));
  if (!check_) check_.emplace(stage_, mesh.proneness());
  if (!std::exchange(has_gathered_, true)) {
    check_->gather(field, rays, hurried ? 1 : float(direct_noise_share * target_));
    if (rays > path_rays_) check_->trace_paths(path_rays_ = rays);
  }
  Estimate error = check_->measure(lit, mesh.importance());
  const auto is_in_doubt = [&] {
    return error.margin > std::max(std::abs(error.value - target_), tolerable_margin * target_);
  };
  while (!compares_passes_ && !hurried && is_in_doubt() && growth * path_rays_ < most_share * solved) {
    check_->trace_paths(path_rays_ *= growth);
    error = check_->measure(lit, mesh.importance());
  }
  own_rays_ += stage_.tracer.rays_traced() - before;
  return error;
}

}  // namespace lambent
