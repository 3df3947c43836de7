#pragma once

#include <vector>

#include "core/vec.h"

namespace lambent {

/// For each position, the first that equals it. Positions that round to the same four ulps of their largest
/// coordinate count as equal, which closes the seams that sines and transforms leave.
std::vector<Index> first_equal_positions(const std::vector<Vec3>& positions);

/// Removes the positions that no corner uses, and renumbers the corners.
void drop_unused_positions(std::vector<Vec3>& positions, std::vector<Index>& corners);

}  // namespace lambent
