#include "refine/audience.h"

#include <utility>

namespace lambent {
namespace {

constexpr float bounce_view_fineness = 0.4F;
constexpr double checkpoint_seconds = 30;

}  // namespace

void Audience::show_bounce(const Shooting& shooting, bool is_last) {
  if (!observers_.bounce || solver_.stats.passes > 0) return;
  const int bounces = std::exchange(bounces_, is_last ? 0 : bounces_ + 1);
  solver_.aside([&] {
    const std::vector<Rgb> earlier = std::exchange(earlier_light_, shooting.irradiance);
    if (bounces > 0 && bounces < next_shown_ && !is_last) return;
    next_shown_ = std::max(bounces + 1, bounces * 7 / 4);
    Solution solution = solver_.preview(bounces == 0 || is_last ? shooting.irradiance : earlier, bounces > 0,
                                        Effort(bounce_view_fineness, settings_));
    solution.stats.ledger = shooting.ledger();
    observers_.bounce(bounces, solution);
  });
}

void Audience::show_pass(const std::optional<Solution>& best) {
  if (observers_.pass) {
    const std::pair so_far(solver_.rays(), solver_.budget.seconds());
    solver_.aside([&] {
      Solution solution = solver_.solution();
      std::tie(solution.stats.rays, solution.stats.seconds) = so_far;
      observers_.pass(solution);
    });
  }
  if (!observers_.checkpoint || solver_.budget.seconds() < last_checkpoint_ + checkpoint_seconds) return;
  last_checkpoint_ = solver_.budget.seconds();
  if (best) return observers_.checkpoint(*best);
  observers_.checkpoint(solver_.rough_solution());
}

}  // namespace lambent
