#include "refine/solver.h"

namespace lambent {

Solver::Solver(std::shared_ptr<const Scene> scene, const SolveSettings& settings, Start start, bool compares_passes)
    : budget(settings),
      scene_(std::move(scene)),
      edges_(*scene_),
      survey_(survey_scene(*scene_, settings.coverage, &budget)),
      pieces_(initial_mesh(*scene_, edges_, survey_.viewing, settings, start, budget, stats)),
      stage_(*scene_, edges_, survey_, pieces_),
      mesh_(stage_, std::move(pieces_), settings),
      judge_(stage_, settings.error, compares_passes) {
  stats.mesh_seconds = budget.seconds();
}

void Solver::timed(double& seconds, const std::function<void()>& work) {
  const double before = budget.seconds();
  work();
  seconds += budget.seconds() - before;
}

void Solver::light(const Effort& effort, const OnBounce& on_bounce) {
  timed(stats.solve_seconds, [&] {
    field_.reset();
    exchange_.reset();
    exchange_ = std::make_unique<Exchange>(stage_, effort, budget);
    Shooting shooting(exchange_->rows, exchange_->areas);
    do {
      on_bounce(shooting, false);
    } while (shooting.shoot(effort.unshot_tolerance));
    on_bounce(shooting, true);
    stats.ledger = shooting.ledger();
    field_ = std::make_unique<LightField>(*exchange_, shooting.irradiance, true, effort, budget);
    exchange_->rows = {};
    judge_.forget_field();
  });
  timed(stats.refine_seconds, [&] { mesh_.light_with(*field_); });
}

std::size_t Solver::pass(const Effort& effort) {
  std::size_t split = 0;
  timed(stats.refine_seconds, [&] { split = mesh_.pass(effort, budget.most_elements()); });
  return split;
}

void Solver::straighten_shadows() {
  timed(stats.refine_seconds, [&] { mesh_.straighten_shadows(); });
}

Solution Solver::solution() {
  LitMesh lit;
  timed(stats.refine_seconds, [&] { lit = mesh_.lit_mesh(stats); });
  budget.report("checking", 0.9);
  timed(stats.check_seconds, [&] {
    const Estimate error = judge_.measure(mesh_, *field_, lit, budget.stopped());
    std::tie(stats.error, stats.error_margin) = std::pair(error.value, error.margin);
  });
  std::tie(stats.rays, stats.seconds) = std::pair(rays(), budget.seconds());
  return {scene_, std::move(lit), stats};
}

Solution Solver::rough_solution() const {
  Solution rough{scene_, {}, stats};
  rough.mesh = mesh_.rough_mesh(rough.stats);
  std::tie(rough.stats.error, rough.stats.ending) = std::pair(1, Ending::cancelled);
  return rough;
}

Solution Solver::preview(std::span<const Rgb> cell_irradiance, bool reflects, const Effort& effort) {
  LightField field(*exchange_, cell_irradiance, reflects, effort, budget);
  mesh_.light_with(field);
  Solution solution{scene_, {}, stats};
  solution.mesh = mesh_.lit_mesh(solution.stats);
  return solution;
}

void Solver::aside(const std::function<void()>& work) {
  const std::uint64_t before = stage_.tracer.rays_traced();
  budget.off_the_clock(work);
  rays_aside_ += stage_.tracer.rays_traced() - before;
}

}  // namespace lambent
