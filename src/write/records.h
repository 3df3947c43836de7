#pragma once

#include <string>
#include <string_view>

#include "refine/solution.h"

namespace lambent {

/// The JSON that `--stats` writes.
std::string stats_json(const SolveStats& stats);

/// As JSON, all of a solution but its large arrays and its timings.
std::string solution_header(const Scene& scene, const LitMesh& mesh, const SolveStats& stats);

/// Fills in what `solution_header` holds. A missing key keeps its default. Throws `Error` with the cause alone.
void read_solution_header(std::string_view header, Scene& scene, Solution& solution);

}  // namespace lambent
