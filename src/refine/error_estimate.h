#pragma once

#include "refine/deconvolve.h"

namespace lambent {

/// One sample point. Differences and their standard errors are relative to what the point's error is measured against.
struct Comparison {
  double weight = 1;
  Estimate mesh_error;        // What the mesh shows, less a fresh gather from the cells.
  Estimate cell_error;        // That gather, less the path tracer's answer.
  double indirect_share = 1;  // Of the gather.
};

/// The mean of |shown - traced| with the noise taken out.
///
/// Paths are too noisy to tell a small error at one point, but a gather is not, and what is wrong with the cells varies
/// slowly. So the paths of all points together give the cells' bias and its spread, and a point's own paths decide its
/// error where they clearly disagree with the rest.
Estimate estimate_error(std::span<const Comparison> points);

}  // namespace lambent
