#pragma once

#include <chrono>
#include <string>

#include "lambent/lambent.h"

namespace lambent::cli {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Shows work under way: as a bar on a terminal, and elsewhere as a line now and then. It also starts to catch the
/// signals that ask for a stop.
class ProgressBar {
 public:
  /// `error_asked` is that of a solve.
  explicit ProgressBar(bool quiet, std::optional<double> error_asked = {});
  ~ProgressBar();

  /// Returns whether to go on.
  bool show(const Progress& progress);
  /// What to write for the progress this long after the start: nothing, if it is too soon after the last.
  std::string text_at(double seconds, const Progress& progress);

  bool on_terminal;

 private:
  const bool quiet_;
  const std::optional<double> error_asked_;
  const Clock::time_point start_ = Clock::now();
  double shown_seconds_ = 0;
};

/// What to write before a message, so that it does not run on from a progress bar.
std::string_view start_of_line();

/// A solve's size, its error and whatever cut it short, in a few lines.
std::string summary_of(const SolveStats& stats);

/// Whether anything ended the solve before it had done what it was asked.
bool was_cut_short(const SolveStats& stats);
/// Says by how much the solve misses the error asked for, and why. Empty if it does not.
std::string shortfall_of(const SolveStats& stats, double error_asked);

}  // namespace lambent::cli
