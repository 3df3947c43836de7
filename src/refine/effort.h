#pragma once

#include "core/settings.h"
#include "light/indirect.h"
#include "refine/stage.h"

namespace lambent {

/// Every sample count and tolerance, from one number. At a fineness of 1, most scenes end a little under 2% error.
struct Effort {
  Effort(float fineness, const SolveSettings& settings);

  /// The noise allowed in the direct light of a vertex whose elements fill this many pixels.
  float direct_noise(float pixels) const;

  /// Above 1, an element of this many pixels with this relative error is worth splitting.
  float urgency(float error, float pixels) const;

  float fineness;
  float row_scale;  // On the number of rays in the cells' rows.
  float unshot_tolerance;
  IndirectAccuracy indirect;
  float split_tolerance;
};

/// The fineness that is likely to reach this error.
float first_fineness(const Stage& stage, double error);

}  // namespace lambent
