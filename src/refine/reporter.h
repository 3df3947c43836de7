#pragma once

#include "refine/solve.h"
#include "refine/solver.h"

namespace lambent {

/// Shows a solve under way to its observers.
class Reporter {
 public:
  Reporter(Solver& solver, const SolveSettings& settings, const SolveObservers& observers)
      : solver_(solver), settings_(settings), observers_(observers) {}

  /// The first round's bounces are shown, ever more sparsely.
  void show_bounce(const FormFactors& matrix, const CellValues& irradiance, bool is_last);

  /// Shows the mesh as it stands, and makes a checkpoint if one is due.
  void show_pass(const std::optional<Solution>& best);

  /// A solve that is slow to reach its first pass still gets its first checkpoint in time.
  void save_first_light();

 private:
  bool is_checkpoint_due() const;

  Solver& solver_;
  const SolveSettings& settings_;
  const SolveObservers& observers_;
  int bounces_ = 0, next_shown_ = 0;
  CellValues earlier_light_;  // Of the cells, a bounce ago: a gather adds one more.
  double last_checkpoint_ = 0;
};

}  // namespace lambent
