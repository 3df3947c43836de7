#include "refine/reporter.h"

#include <utility>

#include "transport/shooting.h"

namespace lambent {
namespace {

constexpr float bounce_view_fineness = 0.4F;

}  // namespace

void Reporter::show_bounce(const FormFactors& matrix, const CellValues& irradiance, bool is_last) {
  if (!observers_.bounce || solver_.stats.passes > 0) return;
  const int bounces = std::exchange(bounces_, is_last ? 0 : bounces_ + 1);
  solver_.aside([&] {
    const CellValues earlier = std::exchange(earlier_light_, irradiance);
    if (bounces > 0 && bounces < next_shown_ && !is_last) return;
    next_shown_ = std::max(bounces + 1, bounces * 7 / 4);
    // A ray that went on from a cell would find the later bounces.
    Effort effort(bounce_view_fineness, settings_, 1);
    if (!is_last) effort.cell_trust = 1e-3F;
    Solution solution = solver_.preview({matrix, bounces == 0 || is_last ? irradiance : earlier}, bounces > 0, effort);
    solution.stats.ledger = shoot_ledger(solver_.problem().transport, bounces).back();
    observers_.bounce(bounces, solution);
  });
}

bool Reporter::is_checkpoint_due() const {
  return observers_.checkpoint && solver_.budget.seconds() >= last_checkpoint_ + observers_.checkpoint_seconds;
}

void Reporter::save_first_light() {
  if (last_checkpoint_ > 0 || !is_checkpoint_due()) return;
  if (const std::optional<Solution> rough = solver_.cell_solution()) {
    last_checkpoint_ = solver_.budget.seconds();
    observers_.checkpoint(*rough);
  }
}

void Reporter::show_pass(const std::optional<Solution>& best) {
  if (observers_.pass) {
    const std::pair so_far(solver_.rays(), solver_.budget.seconds());
    solver_.aside([&] {
      Solution solution = solver_.solution();
      std::tie(solution.stats.rays, solution.stats.seconds) = so_far;
      observers_.pass(solution);
    });
  }
  if (!is_checkpoint_due()) return;
  last_checkpoint_ = solver_.budget.seconds();
  if (best) return observers_.checkpoint(*best);
  observers_.checkpoint(solver_.rough_solution());
}

}  // namespace lambent
