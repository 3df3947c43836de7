#include "refine/solve.h"

#include "core/error.h"
#include "mesh/cut.h"
#include "mesh/patches.h"
#include "refine/adaptive_mesh.h"
#include "refine/error_judge.h"

namespace lambent {
namespace {

// A solve with a time limit starts this coarsely, to have a whole picture early.
constexpr float preview_fineness = 0.12F;
// A long one works up to its fineness, so that stopping it early leaves something good.
constexpr float finest_start = 4;
constexpr float bounce_view_fineness = 0.4F;
// A solve that misses its error is made this much finer, at least and at most.
constexpr float least_step = 1.3F;
constexpr float most_step = 2.5F;
// It gives up once a finer solve leaves this share of the error.
constexpr double no_better = 0.93;
// The passes end when one splits less than this share of what the busiest did.
constexpr double settled_share = 0.02;
constexpr int most_passes_in_a_round = 24;
constexpr double checkpoint_seconds = 30;

enum class Start { polygons, patches };

Mesh initial_mesh(const Scene& scene, const PolygonEdges& edges, const Survey& survey, const SolveSettings& settings,
                  Budget& budget, Start start, SolveStats& stats) {
  budget.report("meshing", 0.02);
  Mesh mesh = start == Start::polygons
                  ? make_polygon_mesh(scene, edges)
                  : make_patches(scene, edges, survey.viewing, settings.mesh_factor, budget.most_elements());
  stats.polygons = scene.polygons.size();
  stats.patches = mesh.elements.size();
  // Cuts are what keep light from leaking, so even a budget that is too small for them allows some.
  const std::size_t most = start == Start::polygons ? 0 : std::max(budget.most_elements(), 2 * stats.patches + 10000);
  cut_at_contacts(mesh, scene, edges, survey.viewing, most);
  std::vector<bool> covered(scene.polygons.size());
  for (const Element& element : mesh.elements)
    if (element.covered) covered[element.polygons[front]] = true;
  stats.covered_polygons = std::count(covered.begin(), covered.end(), true);
  return mesh;
}

class Solver {
 public:
  Solver(const std::shared_ptr<const Scene>& scene, const SolveSettings& settings, const SolveObservers& observers,
         Start start)
      : settings_(settings),
        observers_(observers),
        budget_(settings),
        best_{scene},
        edges_(*scene),
        survey_(survey_scene(*scene, settings.coverage)),
        pieces_(initial_mesh(*scene, edges_, survey_, settings, budget_, start, stats_)),
        stage_(*scene, edges_, survey_, pieces_),
        mesh_(stage_, std::move(pieces_), settings),
        judge_(stage_, settings.error, bool(observers.pass)) {
    stats_.mesh_seconds = budget_.seconds();
  }

  /// Rounds of a global solve and its passes, each finer than the last, until the measured error is low enough.
  Solution run() && {
    const float wanted = first_fineness(stage_, settings_.error);
    const bool is_prescribed = settings_.passes || settings_.tolerance;
    float fineness = wanted;
    while (!is_prescribed && fineness > finest_start) fineness /= most_step;
    if (!is_prescribed && settings_.seconds) fineness = std::min(preview_fineness, wanted);
    for (double last_error = infinity;; last_error = stats_.error) {
      const Effort effort(fineness, settings_);
      light(effort);
      // A round that was cut short before its light was whole is worse than the one before it.
      if (budget_.ending && last_error < infinity) return finish(*budget_.ending);
      refine(effort);
      snapshot();
      if (budget_.ending) return finish(*budget_.ending);
      if (settings_.passes) return finish(Ending::made_passes);
      if (stats_.error <= settings_.error && fineness >= wanted) return finish(Ending::reached_error);
      if (mesh_.is_full()) return finish(Ending::out_of_memory);
      if (is_prescribed) return finish(Ending::made_passes);
      if (fineness > 1.5F * wanted && stats_.error > no_better * last_error) return finish(Ending::stalled);
      fineness = fineness < wanted ? std::min(fineness * most_step * 1.001F, wanted)
                                   : fineness * std::clamp(float(std::pow(stats_.error / settings_.error, 1.5)) * 1.15F,
                                                           least_step, most_step);
    }
  }

 private:
  template <class Work>
  void timed(double& seconds, const Work& work) {
    const double before = budget_.seconds();
    work();
    seconds += budget_.seconds() - before;
  }

  void light(const Effort& effort) {
    timed(stats_.solve_seconds, [&] {
      field_.reset();
      exchange_.reset();
      exchange_ = std::make_unique<Exchange>(stage_, effort, budget_);
      Shooting shooting(exchange_->rows, exchange_->areas);
      const bool shows_bounces = observers_.bounce && stats_.passes == 0;
      if (shows_bounces) show_bounce(0, shooting.irradiance, shooting);
      for (int bounces = 1, next_shown = 1;; ++bounces) {
        const bool shown = shows_bounces && bounces == next_shown;
        const std::vector<Rgb> before = shown ? shooting.irradiance : std::vector<Rgb>();
        const bool goes_on = shooting.shoot(effort.unshot_tolerance);
        if (shows_bounces && (shown || !goes_on))
          show_bounce(bounces, goes_on ? before : shooting.irradiance, shooting);
        if (shown) next_shown = std::max(bounces + 1, bounces * 7 / 4);
        if (!goes_on) break;
      }
      stats_.ledger = shooting.ledger();
      field_ = std::make_unique<LightField>(*exchange_, shooting.irradiance, true, effort, budget_);
      exchange_->rows = {};
    });
    timed(stats_.refine_seconds, [&] { mesh_.light_with(*field_); });
  }

