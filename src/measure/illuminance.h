#pragma once

#include "refine/solution.h"

namespace lambent {

/// Relative to the scene's origin, with a unit normal.
struct Sensor {
  Vec3 position, normal;
};

struct Reading {
  double illuminance = 0;
  double margin = 0;  // Three standard errors, in the same unit.
};

struct MeterSettings {
  double error = 0.005;  // The margin to reach at every point, as a share of its illuminance.
  /// Returning false ends the work with an `Error`.
  std::function<bool(const Progress&)> progress;
};

/// A fresh gather at each sensor, corrected for the solution's own error; a coarser solution only takes longer. With
/// none, the scene is first solved as coarsely as will do, or not at all if nothing reflects.
std::vector<Reading> measure_illuminance(const std::shared_ptr<const Scene>& scene, const Solution* solution,
                                         std::span<const Sensor> sensors, const MeterSettings& settings);

}  // namespace lambent
