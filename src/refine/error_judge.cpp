#include "refine/error_judge.h"

namespace lambent {
namespace {

// The path tracer's rays, as a share of the solver's.
constexpr double usual_share = 0.17;
// A quick solve gets a larger share, since fewer rays than this tell little.
constexpr double telling_rays = 2.5e6;
// Paths that serve every pass are traced after the first, when the solver has done this much less.
constexpr double early_factor = 6;
// While the verdict is in doubt, the paths are traced again with so many times the rays, up to this share.
constexpr double growth = 3;
constexpr double most_share = 1.6;
// Noise of this share of the target at each point is as low as is any use.
constexpr double enough_noise = 0.6;

}  // namespace

void ErrorJudge::trace(const AdaptiveMesh& mesh, double most_rays) {
  const std::uint64_t before = stage_.tracer.rays_traced();
  check_ = std::make_unique<ErrorCheck>(stage_, mesh.proneness(), target_, most_rays);
  allowed_rays_ = most_rays;
  own_rays_ += stage_.tracer.rays_traced() - before;
}

Estimate ErrorJudge::measure(const AdaptiveMesh& mesh, const LitMesh& lit, bool hurried) {
  const auto rays = double(stage_.tracer.rays_traced() - own_rays_);
  if (!check_)
    trace(mesh,
          hurried ? 0
                  : std::max(usual_share * rays * (compares_passes_ ? early_factor : 1), std::min(rays, telling_rays)));
  for (;;) {
    const Estimate error = check_->measure(lit, mesh.importance());
    if (compares_passes_ || hurried || check_->noise() < enough_noise * target_) return error;
    // More paths cost less than a needless round, or than a missed one.
    const bool might_fail = error.value + error.margin > target_;
    const bool might_pass = error.value - std::max(error.margin, 0.5 * check_->noise()) < target_;
    const double more = std::max(growth * allowed_rays_, usual_share * rays);
    const bool is_cheap = growth * allowed_rays_ < usual_share * rays;
    if (!is_cheap && !(might_fail && might_pass && more < most_share * rays)) return error;
    trace(mesh, more);
  }
}

}  // namespace lambent
