#pragma once

#include "refine/error_judge.h"
#include "refine/initial_mesh.h"

namespace lambent {

/// The state of one solve, and its steps. Each step adds its time to `stats`.
class Solver {
 public:
  /// With `compares_passes`, the errors of one round's passes are measured with the same rays.
  Solver(std::shared_ptr<const Scene> scene, const SolveSettings& settings, Start start, bool compares_passes);

  /// Called with the light before any bounce and after each. `is_last` once it has converged.
  using OnBounce = std::function<void(const Shooting&, bool is_last)>;

  /// Solves the exchange of light afresh, and lights the whole mesh from it.
  void light(const Effort& effort, const OnBounce& on_bounce);

  /// Returns how many elements it split.
  std::size_t pass(const Effort& effort);
  void straighten_shadows();

  /// The mesh as it stands, with its error measured.
  Solution solution();
  /// The same with its T-vertices kept and its error unknown. Taking it has no effect on what follows.
  Solution rough_solution() const;
  /// The mesh lit by cells that have this light, which only the sky does if `reflects` is false. Call it from
  /// `OnBounce`.
  Solution preview(std::span<const Rgb> cell_irradiance, bool reflects, const Effort& effort);

  /// Runs `work` so that it counts toward neither the seconds nor the rays.
  void aside(const std::function<void()>& work);
  std::uint64_t rays() const { return stage_.tracer.rays_traced() - rays_aside_; }

  const Stage& stage() const { return stage_; }
  bool is_full() const { return mesh_.is_full(); }

  Budget budget;
  SolveStats stats;

 private:
  void timed(double& seconds, const std::function<void()>& work);

  std::shared_ptr<const Scene> scene_;
  PolygonEdges edges_;
  Survey survey_;
  Mesh pieces_;  // Until the adaptive mesh takes them.
  Stage stage_;
  AdaptiveMesh mesh_;
  ErrorJudge judge_;
  std::unique_ptr<Exchange> exchange_;
  std::unique_ptr<LightField> field_;
  std::uint64_t rays_aside_ = 0;
};

}  // namespace lambent
