#pragma once

#include "refine/solution.h"

namespace lambent {

/// Throws `Error`, with the cause alone, unless every index is in range and every number is one that could be used.
void check_solution(const Solution& solution);

}  // namespace lambent
