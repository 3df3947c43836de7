#pragma once

#include "scene.h"

namespace lambent {
struct Solution;
}

namespace lambent::api {

/// A scene with its light worked out. Copies are cheap, and changing one leaves the others alone.
class Solution {
 public:
  static Solution load(const std::filesystem::path& file, int threads = 0);
  void save(const std::filesystem::path& file, int threads = 0) const;

  Scene scene() const;
  /// For later pictures and exports. The light stays as it is.
  void set_views(const Views& views);

  const SolveStats& stats() const;
  /// Writes `stats()` as JSON.
  void save_stats(const std::filesystem::path& file) const;

  /// Whether one is an unchanged copy of the other.
  bool operator==(const Solution&) const = default;

 private:
  friend struct Inside;
  std::shared_ptr<lambent::Solution> data_;
};

/// Whether the name is that of a saved solution.
bool is_solution_file(const std::filesystem::path& file);

/// With a `checkpoint` file, saves the best result so far there about every half minute.
Solution solve(const Scene& scene, const SolveSettings& settings = {}, const std::filesystem::path& checkpoint = {});

/// A line for each camera that no light reaches and each lamp whose light cannot get out, found without solving.
std::vector<std::string> warnings_for(const Scene& scene, int threads = 0);

/// Whether the solution has light for all that its present cameras see or, with `Coverage::anywhere`, for a walker who
/// starts from them and from its camera path. What it has no light for is drawn black.
bool covers(const Solution& solution, Coverage coverage, int threads = 0);

/// Whether the solution has the coverage and the error that the settings ask for. A number of passes is never met.
bool meets(const Solution& solution, const SolveSettings& settings);

/// Returns `earlier` if it meets the settings. Otherwise solves its scene again, and returns the better of the two;
/// no checkpoint is worse than `earlier` either.
Solution improve(const Solution& earlier, const SolveSettings& settings, const std::filesystem::path& checkpoint = {});

}  // namespace lambent::api
