#pragma once

#include "measure/illuminance.h"

namespace lambent {

constexpr std::size_t most_grid_points = 4'000'000;

/// A grid's points, in rows of rising z and columns of rising x, and what was measured at them.
struct WorkPlane {
  std::string name;
  Vec2 corner{0};  // The x and z of the first row's first point.
  float spacing = 0;
  int columns = 0, rows = 0;
  std::vector<Index> cells;  // For each row and column a sensor, or `no_index` where there is none.
  std::vector<Sensor> sensors;
  std::size_t buried = 0;                // Points that were left out, since they lie inside something.
  bool is_moved = false;                 // To the object's other side, since the usual one is buried or outside.
  std::vector<Reading> readings;         // One for each sensor, once measured.
  std::vector<double> daylight_factors;  // The same, as percentages, under an overcast sky only.
};

/// Points over the object, centred on its extent, or under it if it is a ceiling. Those that are buried are left out.
/// Throws `Error` if there is none, or too many.
WorkPlane lay_out_grid(const Scene& scene, const Grid& grid);

/// Lays out and measures all the scene's grids.
std::vector<WorkPlane> measure_grids(const Scene& scene, const MeterSettings& settings);

struct Spread {
  double minimum = 0, mean = 0, maximum = 0;

  explicit Spread(std::span<const double> values);
  /// The minimum over the mean.
  double uniformity() const { return mean > 0 ? minimum / mean : 0; }
};

std::vector<double> illuminances_of(std::span<const Reading> readings);

}  // namespace lambent
