#pragma once

#include <chrono>

#include "core/settings.h"

namespace lambent {

/// The time and memory that a solve may use, and its line to whoever watches it.
class Budget {
 public:
  explicit Budget(const SolveSettings& settings);

  /// Reports progress and returns whether to go on. Once it has returned false, it always does.
  bool report(std::string_view stage, double fraction);
  bool stopped() const { return ending.has_value(); }
  /// The error reached so far, as a fraction. Every later report carries it.
  void set_error(double error) { error_ = error; }
  void warn(const std::string& line) const;
  bool wants_warnings() const { return bool(settings_.warn); }

  /// Whether to go on, for a stage that starts now and only prepares for the light. It reports as `report` does, but
  /// gives the stage only a share of the time, and a moment even after a stop. Once false, it always is.
  std::function<bool()> preparation(std::string_view stage, double fraction);

  double seconds() const;
  /// Runs `work` with the clock stopped.
  void off_the_clock(const std::function<void()>& work);

  std::size_t most_elements() const;
  std::size_t most_visits() const;

  std::optional<Ending> ending;

 private:
  const SolveSettings& settings_;
  std::size_t bytes_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double fraction_ = 0;
  std::optional<double> error_;
};

}  // namespace lambent
