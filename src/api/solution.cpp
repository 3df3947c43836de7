#include "api/checks.h"
#include "api/coverage.h"
#include "api/inside.h"
#include "api/views.h"
#include "read/files.h"
#include "refine/enclosures.h"
#include "refine/solve.h"
#include "write/atomic_file.h"
#include "write/records.h"
#include "write/solution_file.h"

namespace lambent::api {
namespace {

/// An early checkpoint has no measured error, and counts as the worst.
double known_error(const SolveStats& stats) {
  const bool finished = stats.ending == Ending::reached_error || stats.ending == Ending::made_passes;
  return stats.error > 0 || finished ? stats.error : infinity;
}

/// What the solution lacks of this coverage, as an error: a pixel that it has no light for is wholly wrong.
double uncovered(const Solution& solution, Coverage coverage, int threads) {
  // A walker's solution leaves under a twentieth of this unlit, in the chinks of real models.
  constexpr double chinks = 0.002;
  if (coverage == Coverage::anywhere && solution.stats().coverage == Coverage::cameras) return 1;
  const double share = on_threads(threads, [&] { return unlit_share(Inside::of(solution), coverage); });
  return share > chinks ? share : 0;
}

/// Saves only those checkpoints whose error is no more than `worst_kept`.
Solution run_solver(const Scene& scene, const SolveSettings& settings, const Path& checkpoint, double worst_kept) {
  require_valid(settings);
  require(settings.coverage != Coverage::cameras || !Inside::of(scene)->cameras.empty(),
          "a solve for the scene's cameras needs a camera");
  SolveObservers observers;
  if (!checkpoint.empty()) {
    observers.checkpoint = [&](const lambent::Solution& so_far) {
      SolveStats stats = so_far.stats;
      stats.ending = Ending::cancelled;  // It is read only if the solve never ends.
      if (known_error(stats) <= worst_kept) write_solution(checkpoint, *so_far.scene, so_far.mesh, stats);
    };
  }
  return Inside::wrap(
      on_threads(settings.threads, [&] { return lambent::solve(Inside::of(scene), settings, observers); }));
}

}  // namespace

Solution Solution::load(const Path& file, int threads) {
  return Inside::wrap(on_threads(threads, [&] { return decode_solution(read_file(file, SIZE_MAX), file.string()); }));
}

void Solution::save(const Path& file, int threads) const {
  with_threads(threads, [&] { write_solution(file, *data_->scene, data_->mesh, data_->stats); });
}

// A handle changes its scene only while it is the sole owner, so a solution's scene stays as it is.
Scene Solution::scene() const { return Inside::wrap(std::const_pointer_cast<lambent::Scene>(data_->scene)); }

void Solution::set_views(const Views& views) {
  if (data_.use_count() > 1) data_ = std::make_shared<lambent::Solution>(*data_);
  if (data_->scene.use_count() > 1) data_->scene = std::make_shared<lambent::Scene>(*data_->scene);
  assign_views(const_cast<lambent::Scene&>(*data_->scene), views);
}

const SolveStats& Solution::stats() const { return data_->stats; }
void Solution::save_stats(const Path& file) const { write_file(file, stats_json(data_->stats)); }

bool is_solution_file(const Path& file) { return extension_of(file) == ".lambent"; }

Solution solve(const Scene& scene, const SolveSettings& settings, const Path& checkpoint) {
  return run_solver(scene, settings, checkpoint, infinity);
}

std::vector<std::string> warnings_for(const Scene& scene, int threads) {
  return on_threads(threads, [&] {
    const Surface surface = triangulate(*Inside::of(scene));
    return sealed_in(Tracer(*Inside::of(scene), surface, BuildEffort::quick));
  });
}

bool covers(const Solution& solution, Coverage coverage, int threads) {
  return uncovered(solution, coverage, threads) == 0;
}

bool meets(const Solution& solution, const SolveSettings& settings) {
  return !settings.passes && known_error(solution.stats()) <= settings.error &&
         covers(solution, settings.coverage, settings.threads);
}

Solution improve(const Solution& earlier, const SolveSettings& settings, const Path& checkpoint) {
  if (meets(earlier, settings)) return earlier;
  // One that lacks light gives way to any that reaches the error asked for.
  const double lacking = uncovered(earlier, settings.coverage, settings.threads);
  const double to_beat = known_error(earlier.stats()) + (lacking > 0 ? std::max(lacking, settings.error) : 0);
  const Solution later = run_solver(earlier.scene(), settings, checkpoint, to_beat);
  return later.stats().ending == Ending::made_passes || known_error(later.stats()) <= to_beat ? later : earlier;
}

}  // namespace lambent::api