  void show_bounce(int bounces, std::span<const Rgb> cell_irradiance, const Shooting& shooting) {
    unobserved([&] {
      LightField field(*exchange_, cell_irradiance, bounces > 0, Effort(bounce_view_fineness, settings_), budget_);
      mesh_.light_with(field);
      Solution solution{best_.scene, {}, stats_};
      solution.mesh = mesh_.lit_mesh(solution.stats);
      solution.stats.ledger = shooting.ledger();
      observers_.bounce(bounces, solution);
    });
  }

  void refine(const Effort& effort) {
    observe();
    std::size_t busiest = 0;
    for (int made = 0; made < settings_.passes.value_or(most_passes_in_a_round); ++made) {
      if (!budget_.report("refining", 0.9 - 0.3 * std::pow(0.75, made))) break;
      std::size_t split = 0;
      timed(stats_.refine_seconds, [&] { split = mesh_.pass(effort, budget_.most_elements()); });
      if (split == 0 && !settings_.passes) break;
      ++stats_.passes;
      observe();
      busiest = std::max(busiest, split);
      if (!settings_.passes && double(split) < settled_share * double(busiest)) break;
    }
    if (!settings_.passes && !budget_.stopped()) timed(stats_.refine_seconds, [&] { mesh_.straighten_shadows(); });
  }

  void observe() {
    if (observers_.pass) unobserved([&] { observers_.pass(current()); });
    if (!observers_.checkpoint || budget_.seconds() < last_checkpoint_ + checkpoint_seconds) return;
    last_checkpoint_ = budget_.seconds();
    if (!best_.mesh.light.empty()) return observers_.checkpoint(best_);
    // Its error is not measured and its T-vertices stay: when it is taken must have no effect on the result.
    Solution rough{best_.scene, {}, stats_};
    rough.mesh = mesh_.rough_mesh(rough.stats);
    std::tie(rough.stats.error, rough.stats.ending) = std::pair(1, Ending::cancelled);
    observers_.checkpoint(rough);
  }

  /// Work for an observer, which counts toward neither the seconds nor the rays.
  void unobserved(const std::function<void()>& work) {
    const std::uint64_t rays = stage_.tracer.rays_traced();
    uncounted_from_ = {rays - uncounted_rays_, budget_.seconds()};
    budget_.off_the_clock(work);
    uncounted_from_.reset();
    uncounted_rays_ += stage_.tracer.rays_traced() - rays;
  }

  Solution current() {
    Solution solution{best_.scene};
    timed(stats_.refine_seconds, [&] { solution.mesh = mesh_.lit_mesh(stats_); });
    budget_.report("checking", 0.9);
    timed(stats_.check_seconds, [&] {
      const Estimate error = judge_.measure(mesh_, solution.mesh, budget_.stopped());
      std::tie(stats_.error, stats_.error_margin) = std::pair(error.value, error.margin);
    });
    std::tie(stats_.rays, stats_.seconds) =
        uncounted_from_.value_or(std::pair(stage_.tracer.rays_traced() - uncounted_rays_, budget_.seconds()));
    solution.stats = stats_;
    return solution;
  }

  void snapshot() {
    Solution solution = current();
    if (best_.mesh.light.empty() || !budget_.stopped() || solution.stats.error < best_.stats.error)
      best_ = std::move(solution);
  }

  Solution finish(Ending ending) {
    best_.stats.ending = ending;
    best_.stats.seconds = budget_.seconds();
    budget_.report("done", 1);
    return std::move(best_);
  }

  const SolveSettings& settings_;
  const SolveObservers& observers_;
  Budget budget_;
  Solution best_;
  SolveStats stats_;
  PolygonEdges edges_;
  Survey survey_;
  Mesh pieces_;  // Until the adaptive mesh takes them.
  Stage stage_;
  AdaptiveMesh mesh_;
  ErrorJudge judge_;
  std::unique_ptr<Exchange> exchange_;
  std::unique_ptr<LightField> field_;
  double last_checkpoint_ = 0;
  std::uint64_t uncounted_rays_ = 0;
  std::optional<std::pair<std::uint64_t, double>> uncounted_from_;
};

}  // namespace

Solution solve(const std::shared_ptr<const Scene>& scene, const SolveSettings& settings,
               const SolveObservers& observers) {
  if (scene->polygons.empty()) throw Error("the scene has no faces to light; add an object");
  if (settings.coverage == Coverage::cameras && scene->cameras.empty())
    throw Error("the scene has no camera to solve for; add one");
  if (observers.polygons) {
    SolveSettings unrefined = settings;
    unrefined.passes = 0;
    unrefined.progress = nullptr;
    observers.polygons(Solver(scene, unrefined, {}, Start::polygons).run());
  }
  return Solver(scene, settings, observers, Start::patches).run();
}

}  // namespace lambent
