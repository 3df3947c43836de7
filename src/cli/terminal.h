#pragma once

#include <chrono>
#include <csignal>
#include <string>

#include "lambent/lambent.h"

namespace lambent::cli {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// While it lives, Ctrl-C asks the work to stop and a second one ends the program. It draws only on a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool quiet);
  ~ProgressBar();

  /// Returns whether to go on.
  bool show(const Progress& progress);

 private:
  const bool visible_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
  struct sigaction earlier_handler_ {};
};

/// A solve's size, its error and whatever cut it short, in a few lines.
std::string summary_of(const SolveStats& stats);

}  // namespace lambent::cli
