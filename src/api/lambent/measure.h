#pragma once

#include <optional>
#include <variant>

#include "solution.h"

namespace lambent::api {

/// The light is solved afresh for the points, so a solution serves only as its scene.
using Subject = std::variant<Scene, Solution>;

struct MeasureSettings {
  double error = 0.005;  ///< The margin to reach at every point, as a share of its illuminance.
  int threads = 0;
  /// Returning false ends the work with an `Error`.
  std::function<bool(const Progress&)> progress;
};

/// A point on a surface or in mid-air, and the way that it faces.
struct Sensor {
  Vector position{0, 0, 0};
  Vector normal{0, 1, 0};
};

struct Illuminance {
  double value = 0;   ///< In lux.
  double margin = 0;  ///< Three standard errors, in lux. It passes the error asked for only where light is very scarce.
};

std::vector<Illuminance> measure(const Subject& subject, const std::vector<Sensor>& sensors,
                                 const MeasureSettings& settings = {});

struct PointReport {
  std::vector<Illuminance> values;
  std::string csv;  ///< The file's rows, with a column "illuminance" added.
  /// A line for each row that is labelled as a total or an average, saying whether it was left out or measured.
  std::vector<std::string> warnings;
};

/// Reads CSV with the columns x, y, z, nx, ny and nz, in the units and axes of the scene's file.
PointReport measure_points(const Subject& subject, const std::filesystem::path& points_file,
                           const MeasureSettings& settings = {});

struct GridReport {
  std::vector<Illuminance> values;  ///< In the order of `points_csv`.
  std::string summary_csv;          ///< A row for each grid.
  std::string points_csv;           ///< A row for each point.
  std::string plan_svg;             ///< With iso-lux lines.
  /// A line for each grid that was moved, that has buried points left out, or that no light reaches.
  std::vector<std::string> warnings;
};

/// Measures the grids that the scene declares. Throws `Error` if there are none.
GridReport measure_grids(const Subject& subject, const MeasureSettings& settings = {});

struct ViewFactorSettings {
  /// The most by which any factor may be wrong. By default 1e-4, or 1e-3 for a scene that has to be sampled.
  std::optional<double> accuracy;
  int threads = 0;
  std::function<bool(const Progress&)> progress;
};

/// Between the front sides of objects.
struct ViewFactors {
  std::vector<std::string> names;  ///< Made unique.
  std::vector<double> areas;       ///< In square metres.
  /// A row for each object, with a column for each object and a last one for the sky and all back sides.
  std::vector<double> factors;
  double accuracy = 0;
  bool sampled = false;  ///< With rays, since there were too many faces to cut exact shadows.
  std::string csv;

  double at(std::size_t from, std::size_t to) const { return factors.at(from * (names.size() + 1) + to); }
};

ViewFactors view_factors(const Scene& scene, const ViewFactorSettings& settings = {});

/// Writes a table or a plan so that it appears whole or not at all.
void save_text(const std::filesystem::path& file, std::string_view text);

}  // namespace lambent::api
