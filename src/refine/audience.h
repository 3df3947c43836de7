#pragma once

#include "refine/solve.h"
#include "refine/solver.h"

namespace lambent {

/// Shows a solve under way to its observers.
class Audience {
 public:
  Audience(Solver& solver, const SolveSettings& settings, const SolveObservers& observers)
      : solver_(solver), settings_(settings), observers_(observers) {}

  /// The first round's bounces are shown, ever more sparsely.
  void show_bounce(const Shooting& shooting, bool is_last);

  /// Shows the mesh as it stands, and makes a checkpoint if one is due.
  void show_pass(const std::optional<Solution>& best);

 private:
  Solver& solver_;
  const SolveSettings& settings_;
  const SolveObservers& observers_;
  int bounces_ = 0, next_shown_ = 0;
  std::vector<Rgb> earlier_light_;  // Of the cells, a bounce ago: a gather adds one more.
  double last_checkpoint_ = 0;
};

}  // namespace lambent
