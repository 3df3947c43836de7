#pragma once

#include <filesystem>

#include "refine/solution.h"

namespace lambent {

/// Writes a self-contained `.lambent` file atomically. It holds no timings, so the same solve gives the same bytes.
void write_solution(const std::filesystem::path& path, const Scene& scene, const LitMesh& mesh,
                    const SolveStats& stats);
std::string encode_solution(const Solution& solution);

/// Throws `Error`, naming `name`, if the file is cut off, damaged, inconsistent or of a newer version.
Solution decode_solution(std::string_view bytes, const std::string& name);

}  // namespace lambent
