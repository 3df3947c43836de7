#pragma once

#include "core/settings.h"
#include "scene/scene.h"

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

/// The light is solved for these sensors alone, and gathered at each until it is within its margin.
std::vector<Reading> measure_illuminance(const Scene& scene, std::span<const Sensor> sensors,
                                         const MeterSettings& settings);

}  // namespace lambent
