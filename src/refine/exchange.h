#pragma once

#include "light/shooting.h"
#include "refine/budget.h"
#include "refine/effort.h"
#include "refine/stage.h"

namespace lambent {

/// The cells and their sampled form factors, as many of each as the views and the effort call for.
struct Exchange {
  Exchange(const Stage& stage, const Effort& effort, Budget& budget);

  const Stage& stage;
  std::size_t ray_count;
  Cells cells;
  std::vector<float> areas;
  Rows rows;
};

}  // namespace lambent
